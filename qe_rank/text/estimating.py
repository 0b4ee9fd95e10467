"""Put users' text before an estimator, and its answer back in the terms of that text."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from qe_rank.text.copies import judge_copy
from qe_rank.text.neutralising import neutralise
from qe_rank.text.values import Prediction, Segment

UNCHANGED_SCORE = 100.0


def estimate(
    read: Callable[[Sequence[Segment]], list[Prediction]], segments: Sequence[Segment]
) -> list[Prediction]:
    """Return what a model's `read` says of each segment, once markup and accelerators are out of the way.

    It is not asked about text that rightly stays the same, such as a name, nor about a side that is all tags.
    """
    plain = [_plain(segment) for segment in segments]
    settled = [_settled(*pair) for pair in zip(segments, plain, strict=True)]
    predictions = iter(read([each for each, answer in zip(plain, settled, strict=True) if not answer]))
    return [
        answer or _as_given(next(predictions), segment)
        for segment, answer in zip(segments, settled, strict=True)
    ]


def _plain(segment: Segment) -> Segment:
    source, translation = neutralise(segment.source).text, neutralise(segment.translation).text
    return replace(segment, source=source, translation=translation, source_codes=(), translation_codes=())


def _settled(segment: Segment, plain: Segment) -> Prediction | None:
    has_text = bool(plain.source.strip()), bool(plain.translation.strip())
    if has_text[0] != has_text[1]:
        return Prediction(0.0)
    return Prediction(UNCHANGED_SCORE) if judge_copy(segment) == "right" else None


def _as_given(prediction: Prediction, segment: Segment) -> Prediction:
    errors = [neutralise(getattr(segment, error.side)).relocate(error) for error in prediction.errors]
    return replace(prediction, errors=errors)
