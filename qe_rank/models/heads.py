"""Heads turn a backbone's states into one number."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from qe_rank.models.tokens import Texts
from qe_rank.runtime.onednn import has_bfloat16
from qe_rank.text.values import Segment

Dropout = Annotated[float, Field(ge=0, lt=1)]

MADE_UP = -1  # the group of training examples that no person labelled


class Head(nn.Module):
    """Built as `Head(input_size, **settings)`. A saved model names its head's class and settings.

    Maps states [rows, length, input_size] and a mask [rows, length], padded on the right, to [rows].
    """


class PooledHead(Head):
    """Maps features [rows, size] to [rows]. It pools them with no weights, so they can be cached."""

    sample_size = 1000  # the most records that `adapt` gets
    centre: Tensor
    scale: Tensor
    log_probabilities = False  # whether it reads the translator's

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(size))
        self.register_buffer("scale", torch.ones(size))

    @staticmethod
    def pool(states: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """Return features from states, and masks [rows, length] of each row's first text and its last."""
        raise NotImplementedError

    @staticmethod
    def compare(rows: Sequence[Texts]) -> Tensor:
        """Return further features, from the texts themselves."""
        return torch.empty(len(rows), 0)

    @staticmethod
    def join(parts: list[Tensor]) -> Tensor:
        """Join the features of several backbones."""
        return torch.cat(parts, 1)

    def extras(self, segments: Sequence[Segment]) -> list[Tensor]:
        """Return the last features, which depend on the head's settings and so are not cached."""
        return []

    def adapt(self, features: Tensor, labels: Tensor, groups: Tensor) -> None:
        """Before training, learn to `standardise` from a sample. What is constant there will be ignored."""
        deviation, mean = torch.std_mean(features, 0, correction=0)
        self.centre, self.scale = mean, torch.where(deviation > 1e-4, 1 / deviation, 0)

    def standardise(self, features: Tensor) -> Tensor:
        return (features - self.centre) * self.scale


class BiLstmHead(Head):
    """The estimator paper's head: the final states of a bidirectional LSTM, then linear layers."""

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
        # torch's bfloat16 LSTM fails on a processor without that type. On CUDA, autocast would choose
        # float16 for an LSTM, whose gradients vanish without loss scaling.
        mixed = states.is_cpu and torch.is_autocast_enabled("cpu") and has_bfloat16()
        with torch.autocast(states.device.type, enabled=mixed):
            states = states.float()
            ahead, _ = self.forwards(states.transpose(0, 1))
            behind, _ = self.backwards(states[rows, (last - steps).clamp(min=0)])
        return self.layers(torch.cat([ahead[last, rows], behind[last, rows]], dim=1))


class AttentionHead(Head):
    """The ranking paper's head: attention pooling with one learned query, then linear layers."""

    def __init__(self, input_size: int, sizes: list[PositiveInt], dropout: Dropout) -> None:
        super().__init__()
        self.query = nn.Parameter(torch.zeros(input_size))
        self.layers = perceptron([input_size, *sizes], dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        logits = states @ self.query / len(self.query) ** 0.5
        weights = logits.masked_fill(~mask, -torch.inf).softmax(1)
        return self.layers((weights[:, :, None] * states).sum(1))


def perceptron(sizes: list[int], dropout: float) -> nn.Sequential:
    """Return `len(sizes)` linear layers, from [rows, sizes[0]] to [rows]."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(sizes):
        layers += [nn.Dropout(dropout), nn.Linear(inputs, outputs), nn.GELU()]
    return nn.Sequential(*layers, nn.Linear(sizes[-1], 1), nn.Flatten(0))
