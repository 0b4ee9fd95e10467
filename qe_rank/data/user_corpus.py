"""Users' own corpora. They hold references, or labels on any scale."""

import logging
import math
import zlib
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Annotated

from pydantic import Field

from qe_rank.data.corpus import Limit, ParallelCorpus, Split, as_columns
from qe_rank.data.scales import Scale, guess_scale
from qe_rank.errors import UserError
from qe_rank.formats.columns import Record, number
from qe_rank.formats.text import segment

log = logging.getLogger(__name__)

Share = Annotated[float, Field(ge=0, lt=0.5)]


class UserCorpus(ParallelCorpus):
    """A corpus in the user's files.

    Args:
        source: The sources' language.
        target: The translations' language.
        paths: Each split's files.
        limit: The most rows to take from each split.
        scale: The worst label and the best. It is guessed if it is not given.
        holdout: With no dev or test files, the share of the training sources that each of them takes.
    """

    def __init__(
        self,
        source: str,
        target: str,
        paths: dict[Split, list[Path]],
        limit: Limit,
        scale: Scale | None,
        holdout: float,
    ) -> None:
        super().__init__(source, target, limit)
        self.paths, self.scale = paths, scale
        if scale and scale[0] == scale[1]:
            raise UserError("data.scale is the worst label and then the best, and they must differ.")
        self.holdout = 0 if paths["dev"] or paths["test"] else holdout

    @abstractmethod
    def records(self, path: Path, roles: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Record]:
        """A file's rows, with a source, the `roles`, and those `optional` roles that the file has."""

    def has_labelled_rivals(self) -> bool:
        """Whether rankers can learn from its labels: it has some, and most rows share a pair and source."""
        sources: Counter[tuple[str, str]] = Counter()
        for path in chain(*self.paths.values()):
            for record in self.records(path, [], ["label", "pair"]):
                if "label" not in record.columns:
                    return False
                sources[text_of(record, "pair"), text_of(record, "source")] += 1
        alone = sum(count == 1 for count in sources.values())
        if alone > sources.total() / 2:
            log.info("Most sources have one labelled row, and rankers compare several. They need references.")
        return 0 < sources.total() >= 2 * alone

    def split_records(
        self, split: Split, roles: Sequence[str], optional: Sequence[str] = ()
    ) -> Iterator[Record]:
        """The rows of one split, from all of its files."""
        paths = self.paths["train" if self.holdout else split]
        records = chain.from_iterable(self.records(path, roles, optional) for path in paths)
        return self._share(list(records), split) if self.holdout else records

    def _share(self, records: list[Record], split: Split) -> Iterator[Record]:
        """Test and dev take the lowest draws, so that even a short file has some of each split."""
        draws = sorted(set(map(_draw, records)))
        count = min(math.ceil(self.holdout * len(draws)), (len(draws) - 1) // 2)
        chosen = set(
            {"test": draws[:count], "dev": draws[count : 2 * count], "train": draws[2 * count :]}[split]
        )
        return (record for record in records if _draw(record) in chosen)

    def read(self, split: Split) -> dict[str, list]:
        records = self.split_records(split, ["reference"])
        return as_columns([{role: text_of(row, role) for role in ("source", "reference")} for row in records])

    def label(self, record: Record) -> float:
        """A row's label, moved from the user's scale to 0-100."""
        (worst, best), (label,) = self._scale, record.values("label", number)
        if not min(worst, best) <= label <= max(worst, best):
            raise UserError(
                f"{record.where}: the label {label:g} is outside data.scale, {worst:g} to {best:g}."
            )
        return 100 * (label - worst) / (best - worst)

    @cached_property
    def _scale(self) -> Scale:
        return self.scale or guess_scale(
            {
                path: [record.values("label", number)[0] for record in self.records(path, ["label"])]
                for path in chain(*self.paths.values())
            }
        )


def _draw(record: Record) -> int:
    return zlib.crc32(text_of(record, "source").encode())


def text_of(record: Record, role: str) -> str:
    return "".join(record.values(role, segment)).strip()
