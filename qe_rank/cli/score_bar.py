"""The least score that `--min-score` and `--fail-under` ask for."""

from collections.abc import Iterable
from dataclasses import dataclass

from qe_rank.text.values import Assessment


@dataclass
class ScoreBar:
    """Counts the segments that do not reach a score. One with no score does not reach any.

    Args:
        least: The score, to compare with scores as they are printed. None admits everything.
    """

    least: float | None
    failures: int = 0
    first_failure: int | None = None

    def admits(self, number: int, assessments: Iterable[Assessment]) -> bool:
        """Return whether segment `number` reaches the bar in every system."""
        scores = (assessment.score for assessment in assessments)
        if self.least is None or all(score is not None and round(score, 2) >= self.least for score in scores):
            return True
        self.failures += 1
        self.first_failure = self.first_failure or number
        return False
