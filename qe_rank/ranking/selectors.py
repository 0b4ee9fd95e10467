"""Selectors turn rankers' scores into a choice. A pick is (paraphrase, beam), and (0, 0) is the baseline."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import NonNegativeFloat

from qe_rank.ranking.stages import Group
from qe_rank.text.checks import failure

Pick = tuple[int, int]


def all_picks(group: Group) -> list[Pick]:
    return [(index, beam) for index, texts in enumerate(group["translations"]) for beam in range(len(texts))]


def top_beams(group: Group) -> list[Pick]:
    return [(index, 0) for index in range(len(group["paraphrases"]))]


def beams_of(group: Group, index: int) -> list[Pick]:
    return [(index, beam) for beam in range(len(group["translations"][index]))]


def translated(group: Group, picks: list[Pick]) -> list[Pick]:
    """Leave out blank outputs and copies of the input, unless there is nothing else."""

    def is_real(pick: Pick) -> bool:
        text = group["translations"][pick[0]][pick[1]]
        return not (failure(group["source"], text) or failure(group["paraphrases"][pick[0]], text))

    return list(filter(is_real, picks)) or picks


def best(scores: Mapping[Pick, float]) -> Pick:
    """Of equal scores the first wins, which is the baseline if it is among them."""
    return max(scores, key=scores.__getitem__)


class Selector(ABC):
    """Chooses with both rankers. `input_scores` has one score per paraphrase."""

    def inputs(self, input_scores: Sequence[float]) -> list[int]:
        """The paraphrases that the shortlist may draw on. `translate` translates no others."""
        return list(range(len(input_scores)))

    @abstractmethod
    def shortlist(self, group: Group, input_scores: Sequence[float]) -> list[Pick]:
        """The translations that the output ranker should score."""

    @abstractmethod
    def choose(self, input_scores: Sequence[float], output_scores: Mapping[Pick, float]) -> Pick:
        """One of the shortlist."""


class Cascade(Selector):
    """The paper's: the best paraphrase, then the best of its beams."""

    def inputs(self, input_scores: Sequence[float]) -> list[int]:
        return [int(np.argmax(input_scores))]

    def shortlist(self, group: Group, input_scores: Sequence[float]) -> list[Pick]:
        return beams_of(group, *self.inputs(input_scores))

    def choose(self, input_scores: Sequence[float], output_scores: Mapping[Pick, float]) -> Pick:
        return best(output_scores)


class Joint(Selector):
    """The best of all beams of all paraphrases, by the sum of both rankers' standardised scores."""

    def __init__(self, input_weight: NonNegativeFloat) -> None:
        self.input_weight = input_weight

    def shortlist(self, group: Group, input_scores: Sequence[float]) -> list[Pick]:
        return all_picks(group)

    def choose(self, input_scores: Sequence[float], output_scores: Mapping[Pick, float]) -> Pick:
        inputs, outputs = _standardise(input_scores), _standardise(list(output_scores.values()))
        pairs = zip(output_scores, outputs, strict=True)
        return best({pick: score + self.input_weight * inputs[pick[0]] for pick, score in pairs})


def _standardise(scores: Sequence[float]) -> np.ndarray:
    return (np.array(scores) - np.mean(scores)) / (np.std(scores) or 1)
