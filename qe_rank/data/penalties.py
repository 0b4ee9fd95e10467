"""From raters' MQM errors to one labelled row, with the weights of Freitag et al. (2021)."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean
from typing import NamedTuple

from qe_rank.data.corpus import Record
from qe_rank.data.spans import merge_spans
from qe_rank.errors import UserError
from qe_rank.text.values import Severity, Side

PENALTIES: dict[Severity, float] = {"minor": 1, "major": 5, "critical": 10}
MINOR_PUNCTUATION = 0.1
WORST_PENALTY = 25  # of a non-translation, and the most that one rater's errors add up to
HALVING_PENALTY = 6


class Error(NamedTuple):
    """One rater's mark. Its range is empty where its place is not known, as with many omissions."""

    side: Side
    start: int
    end: int
    severity: Severity
    penalty: float


class Rated(NamedTuple):
    """A translation, and the errors that each rater found in it."""

    source: str
    translation: str
    ratings: dict[str, list[Error]]


def label_of(penalty: float) -> float:
    """100 with no error, halved by every 6 points: three minor errors reach 70, and one major does not."""
    return 100 * 0.5 ** (penalty / HALVING_PENALTY)


def weigh(category: str, severity: str, where: str) -> tuple[Severity, float] | None:
    """An error's severity and penalty, or None if it does not count against the translation."""
    category, severity = category.lower(), severity.strip().lower()
    if severity in ("no-error", "neutral", "hotw-test") or category.startswith("source"):
        return None
    if category.startswith("non-translation"):
        return "critical", WORST_PENALTY
    for name, penalty in PENALTIES.items():
        if name == severity:
            return name, MINOR_PUNCTUATION if name == "minor" and "punctuation" in category else penalty
    raise UserError(f"{where}: the severity {severity!r} is not minor, major, critical, neutral or no-error.")


def rated_rows(rated: Sequence[Rated], *, even_out: bool) -> list[Record]:
    """Return a row for each rated translation.

    With `even_out`, `z` is the label less its raters' leniency: how far their mean is above that of all.
    Some raters find twenty times as many errors as others, in translations of the same sources.
    """
    rows = [_row(source, translation, ratings.values()) for source, translation, ratings in rated]
    if not (even_out and rows):
        return rows
    labels = defaultdict(list)
    for row, (_, _, ratings) in zip(rows, rated, strict=True):
        for rater in ratings:
            labels[rater].append(row["label"])
    mean = fmean(row["label"] for row in rows)
    leniency = {rater: fmean(given) - mean for rater, given in labels.items()}
    return [
        row | {"z": row["label"] - fmean(leniency[rater] for rater in ratings)}
        for row, (_, _, ratings) in zip(rows, rated, strict=True)
    ]


def _row(source: str, translation: str, ratings: Collection[list[Error]]) -> Record:
    """Merge the errors that each rater found: the mean of their penalties, and all of their spans."""
    penalty = fmean(min(WORST_PENALTY, sum(error.penalty for error in errors)) for errors in ratings)
    errors = [error for rating in ratings for error in rating]
    texts: dict[Side, str] = {"source": source, "translation": translation}
    spans = [
        span
        for side, text in texts.items()
        if (marks := [(error.start, error.end, error.severity) for error in errors if error.side == side])
        for span in merge_spans(side, text, marks)
    ]
    alarmed = fmean(any(error.severity != "minor" for error in rating) for rating in ratings)
    return {
        "source": source,
        "translation": translation,
        "label": label_of(penalty),
        "penalty": penalty,
        "spans": spans,
        "source_marked": all(error.start < error.end for error in errors if error.side == "source"),
        "harmful": None if 0 < alarmed <= 0.5 else alarmed > 0.5,
    }
