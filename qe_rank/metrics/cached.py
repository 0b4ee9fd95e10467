"""Any metric, with its scores kept in the cache."""

from typing import Any

import pyarrow as pa

from qe_rank.metrics.base import Metric
from qe_rank.runtime.cached import cached_map
from qe_rank.storage.cache import Cache
from qe_rank.text.values import Segment


class CachedMetric(Metric):
    def __init__(self, metric: Metric) -> None:
        self.metric, self.label = metric, metric.label
        self.cache = Cache("metric", metric.settings, pa.float64())

    @property
    def settings(self) -> dict[str, Any]:
        return self.cache.settings

    def score(self, segments: list[Segment]) -> list[float]:
        values = cached_map(
            self.metric.score,
            segments,
            self.cache,
            chunk_size=self.metric.chunk_size,
            key=lambda segment: (segment.source, segment.translation, segment.reference),
        )
        return [value.as_py() for value in values]

    def statistics(self, segments: list[Segment]) -> list[list[float]]:
        """Only a metric whose corpus score is the mean of its sentence scores can use the cache for this."""
        is_mean = type(self.metric).statistics is Metric.statistics
        return super().statistics(segments) if is_mean else self.metric.statistics(segments)

    def total(self, sums: Any) -> float:
        return self.metric.total(sums)
