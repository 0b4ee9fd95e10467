"""An estimator's head that tags the tokens of both texts, and scores the sentence from its tags."""

from collections.abc import Sequence
from typing import Annotated, Any

import torch
from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn

from qe_rank.models.backbone import EncodedBatch
from qe_rank.models.experts import ExpertHead
from qe_rank.models.heads import Dropout, Head
from qe_rank.models.matching import Matches, match_tokens
from qe_rank.models.tagger import HEADS, OK, Tagger
from qe_rank.models.tokens import Texts

Share = Annotated[float, Field(gt=0, lt=1)]

STATISTICS = 10  # of each text's tags
SUMMARY = 8  # numbers that the hidden states add to those
SCORING_SIZE = 64
SHORT_SOURCE = 3  # tokens, at which the experts get half of their share: they learned from whole sentences
MOST_RAISED = 0.2  # so that the experts, who miss errors of meaning, cannot lift a plain one over the line


class WordHead(Head):
    """Tags each token as right, or with a severity. In the source, a tag marks an omission.

    The score blends the head's own estimate with that of `experts`, and is then cut by the chance of a
    harmful error.

    Args:
        input_size: Of the backbone's states.
        projection: The size to which they are projected, to compare each token with its counterpart.
        size: Of the transformer layers that follow.
        layers: How many there are.
        dropout: On the states, and in those layers.
        threshold: A word is reported if it is wrong with this probability or more.
        pass_rate: After training, the scale is bent so that this share of dev's right translations reach
            the pass line. None leaves it as it was trained.
        experts_share: Outside training, the score moves this far towards the experts'. The trained head
            relies on them less than pays on new text.
        experts: The settings of a frozen `ExpertHead`, whose weights come from `estimator.experts_from`.
    """

    sample_size = 1000  # the most records that `adapt` gets
    centre: Tensor
    scale: Tensor
    exponent: Tensor  # bends the scale, and leaves 0 and 1 where they are
    knows_spans: Tensor  # whether any spans were in its training data

    def __init__(
        self,
        input_size: int,
        projection: PositiveInt,
        size: Annotated[int, Field(gt=0, multiple_of=HEADS)],
        layers: NonNegativeInt,
        dropout: Dropout,
        threshold: Share,
        pass_rate: Share | None = None,
        experts_share: Annotated[float, Field(ge=0, lt=1)] = 0,
        experts: dict[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.threshold, self.pass_rate, self.experts_share = threshold, pass_rate, experts_share
        self.register_buffer("centre", torch.zeros(input_size))
        self.register_buffer("scale", torch.ones(input_size))
        self.register_buffer("exponent", torch.tensor(1.0))
        self.register_buffer("knows_spans", torch.tensor(False))
        self.experts = ExpertHead(input_size, **experts).requires_grad_(False) if experts else None
        self.tagger = Tagger(input_size, projection=projection, size=size, layers=layers, dropout=dropout)
        self.summarise = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * size, SUMMARY), nn.Tanh())
        self.scoring = nn.Sequential(
            nn.Linear(2 * STATISTICS + SUMMARY + 2, SCORING_SIZE), nn.GELU(), nn.Linear(SCORING_SIZE, 3)
        )

    def adapt(self, states: Tensor) -> None:
        """Before training, learn to standardise states from a sample [tokens, input_size]."""
        deviation, self.centre = torch.std_mean(states, 0, correction=0)
        self.scale = torch.where(deviation > 1e-4, 1 / deviation, 0)

    def forward(self, batch: EncodedBatch, rows: Sequence[Texts]) -> tuple[Tensor, Tensor]:
        """Return scores [rows] from 0 to 1, and the logits of the tags [rows, length, 4]."""
        states = torch.addcmul(-self.centre * self.scale, batch.states, self.scale)
        matches = match_tokens(batch, states)
        hidden, logits = self.tagger(states, matches)

        sides = torch.stack([matches.source, matches.translation], 1)
        evenly = sides / sides.sum(2, keepdim=True).clamp(min=1)
        prior, lengths = self._experts_score(batch, rows, matches), matches.source.sum(1)
        inputs = [
            _tag_statistics(logits.detach(), matches, sides, evenly),  # the tags learn from spans alone
            self.summarise((evenly.to(hidden.dtype) @ hidden).flatten(1)),
            4 * prior[:, None] - 2,
            lengths[:, None].log1p() - 2.5,
        ]
        trust, estimate, harm = self.scoring(torch.cat(inputs, 1)).float().unbind(1)
        quality = torch.lerp((estimate + 2).sigmoid(), prior, trust.sigmoid() * bool(self.experts))
        scores = quality * (2 - harm).sigmoid()
        if self.experts and not self.training:
            share = self.experts_share * lengths / (lengths + SHORT_SOURCE)
            scores = scores + share * (prior - scores).clamp(max=MOST_RAISED)
        return scores.clamp(min=1e-6) ** self.exponent, logits

    @torch.no_grad()
    def _experts_score(self, batch: EncodedBatch, rows: Sequence[Texts], matches: Matches) -> Tensor:
        if not self.experts:
            return torch.zeros(len(rows), device=batch.states.device)
        with torch.autocast(batch.states.device.type, enabled=False):
            pooled = self.experts.pool(batch.states.float(), matches.source, matches.translation)
            return self.experts.eval()(
                torch.cat([pooled, self.experts.compare(rows).to(pooled)], 1)
            ).sigmoid()


def _tag_statistics(logits: Tensor, matches: Matches, sides: Tensor, evenly: Tensor) -> Tensor:
    """Return [rows, 2 * STATISTICS]: the share, count and peak of each text's errors, and its mean match."""
    errors = logits.softmax(2)[:, :, OK + 1 :]
    peaks = (sides[:, :, :, None] * errors[:, None]).amax(2)
    statistics = [
        4 * (evenly @ errors).sqrt() - 1,
        (sides.float() @ errors).log1p(),
        4 * peaks - 1,
        evenly @ matches.features[:, :, :1],
    ]
    return torch.cat(statistics, 2).flatten(1).float()
