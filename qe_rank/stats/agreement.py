"""Correlations between predictions and human scores, with intervals that respect shared sources."""

import numpy as np
from scipy import stats

from qe_rank.stats.correlation import drawn_pearson
from qe_rank.stats.resampling import Measured, drawn_ranks, resample

KENDALL_RESAMPLES = 200  # it is the one measure that takes a call for each resample


def pearson(predictions: np.ndarray, human: np.ndarray, sources: np.ndarray) -> Measured:
    return resample(lambda times: drawn_pearson(predictions, human, times), sources)


def spearman(predictions: np.ndarray, human: np.ndarray, sources: np.ndarray) -> Measured:
    def statistic(times: np.ndarray) -> np.ndarray:
        return drawn_pearson(drawn_ranks(predictions, times), drawn_ranks(human, times), times)

    return resample(statistic, sources)


def kendall(predictions: np.ndarray, human: np.ndarray, sources: np.ndarray) -> Measured:
    """Kendall's tau-b, which allows for ties."""

    def statistic(times: np.ndarray) -> np.ndarray:
        drawn = (np.repeat(np.arange(len(human)), counts) for counts in times.astype(int))
        return np.array([stats.kendalltau(predictions[rows], human[rows]).statistic for rows in drawn])

    return resample(statistic, sources, KENDALL_RESAMPLES)
