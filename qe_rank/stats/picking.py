"""How well scores order the translations of one source, and the systems that made them.

Throughout, `penalties` are the human judgement, so lower is better, and `sources` and `systems` number each
row's from 0. Where scores tie, a measure takes what a coin would give on average.
"""

import numpy as np

from qe_rank.stats.resampling import Measured, resample


def pairwise_accuracy(scores: np.ndarray, penalties: np.ndarray, sources: np.ndarray) -> Measured:
    """Of the pairs of one source's translations that people told apart, the share in their order."""
    counts = []
    for rows in _rivals(sources):
        better = penalties[rows, None] < penalties[rows]
        counts.append((_credit(scores[rows, None] - scores[rows])[better].sum(), better.sum()))
    agreeing, compared = np.reshape(counts, (-1, 2)).T
    return resample(lambda times: times @ agreeing / (times @ compared), np.arange(len(counts)))


def system_accuracy(
    scores: np.ndarray, penalties: np.ndarray, sources: np.ndarray, systems: np.ndarray
) -> Measured:
    """The share of pairs of systems in people's order (Kocmi et al., 2021), each on the sources it shares."""
    first, second = np.triu_indices(systems.max() + 1, 1)
    tables = (
        _by_source_and_system(scores, sources, systems),
        _by_source_and_system(-penalties, sources, systems),
    )
    score_leads, human_leads = (np.nan_to_num(table[:, first] - table[:, second]) for table in tables)

    def statistic(times: np.ndarray) -> np.ndarray:
        human_order = np.sign((times @ human_leads).round(9))
        credit = _credit((times @ score_leads).round(9) * human_order)
        return (credit * abs(human_order)).sum(axis=1) / abs(human_order).sum(axis=1)

    return resample(statistic, np.arange(len(score_leads)))


def pick_penalties(scores: np.ndarray, penalties: np.ndarray, sources: np.ndarray) -> dict[str, Measured]:
    """The mean penalty of each source's top-scored translation, of a random one and of the best one.

    `pick_saving` is the share of a random pick's penalty that the top-scored one avoids.
    """
    each_source = [
        (
            penalties[rows][scores[rows] == scores[rows].max()].mean(),
            penalties[rows].mean(),
            penalties[rows].min(),
        )
        for rows in _rivals(sources)
    ]
    picked, random, best = np.reshape(each_source, (-1, 3)).T
    places = np.arange(len(each_source))

    def mean(values: np.ndarray) -> Measured:
        return resample(lambda times: times @ values / len(values), places)

    return {
        "pick_penalty": mean(picked),
        "random_penalty": mean(random),
        "oracle_penalty": mean(best),
        "pick_saving": resample(lambda times: 1 - times @ picked / (times @ random), places),
    }


def _rivals(sources: np.ndarray) -> list[np.ndarray]:
    """The rows of each source that has more than one."""
    groups = np.split(np.argsort(sources, kind="stable"), np.bincount(sources).cumsum()[:-1])
    return [rows for rows in groups if len(rows) > 1]


def _credit(leads: np.ndarray) -> np.ndarray:
    return (np.sign(leads) + 1) / 2


def _by_source_and_system(values: np.ndarray, sources: np.ndarray, systems: np.ndarray) -> np.ndarray:
    """Mean values, (sources, systems), with NaN where a system did not translate a source."""
    sums, counts = np.zeros((2, sources.max() + 1, systems.max() + 1))
    np.add.at(sums, (sources, systems), values)
    np.add.at(counts, (sources, systems), 1)
    return sums / np.where(counts, counts, np.nan)
