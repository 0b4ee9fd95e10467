"""A head over a few pooled vectors and over how well the tokens of two texts match."""

from collections.abc import Sequence

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional as F

from qe_rank.models.heads import Dropout, PooledHead
from qe_rank.models.tokens import Texts
from qe_rank.text.features import copied_share, is_latin
from qe_rank.text.values import Segment

QUANTILES = (0, 0.1, 0.25, 0.5, 0.75)
SHARPNESS = 10  # how much more a token counts among the unmatched, per unit of cosine
VECTORS = 4  # two for each text
MATCH_FEATURES = 2 * (len(QUANTILES) + 5)
PAIR_FEATURES = MATCH_FEATURES + 4  # with two lengths, and two measures of copying
CONFIDENCE_FEATURES = len(QUANTILES) + 3


class AlignmentHead(PooledHead):
    """Pools each text's states, evenly and again by how poorly the other text matches each token.

    One hidden layer of `size` reads those vectors, times `vector_scale`, with the statistics of the matches.
    Without `alignment` it gets no matches and only the even means. With `log_probabilities` it also gets
    the spread of the translator's own, and with `scripts` whether the translation leaves the Latin alphabet.
    `input_size` is the sum of the sizes of its `backbones`.
    """

    def __init__(
        self,
        input_size: int,
        size: PositiveInt,
        vector_scale: PositiveFloat,
        dropout: Dropout,
        alignment: bool,
        log_probabilities: bool,
        scripts: bool = False,
        *,
        backbones: int = 1,
    ) -> None:
        self.vector_size, self.match_size = VECTORS * input_size, backbones * MATCH_FEATURES
        extras = CONFIDENCE_FEATURES * log_probabilities + scripts
        super().__init__(self.vector_size + backbones * PAIR_FEATURES + extras)
        self.scripts = scripts
        self.vector_scale, self.alignment, self.log_probabilities = vector_scale, alignment, log_probabilities
        self.dropout = nn.Dropout(dropout)
        self.hidden = nn.Linear(len(self.centre), size)
        self.output = nn.Linear(size, 1)

    def adapt(self, features: Tensor, labels: Tensor, groups: Tensor) -> None:
        super().adapt(features, labels, groups)
        if not self.alignment:
            self.scale[self.vector_size // 2 : self.vector_size + self.match_size] = 0

    @staticmethod
    def pool(states: Tensor, first: Tensor, last: Tensor) -> Tensor:
        directions = F.normalize(states, dim=-1)
        cosines = directions @ directions.mT
        weights, numbers = [], []
        for side, other in (first, last), (last, first):
            matches = cosines.masked_fill(~other[:, None], 0).amax(2)
            others = side[:, None] & ~torch.eye(side.shape[1], dtype=torch.bool, device=side.device)
            echoes = cosines.masked_fill(~others, 0).amax(2)  # high where a text repeats itself
            weights += [_even(side), (-SHARPNESS * matches).masked_fill(~side, -1e4).softmax(1) * side]
            numbers += [spread(matches, side), spread(echoes, side)[:, [0, 1, -1]]]
        lengths = torch.stack([first.sum(1), last.sum(1)], 1).log1p()
        vectors = torch.stack([*weights[::2], *weights[1::2]], 1) @ states
        return torch.cat([vectors.flatten(1), *numbers, lengths], 1)

    @staticmethod
    def compare(rows: Sequence[Texts]) -> Tensor:
        return torch.tensor(
            [[copied_share(row[0], row[-1]), row[0].split() == row[-1].split()] for row in rows]
        )

    @staticmethod
    def join(parts: list[Tensor]) -> Tensor:
        """Each kind of feature stays together, as if from one wider backbone."""
        vectors = torch.cat([part[:, :-PAIR_FEATURES].unflatten(1, (VECTORS, -1)) for part in parts], 2)
        numbers = torch.stack([part[:, -PAIR_FEATURES:] for part in parts], 2)
        return torch.cat([vectors.flatten(1), numbers.flatten(1)], 1)

    def extras(self, segments: Sequence[Segment]) -> list[Tensor]:
        features = []
        if self.log_probabilities:
            features.append(_confidence([segment.log_probabilities or () for segment in segments]))
        if self.scripts:
            last_texts = [segment.translation or segment.paraphrase for segment in segments]
            features.append(torch.tensor([[not is_latin(text)] for text in last_texts]))
        return features

    def forward(self, features: Tensor) -> Tensor:
        vectors, numbers = self.standardise(features).tensor_split([self.vector_size], 1)
        hidden = self.hidden(torch.cat([self.dropout(vectors) * self.vector_scale, numbers], 1))
        return self.output(F.gelu(hidden))[:, 0]


def spread(values: Tensor, mask: Tensor) -> Tensor:
    """[rows, 2 + quantiles]: the mean, deviation and `QUANTILES` of each row's values. Zeros for none."""
    weights = _even(mask)
    mean = (weights * values).sum(1, keepdim=True)
    deviation = ((weights * (values - mean).square()).sum(1, keepdim=True) + 1e-6).sqrt()
    counts = mask.sum(1, keepdim=True)
    places = ((counts - 1).clamp(min=0) * torch.tensor(QUANTILES, device=values.device)).long()
    quantiles = values.masked_fill(~mask, 1e4).sort(1).values.gather(1, places) * (counts > 0)
    return torch.cat([mean, deviation, quantiles], 1)


def _confidence(log_probabilities: Sequence[Sequence[float]]) -> Tensor:
    width = max(1, *map(len, log_probabilities))
    values = torch.tensor([[*row, *[torch.nan] * (width - len(row))] for row in log_probabilities])
    mask = ~values.isnan()
    return torch.cat([spread(values.nan_to_num(), mask), mask.sum(1, keepdim=True).log1p()], 1)


def _even(mask: Tensor) -> Tensor:
    return mask / mask.sum(1, keepdim=True).clamp(min=1)
