"""The values that pass between steps: what is judged, what people said of it, and what a model says."""

from dataclasses import dataclass, field
from typing import Literal, get_args

Side = Literal["source", "translation"]
Severity = Literal["minor", "major", "critical"]

SEVERITIES: tuple[Severity, ...] = get_args(Severity)  # from the mildest up
PASS_LINE = 70  # a score under this means that a person should look at the segment


@dataclass(frozen=True, slots=True)
class InlineCode:
    """A tag or placeholder that an XLIFF or TMX file keeps beside a segment's text.

    Args:
        name: Equal for the same code in the source and in the translation.
        position: How many characters of the text come before it.
    """

    name: str
    position: int


@dataclass(frozen=True, slots=True)
class Segment:
    """A source with the texts that are judged beside it. Those that a step does not read may stay blank.

    Args:
        source: The text to be translated.
        translation: A translation of it.
        reference: A person's translation, which metrics compare the translation with.
        paraphrase: The wording that the translator was given in place of the source, which rankers read.
        log_probabilities: The translator's own log-probability for each token of the translation.
        source_language: A code such as `en`, where it is known.
        target_language: The language that the translation should be in, where it is known.
        source_codes: The source's inline codes, which are not in its text.
        translation_codes: The translation's inline codes.
    """

    source: str
    translation: str = ""
    reference: str = ""
    paraphrase: str = ""
    log_probabilities: tuple[float, ...] | None = None
    source_language: str | None = None
    target_language: str | None = None
    source_codes: tuple[InlineCode, ...] = ()
    translation_codes: tuple[InlineCode, ...] = ()


@dataclass(frozen=True, slots=True)
class Span:
    """An error in `text`, which is characters `start` to `end` of one side. `end` is exclusive.

    A span in the source marks what the translation leaves out. `kind` is the flag of the check that found
    the error, or `meaning` if the model found it.
    """

    side: Side
    start: int
    end: int
    text: str
    severity: Severity
    kind: str = "meaning"

    def covers(self, other: "Span") -> bool:
        """Whether `other` lies wholly within this span."""
        return self.side == other.side and self.start <= other.start and other.end <= self.end

    def __str__(self) -> str:
        where = "in the source" if self.side == "source" else "in the translation"
        return f'{self.severity} {where}: "{self.text}"'


@dataclass(frozen=True, slots=True)
class Label:
    """What a scorer should learn to say of a segment.

    Args:
        score: From 0 to 100.
        group: Correlation is measured among the labels of one group: a language pair, or a source.
        spans: The errors. None means that nobody marked any, and an empty tuple that there are none.
        source_marked: False if there may be omissions that `spans` lacks.
        weight: How much the segment counts in the loss.
    """

    score: float
    group: int
    spans: tuple[Span, ...] | None = None
    source_marked: bool = True
    weight: float = 1


@dataclass(slots=True)
class Prediction:
    """What a model says of a segment.

    Args:
        score: From 0 to 100 for an estimator. None if the model cannot read the segment's script.
        errors: Where the errors are, in characters of the texts as they were given.
        flags: `unreadable` if there is no score, and `pieces` if the segment was too long to read at once.
    """

    score: float | None
    errors: list[Span] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


@dataclass
class Assessment:
    """What `score` says of one translation.

    Args:
        source: As it was given.
        translation: As it was given.
        score: From 0 to 100. None if the model cannot read the texts' script.
        flags: What a reviewer should know: `empty`, `unreadable`, `pieces`, or a failed check's.
        metrics: Scores against the reference, by name, if there is a reference.
        errors: Where the errors are.
    """

    source: str
    translation: str
    score: float | None
    flags: list[str]
    metrics: dict[str, float] = field(default_factory=dict)
    errors: list[Span] = field(default_factory=list)
