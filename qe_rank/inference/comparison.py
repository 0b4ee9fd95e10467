"""Score one system or several, block by block, and keep their totals."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from qe_rank.inference.assessment import Assessment, assess
from qe_rank.metrics.base import Metric, Segment
from qe_rank.models.ensemble import Model
from qe_rank.models.tokens import Row
from qe_rank.stats.tally import Estimate, Tally


@dataclass(frozen=True)
class Summary:
    """One system's corpus scores, by measure: `score`, then any metrics. `gains` are over the first."""

    scores: dict[str, Estimate]
    gains: dict[str, Estimate]
    flags: dict[str, int]


class Comparison:
    """The mean `score` covers the segments that the model can read in every system."""

    def __init__(self, model: Model, metrics: Sequence[Metric]) -> None:
        self.model, self.metrics = model, metrics
        self.tallies = {"score": Tally(), **{metric.label: Tally(metric.total) for metric in metrics}}
        self.flags: dict[str, Counter[str]] = {}

    def add(self, systems: Mapping[str, Sequence[Row]], references: Sequence[str]) -> list[list[Assessment]]:
        """For each segment, each system's assessment. Systems that agree on one share the work."""
        found = iter(assess(self.model, [row for rows in systems.values() for row in rows]))
        assessed = {name: [next(found) for _ in rows] for name, rows in systems.items()}
        segments = [list(own) for own in zip(*assessed.values(), strict=True)]
        readable = [all(own.score is not None for own in segment) for segment in segments]
        self.tallies["score"].add(
            {
                name: [(own.score, 1) for own, counts in zip(column, readable, strict=True) if counts]
                for name, column in assessed.items()
            }
        )
        for name, column in assessed.items():
            self.flags.setdefault(name, Counter()).update(flag for own in column for flag in own.flags)
        for metric in self.metrics:
            statistics = {name: _measure(metric, column, references) for name, column in assessed.items()}
            self.tallies[metric.label].add(statistics)
        return segments

    def summaries(self) -> dict[str, Summary]:
        tallies = {measure: tally for measure, tally in self.tallies.items() if tally.count}
        first = next(iter(self.flags), None)
        return {
            name: Summary(
                {measure: tally.score(name) for measure, tally in tallies.items()},
                {
                    measure: tally.gain(name, first)
                    for measure, tally in tallies.items()
                    if first and name != first
                },
                dict(flags),
            )
            for name, flags in self.flags.items()
        }


def _measure(metric: Metric, column: list[Assessment], references: Sequence[str]) -> list[list[float]]:
    """Give each assessment its metric, and return the statistics for the corpus score."""
    pairs = zip(column, references, strict=True)
    statistics = metric.statistics([Segment(own.source, own.translation, text) for own, text in pairs])
    for own, sums in zip(column, statistics, strict=True):
        own.metrics[metric.label] = metric.total(sums)
    return statistics
