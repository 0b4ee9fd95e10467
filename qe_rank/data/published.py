"""What the published labelled corpora share: choosing pairs, fixed splits, users' files in their layouts."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from qe_rank.data.corpus import LabelledCorpus, Limit, Paths, Record, Split, as_columns, files_by_split
from qe_rank.data.releases import Release
from qe_rank.data.sampling import draw, whole_sources
from qe_rank.errors import UserError


class PublishedCorpus(LabelledCorpus):
    """A published corpus, or else users' files in its layout. Limits take whole sources.

    Args:
        limit: The most rows to take from each split.
        pairs: The language pairs to read. The default is all of them.
        train: Files to read in place of the published ones. So are `dev` and `test`.
        pair: The language pair of those files.
        url: A mirror to download from.
    """

    NAME: ClassVar[str]
    PAIRS: ClassVar[Sequence[str]]
    RELEASE: ClassVar[Release]

    def __init__(
        self,
        limit: Limit,
        *,
        pairs: list[str] | None = None,
        train: Paths = None,
        dev: Paths = None,
        test: Paths = None,
        pair: str = "unknown",
        url: str | None = None,
    ) -> None:
        super().__init__(limit)
        self.pairs = list(dict.fromkeys(self.PAIRS if pairs is None else pairs))
        self.paths, self.pair, self.url = files_by_split(train, dev, test), pair.replace("/", "-"), url
        if unknown := [name for name in self.pairs if name not in self.PAIRS]:
            raise UserError(f"{self.NAME} has no pair {unknown[0]!r}. It has {', '.join(self.PAIRS)}.")
        self.has_user_files = any(self.paths.values())
        self.evaluation_only = self.evaluation_only and not self.has_user_files

    @property
    def release(self) -> Release:
        return replace(self.RELEASE, url=self.url or self.RELEASE.url)

    @abstractmethod
    def published_rows(self, pair: str, split: Split) -> Iterable[Record]:
        """The release's rows for one pair and split."""

    @abstractmethod
    def file_rows(self, path: Path) -> Iterable[Record]:
        """All the rows of a user's file in the release's layout."""

    def read(self, split: Split) -> dict[str, list]:
        if split == "train" and self.evaluation_only:
            raise UserError(
                f"{self.NAME} is for evaluation only: a model that trains on it cannot be judged."
            )
        if self.has_user_files:
            parts = [(self.pair, self.file_rows(path)) for path in self.paths[split]]
        else:
            parts = [(pair, self.published_rows(pair, split)) for pair in self.pairs]
        rows = [{"pair": pair, "z": row["label"], **row} for pair, part in parts for row in part]
        return as_columns(rows, always=["log_probability"])

    def rows_within(self, columns: dict[str, list], limit: int | None) -> Sequence[int]:
        return whole_sources(columns, limit)


def document_splits(documents: Iterable[str], *, dev: float, test: float) -> dict[str, Split]:
    """Give those shares of the documents to dev and test, the same ones in every run."""
    order = sorted(set(documents), key=lambda document: (draw(document), document))
    dev_count, test_count = (min(math.ceil(share * len(order)), len(order) // 3) for share in (dev, test))
    splits: dict[str, Split] = dict.fromkeys(order, "train")
    splits.update(dict.fromkeys(order[:dev_count], "dev"))
    splits.update(dict.fromkeys(order[dev_count : dev_count + test_count], "test"))
    return splits
