"""One translation's score, and what a reviewer should know of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from qe_rank.models.ensemble import Model
from qe_rank.models.tokens import Row
from qe_rank.text.checks import is_copy, numbers, plain_share

COPY_SCORE = 25.0  # the most that untranslated prose gets
PROSE = 1 / 3  # a lower `plain_share` is a title's or a citation's, which annotators often accept as it is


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
    """Whatever the model, a pair with a blank side scores 0, and copied prose scores low."""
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
        score = reading.score
        if score and flags["untranslated"] and plain_share(source) >= PROSE:
            score = min(score, COPY_SCORE)
        assessments.append(Assessment(source, translation, score, [flag for flag in flags if flags[flag]]))
    return assessments
