"""One translation's score, and what a reviewer should know of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from qe_rank.checks import is_copy, numbers
from qe_rank.models.ensemble import Model
from qe_rank.models.tokens import Row

COPY_SCORE = 25.0  # the most that an untranslated copy gets; MLQE's annotators often gave one 90


@dataclass
class Assessment:
    """`score` runs from 0 to 100, and is None if the model cannot read the texts' script.

    The flags are `empty`, `unreadable`, `untranslated`, `numbers` and `pieces`. `metrics` need a reference.
    """

    source: str
    translation: str
    score: float | None
    flags: list[str]
    metrics: dict[str, float] = field(default_factory=dict)


def assess(model: Model, rows: Sequence[Row]) -> list[Assessment]:
    """Whatever the model, a pair with a blank side scores 0, and a copy scores low."""
    readings = iter(model.read([row for row in rows if row[0].strip() and row[1].strip()]))
    assessments = []
    for source, translation, *_ in rows:
        if not (source.strip() and translation.strip()):
            assessments.append(Assessment(source, translation, 0.0, ["empty"]))
            continue
        reading, given, kept = next(readings), numbers(source), numbers(translation)
        flags = {
            "unreadable": reading.score is None,
            "untranslated": is_copy(source, translation),
            "numbers": given and kept and given != kept,  # one side alone may have spelled them out
            "pieces": reading.pieces > 1,
        }
        score = min(reading.score, COPY_SCORE) if reading.score and flags["untranslated"] else reading.score
        assessments.append(Assessment(source, translation, score, [flag for flag in flags if flags[flag]]))
    return assessments
