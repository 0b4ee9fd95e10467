"""A small model-written English-German sample, for the demo and the tests."""

from pathlib import Path

from qe_rank.data.corpus import LabelledCorpus, Limit, Split
from qe_rank.data.parallel import ParallelFiles
from qe_rank.formats.columns import number
from qe_rank.formats.delimited import read_literal_tsv

FOLDER = Path(__file__).parent


class GradedSample(LabelledCorpus):
    def read(self, split: Split) -> dict[str, list]:
        path = FOLDER / f"{split}.tsv"
        table = read_literal_tsv(
            path.read_bytes(), str(path), {"source": None, "translation": None, "score": number}
        )
        scores = table.pop("score")
        count = len(scores)
        return {
            "pair": ["en-de"] * count,
            **table,
            "label": scores,
            "z": scores,
            "log_probability": [None] * count,
        }


class ParallelSample(ParallelFiles):
    def __init__(self, source: str, target: str, limit: Limit) -> None:
        super().__init__(source, target, FOLDER / "train", FOLDER / "dev", FOLDER / "test", limit)
