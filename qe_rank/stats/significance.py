"""Intervals and tests over rows that fit in memory. The resamples are the same in every run."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import stats

from qe_rank.stats.tally import RESAMPLES


def bootstrap_interval(
    statistic: Callable[..., float | None], *columns: np.ndarray
) -> tuple[float | None, float | None]:
    """Return a 95% interval for a statistic of paired columns, over the resamples for which it is defined."""

    def value(*resampled: np.ndarray) -> float:
        return np.nan if (found := statistic(*resampled)) is None else found

    if len(columns[0]) < 2:
        return None, None
    with warnings.catch_warnings(action="ignore"):  # of the undefined resamples, which are left out below
        values = stats.bootstrap(
            columns,
            value,
            paired=True,
            vectorized=False,
            n_resamples=RESAMPLES,
            batch=50,
            method="percentile",
            rng=0,
        ).bootstrap_distribution
    defined = values[~np.isnan(values)]
    return tuple(np.percentile(defined, [2.5, 97.5]).tolist()) if len(defined) else (None, None)


def williams_test(
    first: float | None, second: float | None, between: float | None, count: int
) -> float | None:
    """Return the p-value of `first` > `second`, two predictors' correlations with the same labels."""
    if first is None or second is None or between is None or count < 4:
        return None
    determinant = 1 - first**2 - second**2 - between**2 + 2 * first * second * between
    variance = 2 * determinant * (count - 1) / (count - 3) + ((first + second) / 2) ** 2 * (1 - between) ** 3
    if variance <= 1e-12:
        return None
    return float(stats.t.sf((first - second) * ((count - 1) * (1 + between) / variance) ** 0.5, count - 3))


def safe_margin(leads: np.ndarray, gains: np.ndarray) -> float | None:
    """Return the lead past which switching has the best lower 95% bound on its gain, if above zero."""
    best, margin = 0.0, None
    for lead in np.unique(np.append(leads, 0)) if len(leads) > 1 else ():
        taken = np.where(leads > lead, gains, 0)
        if (bound := taken.mean() - 1.645 * stats.sem(taken)) > best:
            best, margin = bound, float(lead)
    return margin
