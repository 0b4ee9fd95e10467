"""Score translations, and flag what a reviewer should know of them."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from qe_rank.inference.signature import Signature
from qe_rank.metrics.base import Metric
from qe_rank.models.ensemble import Model
from qe_rank.text.checks.base import Checklist, flags_of
from qe_rank.text.estimating import estimate
from qe_rank.text.values import Assessment, Prediction, Segment


@dataclass
class Assessor:
    """What `score` runs. Whatever the model, a pair with a blank side scores 0.

    Args:
        estimator: Gives the scores.
        metrics: Those that compare with a reference, if the segments have references.
        checks: Find the faults that need no model, and lower the score for them.
        signature: Identifies all of that.
    """

    estimator: Model
    metrics: Sequence[Metric]
    checks: Checklist
    signature: Signature

    def __post_init__(self) -> None:
        self._metrics_lock = threading.Lock()

    def assess(self, segments: Sequence[Segment]) -> list[Assessment]:
        """Return each segment's score, errors and flags."""
        predictions = iter(estimate(self.estimator.read, [each for each in segments if not _is_blank(each)]))
        return [
            Assessment(segment.source, segment.translation, 0.0, ["empty"])
            if _is_blank(segment)
            else self._checked(segment, next(predictions))
            for segment in segments
        ]

    def statistics(self, metric: Metric, segments: list[Segment]) -> list[list[float]]:
        """Return `metric.statistics`, to one thread at a time, since a metric may talk to a child."""
        with self._metrics_lock:
            return metric.statistics(segments)

    def _checked(self, segment: Segment, prediction: Prediction) -> Assessment:
        findings = self.checks.find(segment)
        score = prediction.score and self.checks.lower(prediction.score, findings)
        flags = [*prediction.flags, *flags_of(findings)]
        further = [span for span in prediction.errors if not any(found.covers(span) for found in findings)]
        errors = [*findings, *further]
        return Assessment(segment.source, segment.translation, score, flags, errors=errors)


def _is_blank(segment: Segment) -> bool:
    return not (segment.source.strip() and segment.translation.strip())
