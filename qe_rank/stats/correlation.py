"""How well predictions agree with human scores. What is undefined is None."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from qe_rank.stats.resampling import Measures, numbered, resample
from qe_rank.stats.significance import williams_test
from qe_rank.stats.tally import Estimate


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
    measures = resample(lambda times: drawn_pearson(predictions, z, times), np.arange(len(z))).named(
        "pearson"
    )
    del measures["pearson"]
    if baseline is not None:
        ours, theirs, between = pearson(predictions, z), pearson(baseline, z), pearson(predictions, baseline)
        measures["pearson_p"] = williams_test(ours, theirs, between, len(z))
    return measures


def pearson(first: np.ndarray, second: np.ndarray) -> float | None:
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return float(np.corrcoef(first, second)[0, 1])


def drawn_pearson(first: np.ndarray, second: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Return Pearson's correlation in each resample, which drew each row `times` [resamples, rows] times."""
    weights = times / times.sum(1, keepdims=True)
    x, y = (values - (weights * values).sum(1, keepdims=True) for values in (first, second))
    x_variance, y_variance = (weights * x * x).sum(1), (weights * y * y).sum(1)
    both_vary = np.minimum(x_variance, y_variance) > 1e-20  # a constant leaves rounding errors
    return np.where(both_vary, (weights * x * y).sum(1) / np.sqrt(x_variance * y_variance), np.nan)


def pearson_difference(
    ours: np.ndarray, theirs: np.ndarray, labels: np.ndarray, sources: Sequence[str]
) -> Estimate | None:
    """Return how far our mean Pearson is above theirs, by paired bootstrap. Predictions are [seeds, rows]."""

    def difference(times: np.ndarray) -> np.ndarray:
        means = [np.mean([drawn_pearson(seed, labels, times) for seed in side], 0) for side in (ours, theirs)]
        return means[0] - means[1]

    measured = resample(difference, numbered(sources))
    resampled = measured.resamples[~np.isnan(measured.resamples)]
    return Estimate.of_difference(measured.value, resampled, len(set(sources))) if len(resampled) else None
