"""The one kind of model: a backbone and a head that give a row of texts a number."""

import inspect
import logging
import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any, Literal, NamedTuple

import torch
from more_itertools import chunked
from torch import Tensor, nn

from qe_rank.errors import UserError
from qe_rank.formats.text import segment
from qe_rank.models.backbone import Backbone
from qe_rank.models.heads import Head, PooledHead
from qe_rank.models.pooling import Pooling
from qe_rank.models.tokens import Row, texts_of
from qe_rank.runtime.progress import progress

log = logging.getLogger(__name__)

Role = Literal["estimator", "input_ranker", "output_ranker"]

# The texts that each role reads.
ROLES: dict[Role, tuple[str, ...]] = {
    "estimator": ("source", "translation"),
    "input_ranker": ("source", "paraphrase"),
    "output_ranker": ("source", "paraphrase", "translation"),
}

BLOCK = 16384  # rows held as tokens at one time
STEP = 512  # rows between updates of the progress bar
UNREADABLE = 0.05  # a share of unknown tokens that deserves a warning


@dataclass
class Survey:
    """How well a backbone reads some rows."""

    tokens: int = 0
    unknown: int = 0
    cut: list[int] = field(default_factory=list)  # the numbers of rows that were too long

    @property
    def unknown_share(self) -> float:
        return self.unknown / max(1, self.tokens)


class Reading(NamedTuple):
    """A whole row's score, which is None if its script is unknown, and the pieces that it was read in."""

    score: float | None
    pieces: int


