"""Corpus scores of several systems, with intervals and paired tests, in memory that does not grow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. For a difference, `p` is the two-sided p-value of its being zero."""

    value: float
    low: float
    high: float
    p: float | None = None


def mean_of(sums: Any) -> float:
    """The corpus score of a measure whose statistics are a segment's score and 1."""
    return float(sums[0] / sums[1])


class Tally:
    """A Poisson bootstrap: each resample counts each segment a random number of times, one on average.

    `total` makes a corpus score from the sums of the segments' statistics.
    """

    def __init__(self, total: Callable[[np.ndarray], float] = mean_of) -> None:
        self.total, self.count = total, 0
        self._chance = np.random.default_rng(0)
        self._sizes = np.zeros(1 + RESAMPLES)  # the corpus itself comes first
        self._sums: dict[str, np.ndarray] = {}

    def add(self, statistics: Mapping[str, Sequence[Sequence[Any]]]) -> None:
        """Each system's statistics [segments, size] for the same segments."""
        tables = {system: np.asarray(own, float) for system, own in statistics.items()}
        if not (count := min(map(len, tables.values()))):
            return
        weights = np.vstack([np.ones(count), self._chance.poisson(size=(count, RESAMPLES)).T])
        self.count, self._sizes = self.count + count, self._sizes + weights.sum(1)
        for system, table in tables.items():
            self._sums[system] = self._sums.get(system, 0) + weights @ table

    def score(self, system: str) -> Estimate:
        values = self._totals(system)
        return Estimate(float(values[0]), *np.percentile(values[1:], [2.5, 97.5]).tolist())

    def gain(self, system: str, baseline: str) -> Estimate:
        gain, *rest = (self._totals(system) - self._totals(baseline)).tolist()
        gains = np.array(rest)
        p = min(1, 2 * (1 + min((gains <= 0).sum(), (gains >= 0).sum())) / (1 + len(gains)))
        # A few segments that all lean one way would do so in every resample too. A sign test knows better.
        low, high = np.percentile(gains, [2.5, 97.5]).tolist()
        return Estimate(gain, low, high, max(float(p), 0.5 ** (self.count - 1)))

    def _totals(self, system: str) -> np.ndarray:
        return np.array([self.total(sums) for sums in self._sums[system][self._sizes > 0]])
