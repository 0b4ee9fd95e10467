"""The two kinds of corpus: translations with human scores, and sources with references."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from datasets import Dataset
from pydantic import NonNegativeInt, PositiveInt

from qe_rank.storage.fingerprints import fingerprint

Split = Literal["train", "dev", "test"]
Record = dict[str, Any]


@dataclass(frozen=True)
class Limit:
    """The most rows to take from each split."""

    train: PositiveInt | None = None
    dev: NonNegativeInt | None = None
    test: NonNegativeInt | None = None


class Corpus(ABC):
    """`limit` takes the same random rows in every run, and a larger limit includes a smaller one's."""

    def __init__(self, limit: Limit) -> None:
        self.limit = limit

    @abstractmethod
    def read(self, split: Split) -> dict[str, list]:
        """A split's columns, whole, or no columns if the corpus lacks it."""

    def load(self, split: Split) -> Dataset:
        """A split within its limit, in file order. The column `row` counts from 1 in the whole split."""
        limit = getattr(self.limit, split)
        table = pa.table(self.read(split) if limit != 0 else {})
        rows = np.sort(np.random.RandomState(0).permutation(len(table))[:limit])  # this stream never changes
        return as_dataset(table.append_column("row", pa.array(np.arange(1, len(table) + 1))).take(rows))


class LabelledCorpus(Corpus):
    """Columns: `pair`, `source`, `translation`, `label` (0-100), `z` and `log_probability` (or None).

    An optional column, `log_probabilities`, holds the translator's for each token.
    """


class ParallelCorpus(Corpus):
    """Columns: `source` and `reference`, in the languages `source` and `target`."""

    def __init__(self, source: str, target: str, limit: Limit) -> None:
        super().__init__(limit)
        self.source, self.target = source, target


def as_dataset(table: pa.Table) -> Dataset:
    # Without a fingerprint, datasets would pickle the whole table to make one. Ours never uses its cache.
    return Dataset(table, fingerprint="unused")


def by_pair(records: Iterable[Record]) -> dict[str, list[Record]]:
    pairs: dict[str, list[Record]] = {}
    for record in records:
        pairs.setdefault(record["pair"], []).append(record)
    return pairs


def content_fingerprint(dataset: Dataset) -> str:
    return fingerprint([fingerprint(batch) for batch in dataset.iter(4096)])


def local_copy(name: str) -> Path | None:
    """A corpus's folder under QE_RANK_DATA, if that is set."""
    root = os.environ.get("QE_RANK_DATA")
    return Path(root).expanduser() / name if root else None
