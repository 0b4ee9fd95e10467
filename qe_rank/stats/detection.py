"""How well scores and spans find errors. `sources` numbers each row's source from 0."""

from collections.abc import Sequence

import numpy as np

from qe_rank.stats.resampling import Measured, drawn_ranks, resample

FALSE_ALARMS = 0.1


def auc(scores: np.ndarray, harmful: np.ndarray, sources: np.ndarray) -> Measured:
    """The chance that a harmful translation scores below one that is not, with ties counting half."""

    def statistic(times: np.ndarray) -> np.ndarray:
        harmful_below = drawn_ranks(scores, times * harmful)
        return (harmful_below * times) @ ~harmful / (times @ harmful) / (times @ ~harmful)

    return resample(statistic, sources)


def share_caught(
    scores: np.ndarray, unedited: np.ndarray, edited: np.ndarray, sources: np.ndarray
) -> Measured:
    """The share of `edited` rows under the highest threshold that rejects at most 10% of the `unedited`."""
    order = np.flatnonzero(unedited)[np.argsort(scores[unedited])]

    def statistic(times: np.ndarray) -> np.ndarray:
        running = times[:, order].cumsum(axis=1)
        thresholds = scores[order][(running > FALSE_ALARMS * running[:, -1:] + 1e-9).argmax(axis=1)]
        drawn = times[:, edited]
        return (drawn * (scores[edited] < thresholds[:, None])).sum(axis=1) / drawn.sum(axis=1)

    return resample(statistic, sources)


def word_mcc(
    predicted: Sequence[Sequence[bool]], gold: Sequence[Sequence[bool]], sources: np.ndarray
) -> Measured:
    """Matthews' correlation of BAD tags over all the words of all the sentences, as WMT22 computes it."""
    cells = np.array(
        [
            np.bincount(2 * np.array(truth, dtype=int) + np.array(guess, dtype=int), minlength=4)
            for guess, truth in zip(predicted, gold, strict=True)
        ]
    )

    def statistic(times: np.ndarray) -> np.ndarray:
        cleared, false_alarms, missed, found = (times @ cells).T
        sizes = (found + false_alarms) * (found + missed) * (cleared + false_alarms) * (cleared + missed)
        return (found * cleared - false_alarms * missed) / np.sqrt(sizes)

    return resample(statistic, sources)
