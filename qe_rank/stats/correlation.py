"""How well predictions agree with human scores. What is undefined is None."""

import numpy as np
from scipy import stats

from qe_rank.stats.significance import bootstrap_interval, williams_test

Measures = dict[str, float | None]


def correlations(predictions: np.ndarray, labels: np.ndarray, z: np.ndarray) -> Measures:
    """`pearson` and `spearman` are against the z-scores, as at WMT; `pearson_raw` is against the labels."""
    return {
        "pearson": pearson(predictions, z),
        "pearson_raw": pearson(predictions, labels),
        "spearman": pearson(stats.rankdata(predictions), stats.rankdata(z)),
    }


def errors(predictions: np.ndarray, labels: np.ndarray) -> Measures:
    mse = float(np.mean((predictions - labels) ** 2))
    return {"mae": float(np.mean(abs(predictions - labels))), "mse": mse, "rmse": mse**0.5}


def certainty(predictions: np.ndarray, z: np.ndarray, baseline: np.ndarray | None) -> Measures:
    """Return a 95% interval for `pearson`, and the p-value of its lead over the baseline's."""
    low, high = bootstrap_interval(pearson, predictions, z)
    measures = {"pearson_low": low, "pearson_high": high}
    if baseline is not None:
        ours, theirs, between = pearson(predictions, z), pearson(baseline, z), pearson(predictions, baseline)
        measures["pearson_p"] = williams_test(ours, theirs, between, len(z))
    return measures


def pearson(first: np.ndarray, second: np.ndarray) -> float | None:
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return float(np.corrcoef(first, second)[0, 1])
