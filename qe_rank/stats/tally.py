"""Corpus scores of several systems, with intervals and paired tests, in memory that does not grow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. For a difference, `p` is the p-value of its being zero."""

    value: float
    low: float
    high: float
    p: float | None = None

    @classmethod
    def of_difference(
        cls, value: float, resampled: np.ndarray, count: int, *, one_sided: bool = False
    ) -> Self:
        """Test a difference over `count` segments by its resamples. `one_sided` asks if it is above 0."""
        against = (resampled <= 0).sum() if one_sided else min((resampled <= 0).sum(), (resampled >= 0).sum())
        # A few segments that all lean one way would do so in every resample too. A sign test knows better.
        tail = max(float(1 + against) / (1 + len(resampled)), 0.5**count)
        low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
        return cls(value, low, high, tail if one_sided else min(1, 2 * tail))


@dataclass(frozen=True)
class Summary:
    """One system's totals.

    Args:
        scores: Its corpus scores by measure: `score`, and then any metrics.
        gains: The same, less the first system's.
        flags: How many of its segments have each flag.
    """

    scores: dict[str, Estimate]
    gains: dict[str, Estimate]
    flags: dict[str, int]


def mean_of(sums: Any) -> float:
    """Return the corpus score of a measure whose statistics are a segment's score and 1."""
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
        """Add each system's statistics [segments, size] for the same segments."""
        tables = {system: np.asarray(rows, float) for system, rows in statistics.items()}
        if not (count := min(map(len, tables.values()))):
            return
        weights = np.vstack([np.ones(count), self._chance.poisson(size=(count, RESAMPLES)).T])
        self.count, self._sizes = self.count + count, self._sizes + weights.sum(1)
        for system, table in tables.items():
            self._sums[system] = self._sums.get(system, 0) + weights @ table

    def score(self, system: str) -> Estimate:
        values = self._totals(system)
        return Estimate(float(values[0]), *np.percentile(values[1:], [2.5, 97.5]).tolist())

    def gain(self, system: str, baseline: str, *, one_sided: bool = False) -> Estimate:
        """Return a system's lead over the baseline. A `one_sided` test asks only whether it is above zero."""
        differences = self._totals(system) - self._totals(baseline)
        return Estimate.of_difference(float(differences[0]), differences[1:], self.count, one_sided=one_sided)

    def _totals(self, system: str) -> np.ndarray:
        return np.array([self.total(sums) for sums in self._sums[system][self._sizes > 0]])


def mean_gain(gains: np.ndarray, *, one_sided: bool = False) -> Estimate:
    """Return the mean of paired differences, one for each segment, with its interval and p-value."""
    tally, ones = Tally(), np.ones(len(gains))
    tally.add({"system": np.c_[gains, ones].tolist(), "baseline": np.c_[0 * ones, ones].tolist()})
    return tally.gain("system", "baseline", one_sided=one_sided)
