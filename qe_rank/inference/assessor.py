"""Score translations, and flag what a reviewer should know of them."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from qe_rank.inference.signature import Signature
from qe_rank.metrics.base import Metric
from qe_rank.models.ensemble import Model
from qe_rank.text.checks import is_copy, numbers, plain_share
from qe_rank.text.values import Assessment, Prediction, Segment

COPY_SCORE = 25.0  # the most that untranslated prose gets
PROSE = 1 / 3  # a lower `plain_share` is a title's or a citation's, which annotators often accept as it is


@dataclass
class Assessor:
    """What `score` runs. Whatever the model, a pair with a blank side scores 0, and copied prose scores low.

    Args:
        estimator: Gives the scores.
        metrics: Those that compare with a reference, if the segments have references.
        signature: Identifies all of that.
    """

    estimator: Model
    metrics: Sequence[Metric]
    signature: Signature

    def __post_init__(self) -> None:
        self._metrics_lock = threading.Lock()

    def assess(self, segments: Sequence[Segment]) -> list[Assessment]:
        """Return each segment's score, errors and flags."""
        predictions = iter(self.estimator.read([segment for segment in segments if not _is_blank(segment)]))
        return [
            Assessment(segment.source, segment.translation, 0.0, ["empty"])
            if _is_blank(segment)
            else _checked(segment, next(predictions))
            for segment in segments
        ]

    def statistics(self, metric: Metric, segments: list[Segment]) -> list[list[float]]:
        """Return `metric.statistics`, to one thread at a time, since a metric may talk to a child."""
        with self._metrics_lock:
            return metric.statistics(segments)


def _is_blank(segment: Segment) -> bool:
    return not (segment.source.strip() and segment.translation.strip())


def _checked(segment: Segment, prediction: Prediction) -> Assessment:
    score, flags = prediction.score, list(prediction.flags)
    if is_copy(segment.source, segment.translation):
        flags.append("untranslated")
        if score and plain_share(segment.source) >= PROSE:
            score = min(score, COPY_SCORE)
    given, kept = numbers(segment.source), numbers(segment.translation)
    if given and kept and given != kept:  # one side alone may have spelled them out
        flags.append("numbers")
    return Assessment(segment.source, segment.translation, score, flags, errors=prediction.errors)
