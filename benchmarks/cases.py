"""Each case times us and its baselines on the same inputs, and checks that their outputs agree."""

import tempfile
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
import transformers

from benchmarks import workloads
from benchmarks.child import measure
from benchmarks.comparing import chained, close, compare, correlated, race, same, side


@dataclass
class Cases:
    """Each public method is a case. Its own ratio is against the strongest baseline that does the same work.

    Args:
        scale: Multiplies the size of each input.
        runs: How many times each side runs.
    """

    scale: float
    runs: int
    scratch: tempfile.TemporaryDirectory = field(default_factory=tempfile.TemporaryDirectory)

    def score(self):
        """The models differ, so outputs are not compared. The slower baseline gets a part of the rows."""
        records, folder = workloads.wmt22(self._size(1000)), self.scratch.name
        few = {}
        for key in "source", "translation":
            Path(folder, key).write_text("".join(f"{record[key]}\n" for record in records), encoding="utf-8")
            few[f"{key}s"] = [record[key] for record in records[::10]]
        measure("scoring.convert_large_model", name=workloads.LARGE_ENCODER, folder=folder)
        found = race(
            self.runs,
            command=side("scoring.command", folder=folder),
            engine=side("scoring.large_in_ctranslate2", folder=folder, threads=torch.get_num_threads()),
            call=side("scoring.call", **few),
            plain=side("scoring.large_in_transformers", name=workloads.LARGE_ENCODER, **few),
        )
        return compare(found["command"], found["engine"], f"{len(records)} pairs", "process_seconds") | {
            "transformers": compare(found["call"], found["plain"], f"{len(few['sources'])} pairs")
        }

    def translate(self):
        """The default translator. Each library rounds to int8 in its own way, so fewer texts are equal."""
        texts = [record["source"] for record in workloads.iwslt(self._size(24))]
        arguments = {"name": workloads.DEFAULT_TRANSLATOR, "texts": texts, "beams": 8}
        found = race(
            self.runs,
            ours=side("ours.translate", **arguments, precision="int8"),
            int8=side("baselines.ctranslate2", **arguments, precision="int8"),
            float32=side("baselines.ctranslate2", **arguments, precision="float32"),
        )
        against = partial(same, found["ours"], work=f"{len(texts)} sources", least=0.25)
        return against(found["int8"]) | {"ctranslate2_float32": against(found["float32"])}

    def translate_exact(self):
        """The ranking paper's translator, as the experiments run it."""
        texts = [record["source"] for record in workloads.iwslt(self._size(96))]
        arguments = {"name": workloads.TRANSLATOR, "texts": texts, "beams": 1}
        found = race(
            self.runs,
            ours=side("ours.translate", **arguments),
            engine=side("baselines.ctranslate2", **arguments, precision="float32"),
            plain=side("baselines.translate", **arguments),
        )
        against = partial(same, found["ours"], work=f"{len(texts)} sources")
        return against(found["engine"]) | {"transformers": against(found["plain"])}

    def comet(self):
        """On distinct rows, and on groups of candidates that share their source and reference."""
        records = workloads.iwslt(self._size(64))
        distinct = [(r["source"], r["reference"].lower(), r["reference"]) for r in records]
        grouped = [
            (group["source"], texts[0], group["reference"])
            for group in self._groups[: self._size(8)]
            for texts in group["translations"]
        ]
        ours, peer = (partial(side, name, folder=self._comet) for name in ("ours.comet", "peers.comet"))
        found = race(
            self.runs,
            ours=ours(segments=distinct),
            int8=ours(segments=distinct, precision="int8"),
            peer=peer(segments=distinct),
            ours_grouped=ours(segments=grouped),
            peer_grouped=peer(segments=grouped),
        )
        work = f"{len(distinct)} distinct rows"
        return close(found["ours"], found["peer"], work, 0.01) | {
            "int8": correlated(found["int8"], found["peer"], work, 0.99),
            "groups": close(found["ours_grouped"], found["peer_grouped"], f"{len(grouped)} candidates", 0.01),
        }

    def encode(self):
        records = workloads.mlqe("test", self._size(160))
        rows = [(record["source"], record["translation"]) for record in records]
        found = race(
            self.runs, ours=side("ours.encode", rows=rows), plain=side("baselines.encode", rows=rows)
        )
        return close(found["ours"], found["plain"], f"{len(rows)} pairs", 1e-4)

    def qe_train(self):
        against = partial(close, self._estimator["first"], work=self._estimator_work, tolerance=0.05)
        return against(self._estimator["once"]) | {"every_epoch": against(self._estimator["every_epoch"])}

    def qe_sweep(self):
        return close(self._estimator["second"], self._estimator["once"], self._estimator_work, 0.05)

    def paraphrase(self):
        return same(self._paraphrases["ours"], self._paraphrases["peer"], f"{len(self._records)} sources")

    def rank_train(self):
        groups = [group for group in self._groups if np.ptp(group["scores"])][: self._size(8)]
        arguments = {"groups": groups, "head": workloads.head("attention"), "device": "cpu"}
        found = race(
            self.runs,
            ours=side("ours.rank_train", **arguments),
            plain=side("baselines.rank_train", **arguments),
        )
        return close(found["ours"], found["plain"], f"{len(groups)} sources", 0.01)

    def candidates(self):
        """All three stages. The baselines' inputs are those that the stage before gave."""
        tokenizer = transformers.AutoTokenizer.from_pretrained(workloads.PARAPHRASER)
        inputs = [
            (record, text)
            for record, ids in zip(self._records, self._paraphrases["peer"]["output"], strict=True)
            for text in dict.fromkeys(
                [record["source"], *map(str.strip, tokenizer.decode(ids, skip_special_tokens=True))]
            )
            if text
        ]
        translations = [texts[0] for group in self._groups for texts in group["translations"]]
        segments = [
            (record["source"], text, record["reference"])
            for (record, _), text in zip(inputs, translations, strict=True)
        ]
        translating = {"name": workloads.TRANSLATOR, "texts": [text for _, text in inputs], "beams": 1}
        found = race(
            self.runs,
            ours=side("ours.candidates", records=self._records, comet_folder=self._comet),
            translated=side("baselines.ctranslate2", **translating, precision="float32"),
            scored=side("peers.comet", folder=self._comet, segments=segments),
        )
        scores = [scores[0] for group in found["ours"]["output"] for scores in group["scores"]]
        baseline = chained(self._paraphrases["peer"], found["translated"], found["scored"])
        return close(found["ours"] | {"output": scores}, baseline, f"{len(self._records)} sources", 0.01)

    def _size(self, count):
        return round(count * self.scale)

    @property
    def _estimator_work(self):
        return f"{self._size(96)} pairs, 10 epochs"

    @cached_property
    def _estimator(self):
        """Each first job fills a new cache for the second. Dropout is off, so that results can match."""
        sizes, caches = {"train": self._size(96), "test": self._size(32)}, []

        def job(*, is_first):
            if is_first:
                caches.append(tempfile.mkdtemp(dir=self.scratch.name))
            return measure("ours.qe_train", **sizes, cache=caches[-1])

        loop = partial(
            side,
            "baselines.qe_train",
            **{split: workloads.mlqe(split, size) for split, size in sizes.items()},
            head=workloads.head("bilstm") | {"dropout": 0},
            learning_rate=workloads.configured("experiment/qe_paper")["optimizer"]["lr"],
        )
        return race(
            self.runs,
            first=partial(job, is_first=True),
            once=loop(encode_once=True),
            second=partial(job, is_first=False),
            every_epoch=loop(encode_once=False),
        )

    @cached_property
    def _records(self):
        return workloads.iwslt(self._size(12))

    @cached_property
    def _groups(self):
        return measure("ours.candidates", records=self._records)["output"]

    @cached_property
    def _comet(self):
        measure("peers.save_comet", folder=(folder := f"{self.scratch.name}/comet"), kiwi=False)
        return folder

    @cached_property
    def _paraphrases(self):
        prompts = [workloads.PARAPHRASE.format(text=record["source"]) for record in self._records]
        arguments = {"name": workloads.PARAPHRASER, "prompts": prompts, "search": workloads.PAPER_SEARCH}
        return race(
            self.runs, ours=side("ours.paraphrase", **arguments), peer=side("peers.paraphrase", **arguments)
        )
