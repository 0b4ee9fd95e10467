"""Users' own corpora. They hold references, or labels on any scale."""

import logging
import math
import zlib
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from qe_rank.data.corpus import Limit, ParallelCorpus, Split
from qe_rank.errors import UserError
from qe_rank.formats.columns import Record, number
from qe_rank.formats.text import segment

log = logging.getLogger(__name__)

Scale = tuple[float, float]  # the worst label and the best
Share = Annotated[float, Field(ge=0, lt=0.5)]

USUAL_SCALES = ((0, 1), (1, 5), (0, 10), (0, 100))


class OwnCorpus(ParallelCorpus):
    """With neither a dev nor a test file, each takes a `holdout` share of the training file's sources."""

    def __init__(
        self,
        source: str,
        target: str,
        paths: dict[Split, Path | None],
        limit: Limit,
        scale: Scale | None,
        holdout: float,
    ) -> None:
        super().__init__(source, target, limit)
        self.paths, self.scale = paths, scale
        train, others = paths["train"], [path for split, path in paths.items() if path and split != "train"]
        if train and any(other.resolve() == train.resolve() for other in others):
            raise UserError(f"This run trains and evaluates on {train}. Give each split its own files.")
        if scale and scale[0] == scale[1]:
            raise UserError("data.scale is the worst label and then the best, and they must differ.")
        self.holdout = 0 if others else holdout

    @abstractmethod
    def records(self, path: Path, roles: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Record]:
        """With the role source and the `roles`, and those of the `optional` that the files have."""

    def has_labelled_rivals(self) -> bool:
        """Whether rankers can learn from its labels: it has some, and most rows share a pair and source."""
        sources: Counter[tuple[str, str]] = Counter()
        for path in filter(None, self.paths.values()):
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
        path = self.paths["train" if self.holdout else split]
        records = self.records(path, roles, optional) if path else iter(())
        return self._share(list(records), split) if self.holdout else records

    def _share(self, records: list[Record], split: Split) -> Iterator[Record]:
        """Test and dev take the lowest draws, so that even a short file has some of each split."""
        draws = sorted(set(map(_draw, records)))
        count = min(math.ceil(self.holdout * len(draws)), (len(draws) - 1) // 2)
        own = set(
            {"test": draws[:count], "dev": draws[count : 2 * count], "train": draws[2 * count :]}[split]
        )
        return (record for record in records if _draw(record) in own)

    def read(self, split: Split) -> dict[str, list]:
        records = self.split_records(split, ["reference"])
        return as_columns([{role: text_of(own, role) for role in ("source", "reference")} for own in records])

    def label(self, record: Record) -> float:
        """Moved from its own scale to 0-100."""
        (worst, best), (label,) = self._scale, record.values("label", number)
        if not min(worst, best) <= label <= max(worst, best):
            raise UserError(
                f"{record.where}: the label {label:g} is outside data.scale, {worst:g} to {best:g}."
            )
        return 100 * (label - worst) / (best - worst)

    @cached_property
    def _scale(self) -> Scale:
        """Unless it is given: the first usual scale that holds all the labels, or else their range."""
        if self.scale:
            return self.scale
        records = (own for path in self.paths.values() if path for own in self.records(path, ["label"]))
        labels = {record.values("label", number)[0] for record in records}
        low, high = min(labels), max(labels)
        scale = next(
            (own for own in USUAL_SCALES if own[0] <= low and high <= own[1]), (low, max(high, low + 1e-9))
        )
        log.info("Labels are taken to run from %g (worst) to %g (best). If not, set data.scale.", *scale)
        return scale


def _draw(record: Record) -> int:
    return zlib.crc32(text_of(record, "source").encode())


def text_of(record: Record, role: str) -> str:
    return "".join(record.values(role, segment)).strip()


def as_columns(rows: list[dict[str, Any]]) -> dict[str, list]:
    return {key: [row[key] for row in rows] for key in rows[0]} if rows else {}
