"""What people read after scoring: the systems' totals, and the segments to look at first."""

import heapq
from collections.abc import Mapping

from qe_rank.reporting.table import Cell, Number, Table
from qe_rank.stats.tally import Estimate, Summary
from qe_rank.text.values import Assessment


class Worst:
    """Keeps the `count` lowest-scored segments so far. Those with no score come first."""

    def __init__(self, count: int) -> None:
        self.count, self._seen = count, 0
        self._heap: list[tuple[float, int, int, str, Assessment]] = []

    def add(self, number: int, system: str, assessment: Assessment) -> None:
        self._seen += 1
        badness = 1 if assessment.score is None else -assessment.score
        heapq.heappush(self._heap, (badness, -self._seen, number, system, assessment))
        if len(self._heap) > self.count:
            heapq.heappop(self._heap)

    def segments(self) -> list[tuple[int, str, Assessment]]:
        """Return each one's number, system and assessment, the worst first."""
        return [entry[2:] for entry in sorted(self._heap, reverse=True)]

    def table(self) -> Table:
        rows: list[list[Cell]] = [
            [
                Number(number, "d"),
                system,
                None if assessment.score is None else Number(assessment.score, ".1f"),
                assessment.source,
                assessment.translation,
                ", ".join(assessment.flags),
                "; ".join(map(str, assessment.errors)),
            ]
            for number, system, assessment in self.segments()
        ]
        header = ["segment", "system", "score", "source", "translation", "flags", "errors"]
        return Table("worst", f"The lowest {len(rows):,} of {self._seen:,} scores.", header, rows)

    def listing(self, count: int) -> str:
        """Return them for a terminal, without the control characters that it would obey."""
        lines = []
        for number, system, assessment in self.segments()[:count]:
            score = "no score" if assessment.score is None else f"{assessment.score:.1f}"
            lines += [f"segment {number}, {system}: {', '.join([score, *assessment.flags])}"]
            lines += [f"    {assessment.source}", f"    {assessment.translation}"]
            lines += [f"    - {error}" for error in assessment.errors]
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def review_page(summary: Table, worst: Worst, signature: str) -> str:
    from qe_rank.reporting.pages import render  # jinja2 is slow to import, and most jobs do without it

    return render("review.html", title="Review", tables=[summary, worst.table()], signature=signature)


def summary_table(summaries: Mapping[str, Summary], count: int) -> Table:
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
