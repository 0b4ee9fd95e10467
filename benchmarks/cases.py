"""Each case times us and a baseline in turn on the same inputs, and checks that their outputs agree."""

import tempfile
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import torch
import transformers

from benchmarks import workloads
from benchmarks.child import measure


def compare(ours, baseline, work, **agreement):
    return {
        "ratio": round(baseline["seconds"] / ours["seconds"], 2),
        "work": work,
        "seconds": round(ours["seconds"], 1),
        "baseline_seconds": round(baseline["seconds"], 1),
        "peak_mb": ours["peak_mb"],
        "baseline_peak_mb": baseline["peak_mb"],
        **agreement,
    }


def close(ours, baseline, work, tolerance):
    difference = float(abs(np.array(ours["output"]) - np.array(baseline["output"])).max())
    if not difference <= tolerance:
        raise AssertionError(f"{work}: the outputs differ by {difference}")
    return compare(ours, baseline, work, largest_difference=float(f"{difference:.1e}"))


def same(ours, baseline, work, least=0.95):
    """Rounding can tip a near-tie between two tokens, so `least` is the share that must be equal."""
    share = float(np.mean([a == b for a, b in zip(ours["output"], baseline["output"], strict=True)]))
    if share < least:
        raise AssertionError(f"{work}: only {share:.0%} of the outputs agree")
    return compare(ours, baseline, work, share_equal=round(share, 3))


def chained(*parts):
    return {
        "seconds": sum(part["seconds"] for part in parts),
        "peak_mb": max(part["peak_mb"] for part in parts),
    }


@dataclass
class Cases:
    """Each public method is a case. `scale` multiplies the size of its input."""

    scale: float
    scratch: tempfile.TemporaryDirectory = field(default_factory=tempfile.TemporaryDirectory)

    def qe_train(self):
        return self._estimator[0]

    def qe_sweep(self):
        return self._estimator[1]

    def encode(self):
        rows = [
            (record["source"], record["translation"]) for record in workloads.mlqe("test", self._size(320))
        ]
        return close(
            measure("ours.encode", rows=rows),
            measure("baselines.encode", rows=rows),
            f"{len(rows)} pairs",
            1e-4,
        )

    def score(self):
        """The models differ, so outputs are not compared. Its ratio is against batches in file order."""
        records = workloads.mlqe_mix(self._size(160))
        texts = {f"{key}s": [record[key] for record in records] for key in ("source", "translation")}
        ours, work = measure("ours.score", **texts), f"{len(records)} pairs"
        plain, ordered = (measure("baselines.score", **texts, by_length=sort) for sort in (False, True))
        return compare(ours, plain, work) | {"sorted_by_length": compare(ours, ordered, work)}

    def translate(self):
        """Its ratio is the lower of the two decodings'."""
        parts = {}
        for name, beams, count in ("greedy", 1, 256), ("beams", 8, 48):
            texts = [record["source"] for record in workloads.iwslt(self._size(count))]
            ours, plain, engine = (
                measure(side, texts=texts, beams=beams)
                for side in ("ours.translate", "baselines.translate", "baselines.ctranslate2")
            )
            parts[name] = same(ours, plain, f"{len(texts)} sources")
            parts[f"{name}_ctranslate2"] = same(
                ours, engine, f"{len(texts)} sources", 0.95 if beams == 1 else 0.5
            )
        return {"ratio": min(parts["greedy"]["ratio"], parts["beams"]["ratio"]), **parts}

    def paraphrase(self):
        ours = measure("ours.paraphrase", **self._paraphrase_arguments)
        return same(ours, self._peer_paraphrases, f"{len(self._records)} sources")

    def comet(self):
        segments = [
            (
                group["source"],
                group["translations"][place % len(group["translations"])][0],
                group["reference"],
            )
            for group in self._groups
            for place in range(9)
        ]
        sides = [
            measure(side, folder=self._comet, segments=segments) for side in ("ours.comet", "peers.comet")
        ]
        return close(*sides, f"{len(self._groups)} sources of 9 candidates", 0.01)

    def rank_train(self):
        groups = [group for group in self._groups if np.ptp(group["scores"])]
        device = "cuda" if torch.cuda.is_available() else "cpu"
        arguments = {
            "groups": groups[: len(groups) // 16 * 16],
            "head": workloads.head("attention"),
            "device": device,
        }
        sides = [measure(side, **arguments) for side in ("ours.rank_train", "baselines.rank_train")]
        return close(*sides, f"{len(arguments['groups'])} sources on {device}", 0.01)

    def candidates(self):
        ours = measure("ours.candidates", records=self._records, comet_folder=self._comet)
        tokenizer = transformers.AutoTokenizer.from_pretrained(workloads.PARAPHRASER)
        inputs = [
            (record, text)
            for record, ids in zip(self._records, self._peer_paraphrases["output"], strict=True)
            for text in dict.fromkeys(
                [record["source"], *map(str.strip, tokenizer.decode(ids, skip_special_tokens=True))]
            )
            if text
        ]
        translated = measure("baselines.translate", texts=[text for _, text in inputs], beams=1)
        segments = [
            (r["source"], text, r["reference"])
            for (r, _), text in zip(inputs, translated["output"], strict=True)
        ]
        scored = measure("peers.comet", folder=self._comet, segments=segments)
        baseline = chained(self._peer_paraphrases, translated, scored) | {"output": scored["output"]}
        ours["output"] = [scores[0] for group in ours["output"] for scores in group["scores"]]
        return close(ours, baseline, f"{len(self._records)} sources", 0.01)

    def _size(self, count):
        return round(count * self.scale)

    @cached_property
    def _estimator(self):
        """The first job fills the cache for the second. Dropout is off, so that results can match."""
        sizes = {"train": self._size(256), "test": self._size(32)}
        jobs = [measure("ours.qe_train", **sizes, cache=f"{self.scratch.name}/cache") for _ in range(2)]
        baseline = measure(
            "baselines.qe_train",
            **{split: workloads.mlqe(split, size) for split, size in sizes.items()},
            head=workloads.head("bilstm") | {"dropout": 0},
            learning_rate=workloads.configured("experiment/qe_paper")["optimizer"]["lr"],
        )
        return [close(job, baseline, f"{sizes['train']} pairs, 10 epochs", 0.05) for job in jobs]

    @cached_property
    def _records(self):
        return workloads.iwslt(self._size(36))

    @cached_property
    def _groups(self):
        return measure("ours.candidates", records=self._records)["output"]

    @cached_property
    def _comet(self):
        measure("peers.save_comet", folder=(folder := f"{self.scratch.name}/comet"), kiwi=False)
        return folder

    @cached_property
    def _paraphrase_arguments(self):
        prompts = [workloads.PARAPHRASE.format(text=record["source"]) for record in self._records]
        return {"name": workloads.PARAPHRASER, "prompts": prompts, "search": workloads.PAPER_SEARCH}

    @cached_property
    def _peer_paraphrases(self):
        return measure("peers.paraphrase", **self._paraphrase_arguments)
