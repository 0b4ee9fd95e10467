"""Epsilon sampling (Hewitt et al., 2022) with fixed draws, so that a text's samples depend on it alone."""

from functools import cache
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor

from qe_rank.generation.search import Decoder, SpecialTokens

EPSILON = 0.02  # a less likely token is never drawn, unless it is the likeliest
OPTIONS = 16  # tokens that are looked at


@cache
def _draws(step: int, count: int) -> Tensor:
    """Return one draw from each of `count` equal slices of 0 to 1, which spreads a few samples well."""
    chance = np.random.RandomState(step)  # this stream never changes
    return torch.tensor((chance.permutation(count) + chance.rand(count)) / count, dtype=torch.float32)


def draw(logits: Tensor, step: int, seats: Tensor, count: int, rows: Tensor) -> Tensor:
    """Return a token for each sample, given its row of logits and its seat among its source's `count`."""
    values, tokens = logits.float().topk(OPTIONS)
    chances = (values - logits.float().logsumexp(1, keepdim=True)).exp()
    chances[:, 1:] *= chances[:, 1:] >= EPSILON
    bounds, tokens = chances.cumsum(1)[rows], tokens[rows]
    points = _draws(step, count).to(seats.device)[seats] * bounds[:, -1]
    return tokens.gather(1, (bounds < points[:, None]).sum(1, keepdim=True))[:, 0]


def sample(
    decoder: Decoder, limits: list[int], count: int, special: SpecialTokens, device: torch.device
) -> list[tuple[int, ...]]:
    """Return `count` samples of the first source, then of the next, each within its source's limit.

    Samples share a row of the decoder for as long as they are equal.
    """
    samples: list[list[int]] = [[] for _ in range(count * len(limits))]
    live = torch.arange(len(samples), device=device)
    rows = live // count  # the decoder's row for each live sample
    sources = parents = torch.arange(len(limits), device=device)
    tokens = torch.full_like(sources, special.start)
    last_steps = torch.tensor(limits, device=device) - 2
    for step in range(max(limits) - 1):
        drawn = draw(decoder.step(tokens, sources, parents), step, live % count, count, rows)
        for index, token in zip(live.tolist(), drawn.tolist(), strict=True):
            samples[index].append(token)
        goes_on = (drawn != special.end) & (step < last_steps[live // count])
        if not len(live := live[goes_on]):
            break
        extensions, rows = torch.stack([rows, drawn])[:, goes_on].unique(dim=1, return_inverse=True)
        parents, tokens = extensions
        sources = sources[parents]
    return list(map(tuple, samples))


class Drawing(transformers.LogitsProcessor):
    """Makes greedy `generate` sample in the same way, given each source `count` times in a row.

    `start` is the length of the sequences before their first new token.
    """

    def __init__(self, count: int, start: int = 1) -> None:
        self.count, self.start = count, start

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        rows = torch.arange(len(scores), device=scores.device)
        tokens = draw(scores, input_ids.shape[1] - self.start, rows % self.count, self.count, rows)
        return torch.full_like(scores, -torch.inf).scatter_(1, tokens[:, None], 0)
