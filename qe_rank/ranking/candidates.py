"""Paraphrase, translate and score: from sources to groups of candidates, all through the cache."""

import mmap
import tempfile
from collections.abc import Iterator, Sequence

import pyarrow as pa
from datasets import Dataset

from qe_rank.data.corpus import as_dataset
from qe_rank.generation.base import Paraphraser, Translator
from qe_rank.metrics.base import Metric, Segment
from qe_rank.ranking.stages import TEXTS, Group, Stages
from qe_rank.runtime.progress import progress
from qe_rank.storage.cache import Cache
from qe_rank.storage.files import cache_root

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


class CachedMetric:
    def __init__(self, metric: Metric) -> None:
        self.metric, self.label = metric, metric.label
        self.cache = Cache("metric", metric.settings, pa.float64())

    def score(self, segments: Sequence[Segment]) -> list[float]:
        return [
            value.as_py() for value in self.cache.map(self.metric.score, segments, self.metric.chunk_size)
        ]


class Candidates:
    def __init__(self, paraphraser: Paraphraser, translator: Translator, metric: Metric) -> None:
        self.paraphraser, self.translator, self.metric = paraphraser, translator, CachedMetric(metric)
        self.stages = Stages(lambda: paraphraser, translator)

    def groups(self, corpus: Dataset, beams: int, name: str) -> Dataset:
        """Every source's `Group`, held in a nameless file so that memory stays flat."""
        cache_root().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=cache_root()) as file:
            with pa.ipc.new_stream(file, GROUP_SCHEMA) as writer:
                for block in self.blocks(corpus, beams, name):
                    writer.write(pa.RecordBatch.from_pylist(block, GROUP_SCHEMA))
            file.flush()
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return as_dataset(pa.ipc.open_stream(pa.py_buffer(content)).read_all())

    def blocks(self, corpus: Dataset, beams: int, name: str) -> Iterator[list[Group]]:
        with progress(f"{name} candidates, {beams} beam(s)", len(corpus), "sources") as bar:
            for block in corpus.iter(BLOCK):
                yield self._block(block["row"], block["source"], block["reference"], beams)
                bar.update(len(block["row"]))

    def _block(self, rows: list[int], sources: list[str], references: list[str], beams: int) -> list[Group]:
        paraphrases = self.stages.paraphrase(sources)
        translations = self.stages.translate([text for own in paraphrases for text in own], beams)
        groups = [
            Group(
                row=row,
                source=source,
                reference=reference,
                paraphrases=own,
                translations=[translations[text] for text in own],
                scores=[],
            )
            for row, source, reference, own in zip(rows, sources, references, paraphrases, strict=True)
        ]
        segments = [
            Segment(group["source"], text, group["reference"])
            for group in groups
            for texts in group["translations"]
            for text in texts
        ]
        scores = iter(self.metric.score(segments))
        for group in groups:
            group["scores"] = [[next(scores) for _ in texts] for texts in group["translations"]]
        return groups
