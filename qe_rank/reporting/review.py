"""What people read after scoring: the systems' totals, and the segments to look at first."""

import heapq
from collections.abc import Mapping

from qe_rank.inference.assessment import Assessment
from qe_rank.inference.comparison import Summary
from qe_rank.reporting.table import Cell, Number, Table
from qe_rank.stats.tally import Estimate


class Worst:
    """The `count` lowest-scored segments so far. Those with no score come first."""

    def __init__(self, count: int) -> None:
        self.count, self._seen = count, 0
        self._heap: list[tuple[float, int, int, str, Assessment]] = []

    def add(self, number: int, system: str, own: Assessment) -> None:
        self._seen += 1
        heapq.heappush(self._heap, (1 if own.score is None else -own.score, -self._seen, number, system, own))
        if len(self._heap) > self.count:
            heapq.heappop(self._heap)

    def segments(self) -> list[tuple[int, str, Assessment]]:
        return [entry[2:] for entry in sorted(self._heap, reverse=True)]

    def table(self) -> Table:
        rows: list[list[Cell]] = [
            [
                Number(number, "d"),
                system,
                None if own.score is None else Number(own.score, ".1f"),
                own.source,
                own.translation,
                ", ".join(own.flags),
            ]
            for number, system, own in self.segments()
        ]
        caption = f"The lowest {len(rows):,} of {self._seen:,} scores."
        return Table("worst", caption, ["segment", "system", "score", "source", "translation", "flags"], rows)

    def listing(self, count: int) -> str:
        """For a terminal, which would obey any control characters in the texts."""
        lines = []
        for number, system, own in self.segments()[:count]:
            score = "no score" if own.score is None else f"{own.score:.1f}"
            lines += [f"segment {number}, {system}: {', '.join([score, *own.flags])}"]
            lines += [f"    {own.source}", f"    {own.translation}"]
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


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
