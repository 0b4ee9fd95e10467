"""What a check must offer, and how several are run together."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field

from qe_rank.text.normalising import Excerpt
from qe_rank.text.values import PASS_LINE, Segment, Severity, Side, Span

Ceiling = Annotated[float, Field(ge=0, lt=PASS_LINE)]


@dataclass
class Check(ABC):
    """Finds one kind of fault. `flag` names it.

    Args:
        ceiling: The most that a segment which fails can score. Its score is scaled from 0-100 to 0-`ceiling`.
    """

    flag: ClassVar[str]
    severity: ClassVar[Severity] = "major"

    ceiling: Ceiling = 60

    @abstractmethod
    def find(self, segment: Segment) -> Iterable[Span]:
        """Return where the faults are. Neither of the segment's texts is blank."""

    def span(self, segment: Segment, side: Side, start: int = 0, end: int | None = None) -> Span:
        """Return a fault in some characters of one side, or in all of it."""
        text = getattr(segment, side)
        end = len(text) if end is None else end
        return Span(side, start, end, text[start:end], self.severity, self.flag)

    def span_in(self, excerpt: Excerpt, side: Side, start: int, end: int) -> Span:
        """Return a fault in some characters of an excerpt, located in the text as it was given."""
        start, end = excerpt.locate(start, end)
        return Span(side, start, end, excerpt.original[start:end], self.severity, self.flag)


@dataclass(frozen=True)
class Checklist:
    """The checks that a job runs."""

    checks: Sequence[Check] = ()

    def find(self, segment: Segment) -> list[Span]:
        """Return every check's findings."""
        return [span for check in self.checks for span in dict.fromkeys(check.find(segment))]

    def lower(self, score: float, findings: Sequence[Span]) -> float:
        """Return a score scaled down by each check that failed, which keeps the order among failures."""
        failed = flags_of(findings)
        for check in self.checks:
            if check.flag in failed:
                score *= check.ceiling / 100
        return score


def flags_of(findings: Sequence[Span]) -> list[str]:
    """Return the flags of the checks that made some findings."""
    return list(dict.fromkeys(span.kind for span in findings))
