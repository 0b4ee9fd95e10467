"""`python -m benchmarks.growth`: time and memory of the cache and the data module at IWSLT's full size.

The three stages are cheap stand-ins, so that all that is measured is ours.
"""

import os
import tempfile
import time
import zlib
from functools import partial

from benchmarks.child import measure, memory_mb

FULL_SIZE = 206_112


def pipeline(sources):
    import pyarrow as pa

    from qe_rank.data.corpus import as_dataset
    from qe_rank.generation.base import Paraphraser, Translator
    from qe_rank.metrics.base import Metric
    from qe_rank.ranking.candidates import Candidates
    from qe_rank.tasks.ranking import unpack_group
    from qe_rank.training.examples import Batches, Examples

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
            start, stages = time.perf_counter(), StandIn()
            groups = Candidates(stages, stages, stages).groups(corpus, 1, "train")
            filled = time.perf_counter() - start
            rows = sum(map(len, Batches(Examples(groups, partial(unpack_group, "output_ranker")), 4, seed=0)))
            assert rows == 9 * sources
            return {"fill_seconds": filled, "heap_mb": memory_mb("RssAnon")}

    return work


if __name__ == "__main__":
    for size in FULL_SIZE // 10, FULL_SIZE:
        result = measure("growth.pipeline", sources=size)
        print(f"{size:,} sources of 9 candidates:", result.pop("output") | result)
