"""Tests of whether one thing surely beats another."""

import numpy as np
from scipy import stats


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
