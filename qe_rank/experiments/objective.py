"""The one number by which a sweeper compares jobs."""

import difflib
from collections.abc import Mapping

from qe_rank.errors import UserError
from qe_rank.reporting.examples import FULLEST_SYSTEMS


def objective_value(key: str | None, metrics: Mapping[str, float | None]) -> float | None:
    """Return the metric that `key` names. With no key, return the task's main measure on dev, if any."""
    if key is None:
        return next((metrics[name] for name in _main_measures(metrics) if name in metrics), None)
    if key not in metrics:
        similar = difflib.get_close_matches(key, list(metrics), 1, cutoff=0)
        raise UserError(
            f"objective={key} is not among this run's metrics. Check evaluate_on, or try {''.join(similar)}. "
            "The run itself is finished and kept."
        )
    return metrics[key]


def _main_measures(metrics: Mapping[str, float | None]) -> list[str]:
    """Return the keys of an estimator's mean Pearson, and of selectors' and rankers' gains, best first."""
    gains = [key for key in metrics if key.startswith("dev/") and key.endswith("/gain")]
    by_selector = [key for key in gains if key.startswith("dev/selected/")]
    by_rankers = [key for system in FULLEST_SYSTEMS for key in gains if key.endswith(f"/{system}/gain")]
    return ["dev/mean/pearson", *by_selector, *by_rankers]
