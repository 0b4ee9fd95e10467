"""What a metric must offer."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple


class Segment(NamedTuple):
    source: str
    translation: str
    reference: str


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
        """One score per segment."""
