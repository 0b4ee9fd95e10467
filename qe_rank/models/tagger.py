"""A small transformer that compares each token with its counterpart, and tags it as right or wrong."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from qe_rank.models.matching import FAR, FEATURES, Matches
from qe_rank.text.values import SEVERITIES

TAGS = (None, *SEVERITIES)
OK = 0
HEADS = 4
COSINE_BIASES = (12, 4)  # two attention heads look at the other text, one sharply and one broadly
DISTANCE_BIASES = (0.5, 0.08)  # and two at the token's own text, one near and one far


class Tagger(nn.Module):
    """Maps states [rows, length, input_size] to hidden states [rows, length, size] and logits of `TAGS`.

    See `WordHead` for the arguments.
    """

    def __init__(self, input_size: int, *, projection: int, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(input_size, projection)
        self.compare = nn.Linear(4 * projection, size)
        self.describe = nn.Sequential(nn.Linear(FEATURES + 1, size), nn.GELU(), nn.Linear(size, size))
        self.layers = nn.ModuleList(Layer(size, dropout) for _ in range(layers))
        self.norm = nn.LayerNorm(size)
        self.tag = nn.Linear(size, len(TAGS))
        self.tag.bias.data[OK] = 3  # most tokens are right

    def forward(self, states: Tensor, matches: Matches) -> tuple[Tensor, Tensor]:
        kept = self.dropout(
            torch.ones_like(states[:, :1])
        )  # one draw for a row, so that like tokens stay alike
        tokens = self.project(states * kept)
        aligned = matches.alignment.to(tokens.dtype) @ tokens
        product, difference = tokens * aligned, tokens - aligned
        agreement = F.cosine_similarity(tokens, aligned, dim=2, eps=1e-3)[:, :, None]
        hidden = self.compare(torch.cat([tokens, difference, difference.abs(), product], 2))
        hidden = self.dropout(hidden) + self.describe(torch.cat([matches.features, 4 * agreement - 2], 2))
        bias = _attention_bias(matches)
        in_text = (matches.source | matches.translation)[:, :, None]
        for layer in self.layers:
            hidden = layer(hidden, bias, in_text)
        hidden = self.norm(hidden)
        return hidden, self.tag(hidden).float()


class Layer(nn.Module):
    """A pre-norm transformer layer. Each token first takes in its two neighbours, which shows their order."""

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.neighbours = nn.Parameter(0.3 * torch.randn(2, size))
        self.attention_norm = nn.LayerNorm(size)
        self.query_key_value = nn.Linear(size, 3 * size)
        self.merge = nn.Linear(size, size)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(size), nn.Linear(size, 2 * size), nn.GELU(), nn.Linear(2 * size, size)
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, hidden: Tensor, bias: Tensor, in_text: Tensor) -> Tensor:
        normed = self.attention_norm(hidden)
        query, key, value = self.query_key_value(normed).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = F.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
        padded = F.pad(normed * in_text, (0, 0, 1, 1))
        hidden = hidden + self.neighbours[0] * padded[:, :-2] + self.neighbours[1] * padded[:, 2:]
        hidden = hidden + self.merge(attended.transpose(1, 2).flatten(2))
        return hidden + self.dropout(self.feed_forward(hidden))


def _attention_bias(matches: Matches) -> Tensor:
    """Return [rows, HEADS, length, length]. A token that matches nothing can attend to itself."""
    places = torch.arange(matches.cosines.shape[1], device=matches.cosines.device)
    distances = (places[:, None] - places).abs().float()
    biases = [(scale * (matches.cosines - 0.3)).where(matches.across, FAR) for scale in COSINE_BIASES]
    biases += [torch.where(matches.within, -scale * distances, FAR) for scale in DISTANCE_BIASES]
    return torch.stack(biases, 1).masked_fill(distances == 0, 0)
