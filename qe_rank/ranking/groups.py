"""Paraphrase, translate and score: from sources to the labelled groups that rankers learn from."""

import mmap
import tempfile
from collections.abc import Iterator
from itertools import chain
from typing import TypedDict

import pyarrow as pa
from datasets import Dataset

from qe_rank.data.corpus import as_dataset
from qe_rank.metrics.base import Metric
from qe_rank.ranking.stages import TEXTS, Stages
from qe_rank.runtime.progress import progress
from qe_rank.storage.files import cache_root
from qe_rank.text.values import Segment

# Sources that go through the three stages together, which bounds memory.
BLOCK = 1024

GROUP_SCHEMA = pa.schema(
    {
        "row": pa.int64(),
        "source": pa.string(),
        "reference": pa.string(),
        "paraphrases": TEXTS,
        "translations": pa.list_(TEXTS),
        "scores": pa.list_(pa.list_(pa.float64())),
    }
)

Pick = tuple[int, int]  # a paraphrase of a group, and one of its beams. (0, 0) is the baseline


class Group(TypedDict):
    """One source's candidates. The first paraphrase is the source itself. No two generated ones are equal."""

    row: int
    source: str
    reference: str
    paraphrases: list[str]
    translations: list[list[str]]  # [paraphrase][beam]
    scores: list[list[float]]  # the metric of each translation


def all_picks(group: Group) -> list[Pick]:
    return [(index, beam) for index, texts in enumerate(group["translations"]) for beam in range(len(texts))]


class GroupBuilder:
    """Makes each source's `Group` with the `stages`, and labels its translations with the `metric`."""

    def __init__(self, stages: Stages, metric: Metric) -> None:
        self.stages, self.metric = stages, metric

    def groups(self, corpus: Dataset, beams: int, name: str) -> Dataset:
        """Return every source's group, held in a nameless file so that memory stays flat."""
        cache_root().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=cache_root()) as file:
            with pa.ipc.new_stream(file, GROUP_SCHEMA) as writer:
                for block in self.blocks(corpus, beams, name):
                    writer.write(pa.RecordBatch.from_pylist(block, GROUP_SCHEMA))
            file.flush()
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return as_dataset(pa.ipc.open_stream(pa.py_buffer(content)).read_all())

    def blocks(self, corpus: Dataset, beams: int, name: str) -> Iterator[list[Group]]:
        """Yield the groups a block at a time. `name` is for the progress bar."""
        with progress(f"{name} candidates, {beams} beam(s)", len(corpus), "sources") as bar:
            for block in corpus.iter(BLOCK):
                yield self._block(block["row"], block["source"], block["reference"], beams)
                bar.update(len(block["row"]))

    def _block(self, rows: list[int], sources: list[str], references: list[str], beams: int) -> list[Group]:
        wordings = self.stages.paraphrase(sources)
        translations = self.stages.translate(list(chain(*wordings)), beams)
        groups = [
            Group(
                row=row,
                source=source,
                reference=reference,
                paraphrases=paraphrases,
                translations=[translations[text] for text in paraphrases],
                scores=[],
            )
            for row, source, reference, paraphrases in zip(rows, sources, references, wordings, strict=True)
        ]
        segments = [
            Segment(group["source"], text, group["reference"])
            for group in groups
            for text in chain(*group["translations"])
        ]
        scores = iter(self.metric.score(segments))
        for group in groups:
            group["scores"] = [[next(scores) for _ in texts] for texts in group["translations"]]
        return groups
