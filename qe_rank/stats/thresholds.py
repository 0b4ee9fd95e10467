"""What each threshold on a score would let through."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from qe_rank.stats.correlation import Measures

THRESHOLDS = (0, 30, 40, 50, 60, 65, 70, 75, 80, 85, 90, 95)


def threshold_measures(scores: Sequence[float | None], are_bad: Sequence[bool]) -> dict[int, Measures]:
    """Return for each threshold how many rows pass, and how many of those are bad.

    As with `--min-score`, a score counts as it is printed, and a row with no score never passes.
    """
    printed = np.array([-1 if score is None else round(score, 2) for score in scores])
    return {threshold: _measures(printed >= threshold, np.array(are_bad)) for threshold in THRESHOLDS}


def _measures(passed: np.ndarray, bad: np.ndarray) -> Measures:
    count, bad_count = int(passed.sum()), int((passed & bad).sum())
    return {
        "passed": count,
        "passed_share": count / len(passed),
        "bad": bad_count,
        "bad_share": bad_count / count if count else None,
        # Clopper and Pearson's bound. A bootstrap would say 0 wherever no bad row happened to pass.
        "bad_share_bound": float(stats.binomtest(bad_count, count, alternative="less").proportion_ci().high)
        if count
        else None,
        "good_held_share": float(np.mean(~passed[~bad])) if not bad.all() else None,
    }
