"""The one kind of model: a backbone and a head that give a row of texts a number."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Literal

import torch
from torch import Tensor, nn

from qe_rank.batching import chunks
from qe_rank.errors import UserError
from qe_rank.models.backbone import Backbone
from qe_rank.models.heads import Head
from qe_rank.models.tokens import Row, Tokens
from qe_rank.progress import progress

log = logging.getLogger(__name__)

Role = Literal["estimator", "input_ranker", "output_ranker"]

# The texts that each role reads.
ROLES: dict[Role, tuple[str, ...]] = {
    "estimator": ("source", "translation"),
    "input_ranker": ("source", "paraphrase"),
    "output_ranker": ("source", "paraphrase", "translation"),
}

BLOCK = 16384  # rows held as tokens at one time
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


class Scorer(nn.Module):
    """An estimator's scores run from 0 to 100. A ranker's only order the candidates of one source."""

    slope: Tensor
    intercept: Tensor
    label_mean: Tensor

    def __init__(self, role: Role, backbone: Backbone, head: partial[Head]) -> None:
        super().__init__()
        self.role, self.backbone = role, backbone
        self.head, self.head_settings = head(backbone.size), head.keywords
        self.register_buffer("slope", torch.tensor(100.0))
        self.register_buffer("intercept", torch.tensor(0.0))
        self.register_buffer("label_mean", torch.tensor(50.0))  # of its training data: the constant baseline

    def score(self, *columns: Sequence[str]) -> list[float]:
        """Score lists of texts: `score(sources, translations)` for an estimator. See `ROLES` for rankers."""
        names = ROLES[self.role]
        if len(columns) != len(names) or any(isinstance(column, str) for column in columns):
            raise UserError(f"This {self.role} takes {len(names)} lists of texts: {', '.join(names)}.")
        if len({len(column) for column in columns}) > 1:
            counts = ", ".join(f"{len(column)} {name}s" for column, name in zip(columns, names, strict=True))
            raise UserError(f"The lists differ in length: {counts}.")
        rows = list(zip(*columns, strict=True))
        for number, row in enumerate(rows, 1):
            if not all(isinstance(text, str) for text in row):
                raise UserError(f"Row {number} holds something other than text: {row}.")
        self.survey(enumerate(rows, 1), "the input")
        return self.predict(rows)

    def forward(self, rows: Sequence[Row]) -> Tensor:
        """Scores [rows] on the losses' scale. The rows run in batches of like length."""
        tokens = self.backbone.tokenize(rows)
        batches = self.backbone.batches(tokens)
        scores = torch.cat([self._run([tokens[index] for index in batch]) for batch in batches])
        return scores[torch.tensor(list(chain(*batches))).argsort()]

    @torch.no_grad()
    def predict(self, rows: Sequence[Row]) -> list[float]:
        """Final scores, in float32 and without dropout. Equal rows are computed once."""
        self.eval()
        distinct = list(dict.fromkeys(rows))
        scores: dict[Row, float] = {}
        with progress(f"{self.role} scores", len(distinct), "rows") as bar:
            for block in chunks(distinct, BLOCK):
                tokens = self.backbone.tokenize(block)
                self.backbone.remember(tokens)
                for batch in self.backbone.batches(tokens):
                    values = self._run([tokens[index] for index in batch]) * self.slope + self.intercept
                    values = values.clamp(0, 100) if self.role == "estimator" else values
                    scores.update(zip((block[index] for index in batch), values.tolist(), strict=True))
                    bar.update(len(batch))
        return [scores[row] for row in rows]

    def survey(self, rows: Iterable[tuple[int, Row]], name: str) -> Survey:
        """Count what the backbone cannot read in some numbered rows, and warn of it."""
        survey, tokenize = Survey(), self.backbone.tokenize
        unknown = tokenize.tokenizer.unk_token_id
        for block in chunks(rows, BLOCK):
            for (number, _), tokens in zip(block, tokenize([row for _, row in block]), strict=True):
                survey.tokens += len(tokens.ids)
                survey.unknown += tokens.ids.count(unknown)
                if tokens.cut and number not in survey.cut[-1:]:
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

    def _run(self, batch: list[Tokens]) -> Tensor:
        scores = self.head(*self.backbone(batch)).float()
        return scores.sigmoid() if self.role == "estimator" else scores
