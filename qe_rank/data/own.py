"""Users' own corpora. The same files can serve rankers, and with labels an estimator."""

import logging
import zlib
from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from qe_rank.data.corpus import LabelledCorpus, Limit, ParallelCorpus, Split
from qe_rank.errors import UserError
from qe_rank.files.columns import Record, number, numbers
from qe_rank.files.text import segment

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
    def records(self, path: Path, labelled: bool) -> Iterator[Record]:
        """With the roles source and reference or, if `labelled`, source, translation and label."""

    def split_records(self, split: Split, labelled: bool) -> Iterator[Record]:
        path = self.paths["train" if self.holdout else split]
        for record in self.records(path, labelled) if path else ():
            draw = zlib.crc32(_text(record, "source").encode()) / 2**32
            held = "test" if draw < self.holdout else "dev" if draw < 2 * self.holdout else "train"
            if not self.holdout or held == split:
                yield record

    def read(self, split: Split) -> dict[str, list]:
        records = self.split_records(split, labelled=False)
        return _columns([{role: _text(own, role) for role in ("source", "reference")} for own in records])


class OwnLabels(LabelledCorpus):
    """An own corpus's labels, moved from their scale to 0-100."""

    def __init__(self, corpus: OwnCorpus) -> None:
        super().__init__(corpus.limit)
        self.corpus = corpus

    @cached_property
    def scale(self) -> Scale:
        """Unless it is given: the first usual scale that holds all the labels, or else their range."""
        if self.corpus.scale:
            return self.corpus.scale
        paths = filter(None, self.corpus.paths.values())
        records = (record for path in paths for record in self.corpus.records(path, labelled=True))
        labels = {record.values("label", number)[0] for record in records}
        low, high = min(labels), max(labels)
        scale = next(
            (own for own in USUAL_SCALES if own[0] <= low and high <= own[1]), (low, max(high, low + 1e-9))
        )
        log.info("Labels are taken to run from %g (worst) to %g (best). If not, set data.scale.", *scale)
        return scale

    def read(self, split: Split) -> dict[str, list]:
        return _columns(list(map(self._row, self.corpus.split_records(split, labelled=True))))

    def _row(self, record: Record) -> dict[str, Any]:
        (worst, best), (label,) = self.scale, record.values("label", number)
        if not min(worst, best) <= label <= max(worst, best):
            raise UserError(
                f"{record.where}: the label {label:g} is outside data.scale, {worst:g} to {best:g}."
            )
        score = 100 * (label - worst) / (best - worst)
        tokens = next(iter(record.values("log_probabilities", numbers)), None)
        return {
            "pair": _text(record, "pair").replace("/", "-") or f"{self.corpus.source}-{self.corpus.target}",
            "source": _text(record, "source"),
            "translation": _text(record, "translation"),
            "label": score,
            "z": score,
            "log_probability": sum(tokens) / len(tokens) if tokens else None,
            "log_probabilities": tokens,
        }


def _text(record: Record, role: str) -> str:
    return "".join(record.values(role, segment)).strip()


def _columns(rows: list[dict[str, Any]]) -> dict[str, list]:
    return {key: [row[key] for row in rows] for key in rows[0]} if rows else {}
