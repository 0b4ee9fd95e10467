"""What a metric must offer."""

from abc import ABC, abstractmethod
from typing import Any

from qe_rank.stats.tally import mean_of
from qe_rank.text.values import Segment


class Metric(ABC):
    """Scores translations on a scale of 0 to 100, higher being better. `label` names it in results."""

    label: str
    chunk_size = 8192  # segments between writes to the cache

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Everything that changes a score. It keys the cache."""

    @abstractmethod
    def score(self, segments: list[Segment]) -> list[float]:
        """Return a score for each segment, from its source, translation and reference."""

    def statistics(self, segments: list[Segment]) -> list[list[float]]:
        """Return each segment's numbers, from whose sums `total` makes the corpus score."""
        return [[score, 1] for score in self.score(segments)]

    def total(self, sums: Any) -> float:
        return mean_of(sums)
