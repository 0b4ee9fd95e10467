"""What people read after scoring: the systems' totals, and the segments to look at first."""

import heapq
from collections.abc import Mapping
from typing import NamedTuple

from qe_rank.reporting.table import Cell, Number, Table
from qe_rank.stats.tally import Estimate, Summary
from qe_rank.text.values import Assessment, Segment


class Scored(NamedTuple):
    """One system's translation of a segment, with its assessment.

    Args:
        number: The segment's, from 1.
        system: The system's name.
        assessment: Its score and findings.
        segment: What was judged, with any inline codes.
        identifier: What the user's file calls the segment, if anything.
    """

    number: int
    system: str
    assessment: Assessment
    segment: Segment
    identifier: str


class Worst:
    """Keeps the `count` lowest-scored segments so far. Those with no score come first."""

    def __init__(self, count: int) -> None:
        self.count, self.seen = count, 0
        self._heap: list[tuple[float, int, Scored]] = []

    def add(
        self, number: int, system: str, assessment: Assessment, *, segment: Segment, identifier: str
    ) -> None:
        """Keep a segment if it is among the lowest."""
        self.seen += 1
        badness = 1 if assessment.score is None else -assessment.score
        heapq.heappush(
            self._heap, (badness, -self.seen, Scored(number, system, assessment, segment, identifier))
        )
        if len(self._heap) > self.count:
            heapq.heappop(self._heap)

    def segments(self) -> list[Scored]:
        """Return them, the worst first."""
        return [scored for _, _, scored in sorted(self._heap, reverse=True)]

    def listing(self, count: int) -> str:
        """Return them for a terminal, without the control characters that it would obey."""
        lines = []
        for number, system, assessment, *_ in self.segments()[:count]:
            score = "no score" if assessment.score is None else f"{assessment.score:.1f}"
            lines += [f"segment {number}, {system}: {', '.join([score, *assessment.flags])}"]
            lines += [f"    {assessment.source}", f"    {assessment.translation}"]
            lines += [f"    - {error}" for error in assessment.errors]
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def summary_table(summaries: Mapping[str, Summary], count: int) -> Table:
    """Return each system's corpus scores, with its gains over the first and its flags."""
    rows: list[list[Cell]] = []
    for name, summary in summaries.items():
        for measure, score in summary.scores.items():
            row: list[Cell] = [name, measure, Number(score.value, ".2f"), _interval(score, ".2f")]
            if gain := summary.gains.get(measure):
                row += [Number(gain.value, "+.2f"), _interval(gain, "+.2f"), Number(gain.p or 0, ".2g")]
            rows.append(row)
    header = ["system", "measure", "value", "95% interval"]
    sentences = [f"{count:,} segment{'s' * (count != 1)}."]
    if len(summaries) > 1:
        header += ["gain", "its interval", "p"]
        sentences.append("Gains are over the first system, with a two-sided paired bootstrap test.")
    for name, summary in summaries.items():
        if summary.flags:
            sentences.append(
                f"Flags in {name}: {', '.join(f'{n} {flag}' for flag, n in summary.flags.items())}."
            )
    return Table(
        "summary", " ".join(sentences), header, [row + [None] * (len(header) - len(row)) for row in rows]
    )


def _interval(estimate: Estimate, style: str) -> str:
    return f"{estimate.low:{style}} to {estimate.high:{style}}"