class Scorer(nn.Module):
    """An estimator's scores run from 0 to 100. A ranker's only order the candidates of one source.

    A frozen `second_backbone` reads the same rows, and the head gets the features of both.
    """

    slope: Tensor
    intercept: Tensor
    label_mean: Tensor

    def __init__(
        self, role: Role, backbone: Backbone, head: partial[Head], second_backbone: Backbone | None = None
    ) -> None:
        super().__init__()
        self.role, self.backbone, self.second_backbone = role, backbone, second_backbone
        self.head_settings = head.keywords
        if not second_backbone:
            self.head = head(backbone.size)
        elif "backbones" in inspect.signature(head).parameters and second_backbone.files.from_hub:
            self.head = head(backbone.size + second_backbone.size, backbones=2)
        else:
            raise UserError("A second backbone must be a hub model, under head=alignment or experts.")
        self.register_buffer("slope", torch.tensor(100.0))
        self.register_buffer("intercept", torch.tensor(0.0))
        self.register_buffer("label_mean", torch.tensor(50.0))  # of its training data: the constant baseline
        self.margin: float | None = None  # the lead over the original that paid on a ranker's dev set, if any

        self.reads_log_probabilities = bool(self.pooled and self.pooled.log_probabilities)
        if self.reads_log_probabilities and role != "estimator":
            raise UserError("Only an estimator can read log-probabilities. Set head.log_probabilities=false.")
        self.poolings = [Pooling(own, self.pooled) for own in self.backbones] if self.pooled else []

    @property
    def backbones(self) -> list[Backbone]:
        return [self.backbone, *filter(None, [self.second_backbone])]

    @property
    def pooled(self) -> PooledHead | None:
        return self.head if isinstance(self.head, PooledHead) else None

    def score(self, *columns: Sequence[Any]) -> list[float]:
        """Score lists of texts: `score(sources, translations)` for an estimator. See `ROLES` for rankers.

        A row in a script that the model cannot read gets NaN.
        """
        names = [f"{name}s" for name in ROLES[self.role]]
        extra = {"log-probabilities": columns[-1]} if self.reads_log_probabilities and columns else {}
        if len(columns) != len(names) + len(extra) or any(isinstance(column, str) for column in columns):
            raise UserError(
                f"This {self.role} takes {len(names)} lists of texts: {', '.join(names)}"
                + "; and then a list of token log-probabilities for each translation." * len(extra)
            )
        readings = self.read(as_rows(dict(zip(names, columns, strict=False)), extra))
        if unread := [number for number, own in enumerate(readings, 1) if own.score is None]:
            log.warning(f"{self.backbone.files.name} cannot read the input: rows {unread[:20]} get NaN.")
        return [math.nan if own.score is None else own.score for own in readings]

    def read(self, rows: Sequence[Row]) -> list[Reading]:
        """Cuts nothing: a row that is too long gets the mean of its pieces' scores, weighted by length."""
        texts = [tuple(unicodedata.normalize("NFC", text).strip() for text in row) for row in _texts(rows)]
        pieces = self.backbone.tokenize.pieces(texts)
        if self.second_backbone:
            pieces = list(map(self.second_backbone.tokenize.halved, pieces))
        pieces = [
            [piece + row[len(own) :] for piece in parts]
            for row, own, parts in zip(rows, texts, pieces, strict=True)
        ]
        scores = iter(self.predict(list(chain(*pieces))))
        readings = []
        for own in pieces:
            sizes = [1 + sum(map(len, piece)) for piece in _texts(own)]
            score = sum(size / sum(sizes) * next(scores) for size in sizes) if own else None
            readings.append(Reading(score, len(own)))
        return readings

    def forward(self, rows: Sequence[Row]) -> Tensor:
        """Scores [rows] on the losses' scale."""
        if self.pooled:
            scores = self.head(self.features(rows))
        else:
            scores = self.backbone.in_batches(lambda batch: self.head(*self.backbone(batch)), _texts(rows))
        return scores.float().sigmoid() if self.role == "estimator" else scores.float()

    def features(self, rows: Sequence[Row]) -> Tensor:
        """What a pooled head reads of each row."""
        head: Any = self.pooled
        features = head.join([pooling(_texts(rows)) for pooling in self.poolings])
        return torch.cat([features, *(own.to(features) for own in head.extras(rows))], 1)

    def remember(self, rows: Sequence[Row]) -> None:
        """Fill whichever caches there are, in batches that suit the backbone."""
        if self.reads_log_probabilities and any(isinstance(row[-1], str) for row in rows):
            raise UserError(
                "This estimator needs the translator's token log-probabilities, and has none here."
            )
        for fill in [pooling.remember for pooling in self.poolings] or [self.backbone.remember_texts]:
            fill(_texts(rows))

    @torch.no_grad()
    def predict(self, rows: Sequence[Row]) -> list[float]:
        """Final scores, without dropout. Equal rows are computed once, and one that is too long is cut."""
        self.eval()
        distinct = sorted(dict.fromkeys(rows), key=lambda row: -sum(map(len, row)))
        scores: dict[Row, float] = {}
        with progress(f"{self.role} scores", len(distinct), "rows") as bar:
            for block in chunked(distinct, BLOCK):
                self.remember(block)
                for step in chunked(block, STEP):
                    values = self(step) * self.slope + self.intercept
                    values = values.clamp(0, 100) if self.role == "estimator" else values
                    scores.update(zip(step, values.tolist(), strict=True))
                    bar.update(len(step))
        return [scores[row] for row in rows]

    def survey(self, rows: Iterable[tuple[int, Row]], name: str) -> Survey:
        """Count what the backbone cannot read in some numbered rows, and warn of it."""
        survey, tokenize = Survey(), self.backbone.tokenize
        unknown = tokenize.tokenizer.unk_token_id
        for block in chunked(rows, BLOCK):
            tokenized = [own.tokenize(_texts([row for _, row in block])) for own in self.backbones]
            for (number, _), tokens, *others in zip(block, *tokenized, strict=True):
                survey.tokens += len(tokens.ids)
                survey.unknown += tokens.ids.count(unknown)
                if any(own.cut for own in (tokens, *others)) and number not in survey.cut[-1:]:
                    survey.cut.append(number)
        if (share := survey.unknown_share) > UNREADABLE:
            log.warning(f"{self.backbone.files.name} cannot read {name}: {share:.0%} of tokens are unknown.")
        if cut := survey.cut:
            more = " and others (see job.log)" * (len(cut) > 20)
            log.warning(
                f"Cut to {tokenize.max_length} tokens: {len(cut)} of the rows of {name}, {cut[:20]}{more}."
            )
            log.debug(f"The rows of {name} that were cut: {cut}")
        return survey


def as_rows(texts: dict[str, Sequence[Any]], numbers: dict[str, Sequence[Any]] | None = None) -> list[Row]:
    """Zip a caller's named lists of texts, and then any lists of lists of numbers."""
    columns = texts | {name: list(map(tuple, column)) for name, column in (numbers or {}).items()}
    if wrong := [name for name, column in texts.items() if isinstance(column, str)]:
        raise UserError(f"The {wrong[0]} must be a list of texts, not one text.")
    if len({len(column) for column in columns.values()}) > 1:
        counts = ", ".join(f"{len(column)} {name}" for name, column in columns.items())
        raise UserError(f"The lists differ in length: {counts}.")
    rows = list(zip(*columns.values(), strict=True))
    for number, row in enumerate(rows, 1):
        for text in row[: len(texts)]:
            if not isinstance(text, str):
                raise UserError(f"Row {number} holds something other than text: {text!r}.")
            segment(text, f"Row {number}")
    return rows


def _texts(rows: Sequence[Row]) -> list[Row]:
    return list(map(texts_of, rows))
