"""The two kinds of corpus: translations with human scores, and sources with references."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from datasets import Dataset
from pydantic import NonNegativeInt, PositiveInt

from qe_rank.errors import UserError
from qe_rank.storage.fingerprints import fingerprint

Split = Literal["train", "dev", "test"]
Record = dict[str, Any]
Paths = Path | list[Path] | None  # the files of one split

UNEDITED = "unedited"  # the `kind` of a row that is as it was before any edit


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
        columns = self.read(split) if limit != 0 else {}
        rows = self.rows_within(columns, limit)
        table = {title: [values[row] for row in rows] for title, values in columns.items()}
        return as_dataset(pa.table(table | {"row": pa.array([row + 1 for row in rows], pa.int64())}))

    def rows_within(self, columns: dict[str, list], limit: int | None) -> Sequence[int]:
        """The places of the rows that a limit takes, in order."""
        count = len(next(iter(columns.values()), ()))
        return sorted(
            np.random.RandomState(0).permutation(count)[:limit].tolist()
        )  # a stream that never changes


class LabelledCorpus(Corpus):
    """Columns: `pair`, `source`, `translation`, `label` (0-100), `z` and `log_probability` (or None).

    These columns are optional, and hold None in a row that lacks them:

    - `log_probabilities`: the translator's, for each token.
    - `spans`: the errors, each with `side`, `start`, `end` (exclusive) and `severity`. Omissions lie in the
      source. An empty list means that there is no error, and None that nobody looked.
    - `source_marked`: False if the row may have omissions that `spans` lacks.
    - `words`: the official tokens of the translation, each with `start`, `end` and `bad`.
    - `penalty`: the MQM penalty that the label comes from.
    - `harmful`: True with a major or critical error, False without one, None where that is unclear.
    - `system`, `document`, and `human`, which is True where the system is a person's reference.
    - `kind`: the edit that made the row, or `unedited`.
    - `set`, `set_row` and `weight`: in a mix, the part's name, the row's number there and its loss weight.
    """

    evaluation_only = False

    def held_out_sources(self) -> set[str]:
        """The sources of dev and test, which a mix keeps out of training."""
        return {*self.read("dev").get("source", ()), *self.read("test").get("source", ())}


class ParallelCorpus(Corpus):
    """Columns: `source` and `reference`, in the languages `source` and `target`."""

    def __init__(self, source: str, target: str, limit: Limit) -> None:
        super().__init__(limit)
        self.source, self.target = source, target


def as_dataset(table: pa.Table) -> Dataset:
    # Without a fingerprint, datasets would pickle the whole table to make one. Ours never uses its cache.
    return Dataset(table, fingerprint="unused")


def as_columns(rows: Sequence[Record], always: Sequence[str] = ()) -> dict[str, list]:
    """A column for each key of any row, and for those in `always`, with None where a row lacks it."""
    titles = dict.fromkeys(title for keys in dict.fromkeys(map(tuple, rows)) for title in (*keys, *always))
    return {title: [row.get(title) for row in rows] for title in titles}


def as_rows(columns: dict[str, list]) -> list[Record]:
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def files_by_split(train: Paths, dev: Paths, test: Paths) -> dict[Split, list[Path]]:
    """Each split's files as a list. None may be listed twice, or serve for training and for evaluation."""
    given: dict[Split, Paths] = {"train": train, "dev": dev, "test": test}
    files = {split: [paths] if isinstance(paths, Path) else paths or [] for split, paths in given.items()}
    evaluated = {path.resolve() for path in (*files["dev"], *files["test"])}
    if both := [path for path in files["train"] if path.resolve() in evaluated]:
        raise UserError(f"This run trains and evaluates on {both[0]}. Give each split its own files.")
    for split, paths in files.items():
        if len({path.resolve() for path in paths}) < len(paths):
            raise UserError(f"data.{split} lists a file twice: {', '.join(map(str, paths))}.")
    return files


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
