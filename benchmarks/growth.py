"""`python -m benchmarks.growth`: how our time and memory grow when the input grows tenfold."""

import os
import tempfile
import zlib
from functools import partial

import pyarrow as pa

from benchmarks import workloads
from benchmarks.child import measure
from qe_rank.data.corpus import as_dataset
from qe_rank.experiments.tasks.ranking import unpack_group
from qe_rank.generation.base import Paraphraser, Translator
from qe_rank.metrics.base import Metric
from qe_rank.metrics.cached import CachedMetric
from qe_rank.ranking.groups import GroupBuilder
from qe_rank.ranking.stages import Stages
from qe_rank.training.data_module import ShuffledBatches
from qe_rank.training.examples import Examples

FULL_SIZE = 206_112


def pipeline(sources):
    """The cache and an epoch's batches, with cheap stand-ins for the three costly stages."""

    class StandIn(Paraphraser, Translator, Metric):
        label, chunk_size, settings = "stand-in", 1024, property(lambda self: {})

        def paraphrase(self, texts):
            return [[f"{number} {text}" for number in range(8)] for text in texts]

        def translate(self, texts, beams):
            return [[text.upper()] for text in texts]

        def score(self, segments):
            return [zlib.crc32(segment.translation.encode()) % 100 for segment in segments]

    texts = pa.array(
        f"Sentence {row}, {'about as long as those in the talks, ' * 2}." for row in range(sources)
    )
    corpus = as_dataset(pa.table({"row": range(sources), "source": texts, "reference": texts}))

    def work():
        with tempfile.TemporaryDirectory() as os.environ["QE_RANK_CACHE"]:
            groups = GroupBuilder(Stages(StandIn, StandIn()), CachedMetric(StandIn())).groups(
                corpus, 1, "train"
            )
            examples = Examples(groups, partial(unpack_group, "output_ranker"))
            rows = sum(len(examples[batch]) for batch in ShuffledBatches(sources, 4, seed=0))
            assert rows == 9 * sources

    return work


def main():
    for tenths in 1, 10:
        pairs = [
            (record["source"], record["translation"]) for record in workloads.mlqe("train", 200 * tenths)
        ]
        sources = [record["source"] for record in workloads.iwslt(150 * tenths)]
        groups = FULL_SIZE * tenths // 10
        show(f"{groups:,} sources of 9 candidates", measure("growth.pipeline", sources=groups))
        show(f"{len(pairs):,} pairs encoded", measure("ours.encode", rows=pairs))
        translated = measure("ours.translate", name=workloads.TRANSLATOR, texts=sources, beams=1)
        show(f"{len(sources):,} sources translated", translated)


def show(work, result):
    print(f"{work}: {result['seconds']:.1f} s, {result['peak_mb']} MB", flush=True)


if __name__ == "__main__":
    main()
