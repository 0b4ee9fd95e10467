"""Intervals and one-sided tests. The resamples are the same in every run."""

from collections.abc import Callable

import numpy as np
from scipy import stats

from qe_rank.stats.tally import RESAMPLES


def bootstrap(statistic: Callable[..., float | None], *columns: np.ndarray) -> np.ndarray:
    """The statistic over resamples of the rows, where it is defined."""
    random, count = np.random.default_rng(0), len(columns[0])
    resamples = (random.integers(count, size=count) for _ in range(RESAMPLES))
    values = [statistic(*(column[rows] for column in columns)) for rows in resamples]
    return np.array([value for value in values if value is not None])


def interval(values: np.ndarray) -> tuple[float | None, float | None]:
    """The middle 95%."""
    return tuple(np.percentile(values, [2.5, 97.5]).tolist()) if len(values) else (None, None)


def paired_bootstrap(gains: np.ndarray) -> dict[str, float | None]:
    """The mean of per-source gains, its 95% interval, and the p-value of its being above zero."""
    means = bootstrap(np.mean, gains)
    low, high = interval(means)
    p = (1 + int((means <= 0).sum())) / (1 + len(means))
    return {"gain": float(gains.mean()), "gain_low": low, "gain_high": high, "gain_p": p}


def williams_test(
    first: float | None, second: float | None, between: float | None, count: int
) -> float | None:
    """The p-value of `first` > `second`, for two predictors' correlations with the same human scores."""
    if first is None or second is None or between is None or count < 4:
        return None
    determinant = 1 - first**2 - second**2 - between**2 + 2 * first * second * between
    variance = 2 * determinant * (count - 1) / (count - 3) + ((first + second) / 2) ** 2 * (1 - between) ** 3
    if variance <= 1e-12:
        return None
    return float(stats.t.sf((first - second) * ((count - 1) * (1 + between) / variance) ** 0.5, count - 3))


def safe_margin(leads: np.ndarray, gains: np.ndarray) -> float | None:
    """The lead past which switching has the best lower 95% bound on its mean gain, if any is above zero."""
    best, margin = 0.0, None
    for lead in np.unique(np.append(leads, 0)) if len(leads) > 1 else ():
        taken = np.where(leads > lead, gains, 0)
        if (bound := taken.mean() - 1.645 * stats.sem(taken)) > best:
            best, margin = bound, float(lead)
    return margin
