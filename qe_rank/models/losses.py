"""Losses over scores, labels and group numbers, each of shape [rows]. Labels run from 0 to 1."""

from abc import ABC, abstractmethod

import torch
from pydantic import PositiveFloat
from torch import Tensor


class Loss(ABC):
    sets_scale = False  # whether it ties scores to the labels' scale, or only orders them

    @abstractmethod
    def __call__(self, scores: Tensor, labels: Tensor, groups: Tensor) -> Tensor: ...


class MseLoss(Loss):
    sets_scale = True

    def __call__(self, scores: Tensor, labels: Tensor, groups: Tensor) -> Tensor:
        return (scores - labels).square().mean()


class PearsonLoss(Loss):
    """Minus the mean correlation within groups. A group of equal labels has none, and is left out."""

    def __call__(self, scores: Tensor, labels: Tensor, groups: Tensor) -> Tensor:
        member = membership(groups)
        highest, lowest = labels.where(member, -torch.inf).amax(1), labels.where(member, torch.inf).amin(1)
        member = member[highest > lowest]
        correlations = (_direction(scores, member) * _direction(labels, member)).sum(1)
        return -(correlations.sum() / max(1, len(member))).to(scores.dtype)


class ListwiseLoss(Loss):
    """Lee et al. (2021): the KL divergence of softmax(scores) from softmax(labels / temperature)."""

    def __init__(self, temperature: PositiveFloat) -> None:
        self.temperature = temperature

    def __call__(self, scores: Tensor, labels: Tensor, groups: Tensor) -> Tensor:
        member, nothing = membership(groups), torch.finfo(scores.dtype).min
        target = (labels / self.temperature).where(member, nothing).log_softmax(1)
        predicted = scores.where(member, nothing).log_softmax(1)
        return (target.exp() * (target - predicted).where(member, 0)).sum(1).mean()


def membership(groups: Tensor) -> Tensor:
    """[groups, rows]: which rows each group holds."""
    return groups.unique()[:, None] == groups


def _direction(values: Tensor, member: Tensor) -> Tensor:
    """[groups, rows]: each group's values, centred and of unit length. Equal values give zeros."""
    values = (values if values.is_mps else values.double()) * member  # Apple's GPUs lack float64
    centred = (values - values.sum(1, keepdim=True) / member.sum(1, keepdim=True)) * member
    return centred * (centred.square().sum(1, keepdim=True) + 1e-12).rsqrt()
