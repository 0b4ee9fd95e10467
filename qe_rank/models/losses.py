"""Losses over scores, labels and group numbers, each of shape [rows]. Labels run from 0 to 1."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor
from torch.nn import functional as F

from qe_rank.errors import UserError
from qe_rank.models.tagger import TAGS
from qe_rank.models.tagging import UNKNOWN, Tagged, tags_of
from qe_rank.text.values import Label


class Loss(ABC):
    sets_scale = False  # whether it ties scores to the labels' scale, or only orders them

    @abstractmethod
    def __call__(self, scores: Tensor, labels: Tensor, groups: Tensor) -> Tensor: ...

    def weighted(self, scores: Tensor, labels: Tensor, groups: Tensor, weights: Tensor) -> Tensor:
        """Return the loss where some rows count more than others. Not every loss can."""
        if (weights != weights[:1]).any():
            raise UserError("This loss cannot weigh rows. Use loss=mse, or give the mix's parts one weight.")
        return self(scores, labels, groups)


class MseLoss(Loss):
    sets_scale = True

    def __call__(self, scores: Tensor, labels: Tensor, groups: Tensor) -> Tensor:
        return (scores - labels).square().mean()

    def weighted(self, scores: Tensor, labels: Tensor, groups: Tensor, weights: Tensor) -> Tensor:
        return weighted_mean((scores - labels).square(), weights)


class WordLoss(MseLoss):
    """The squared error of the scores, to which training adds the cross-entropy of the tokens' tags.

    Args:
        word_weight: Of the tags' part.
        error_weight: How many times as much a wrong token counts as a right one.
        rival_weight: Of the error in how far a translation leads the others of its source in the batch.
            That part is free of how hard the source is, and it is what choosing among them needs.
    """

    SHORT = 10  # tokens added to each row's count, so that a row of two does not count as much as a sentence

    def __init__(
        self, word_weight: PositiveFloat, error_weight: PositiveFloat, rival_weight: NonNegativeFloat = 0
    ) -> None:
        self.word_weight, self.error_weight, self.rival_weight = word_weight, error_weight, rival_weight

    def of_rivals(self, scores: Tensor, labels: Tensor, sources: Tensor) -> Tensor:
        """Return each row's loss, [rows]. It is 0 for the only translation of a source."""
        errors = scores - labels
        _, places, counts = sources.unique(return_inverse=True, return_counts=True)
        means = errors.new_zeros(len(counts)).index_add(0, places, errors) / counts
        return self.rival_weight * (errors - means[places]).square()

    def of_tags(self, tagged: Sequence[Tagged], labels: Sequence[Label]) -> Tensor:
        """Return each row's loss, [rows]. It is 0 where nobody marked the errors."""
        logits = torch.cat([row.logits for row in tagged])
        tags = [tags_of(label, row.tokens) for row, label in zip(tagged, labels, strict=True)]
        lengths = torch.tensor(list(map(len, tags)), device=logits.device)
        targets = torch.from_numpy(np.concatenate(tags)).to(logits.device)
        tag_weights = logits.new_tensor([self.error_weight if severity else 1 for severity in TAGS])
        losses = F.cross_entropy(logits, targets, tag_weights, ignore_index=UNKNOWN, reduction="none")
        sums = losses.new_zeros(len(tagged)).index_add(0, torch.repeat_interleave(lengths), losses)
        return self.word_weight * sums / (lengths + self.SHORT)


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


def weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (weights * values).sum() / weights.sum()


def membership(groups: Tensor) -> Tensor:
    """[groups, rows]: which rows each group holds."""
    return groups.unique()[:, None] == groups


def _direction(values: Tensor, member: Tensor) -> Tensor:
    """[groups, rows]: each group's values, centred and of unit length. Equal values give zeros."""
    values = (values if values.is_mps else values.double()) * member  # Apple's GPUs lack float64
    centred = (values - values.sum(1, keepdim=True) / member.sum(1, keepdim=True)) * member
    return centred * (centred.square().sum(1, keepdim=True) + 1e-12).rsqrt()
