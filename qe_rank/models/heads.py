"""Heads turn a backbone's states into one number."""

from itertools import pairwise
from typing import Annotated

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

Dropout = Annotated[float, Field(ge=0, lt=1)]


class Head(nn.Module):
    """Built as `Head(input_size, **settings)`. A saved model names its head's class and settings.

    Maps states [rows, length, input_size] and a mask [rows, length], padded on the right, to [rows].
    """


class BiLstmHead(Head):
    """The estimator paper's: the final states of a bidirectional LSTM, then linear layers."""

    def __init__(
        self, input_size: int, lstm_size: PositiveInt, sizes: list[PositiveInt], dropout: Dropout
    ) -> None:
        super().__init__()
        # Two plain LSTMs, because a packed bidirectional one misses torch's fused CPU kernel.
        self.forwards = nn.LSTM(input_size, lstm_size)
        self.backwards = nn.LSTM(input_size, lstm_size)
        self.layers = perceptron([2 * lstm_size, *sizes], dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        last = mask.sum(1) - 1
        rows = torch.arange(len(states), device=states.device)
        steps = torch.arange(states.shape[1], device=states.device)[:, None]
        ahead, _ = self.forwards(states.transpose(0, 1))
        behind, _ = self.backwards(states[rows, (last - steps).clamp(min=0)])
        return self.layers(torch.cat([ahead[last, rows], behind[last, rows]], dim=1))


class AttentionHead(Head):
    """The ranking paper's: attention pooling with one learned query, then linear layers."""

    def __init__(self, input_size: int, sizes: list[PositiveInt], dropout: Dropout) -> None:
        super().__init__()
        self.query = nn.Parameter(torch.zeros(input_size))
        self.layers = perceptron([input_size, *sizes], dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        logits = states @ self.query / len(self.query) ** 0.5
        weights = logits.masked_fill(~mask, -torch.inf).softmax(1)
        return self.layers((weights[:, :, None] * states).sum(1))


def perceptron(sizes: list[int], dropout: float) -> nn.Sequential:
    """`len(sizes)` linear layers, from [rows, sizes[0]] to [rows]."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(sizes):
        layers += [nn.Dropout(dropout), nn.Linear(inputs, outputs), nn.GELU()]
    return nn.Sequential(*layers, nn.Linear(sizes[-1], 1), nn.Flatten(0))
