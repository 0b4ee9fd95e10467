"""Score one system or several, block by block, and keep their totals."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain

from qe_rank.inference.assessor import Assessor
from qe_rank.stats.tally import Summary, Tally
from qe_rank.text.values import Assessment, Segment


class Comparison:
    """The totals of one job. The mean `score` covers the segments that the model can read in every system."""

    def __init__(self, assessor: Assessor) -> None:
        self.assessor = assessor
        self.tallies = {
            "score": Tally(),
            **{metric.label: Tally(metric.total) for metric in assessor.metrics},
        }
        self.flags: dict[str, Counter[str]] = {}

    def add(self, systems: Mapping[str, list[Segment]]) -> list[dict[str, Assessment]]:
        """Return each segment's assessment in each system. Systems that agree on one share the work."""
        assessments = iter(self.assessor.assess(list(chain(*systems.values()))))
        columns = {system: [next(assessments) for _ in segments] for system, segments in systems.items()}
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        readable = [row for row in rows if all(assessment.score is not None for assessment in row.values())]
        self.tallies["score"].add(
            {system: [(row[system].score, 1) for row in readable] for system in systems}
        )
        for system, column in columns.items():
            self.flags.setdefault(system, Counter()).update(
                chain(*(assessment.flags for assessment in column))
            )
        for metric in self.assessor.metrics:
            statistics = {system: self.assessor.statistics(metric, systems[system]) for system in systems}
            self.tallies[metric.label].add(statistics)
            for system, column in columns.items():
                for assessment, sums in zip(column, statistics[system], strict=True):
                    assessment.metrics[metric.label] = metric.total(sums)
        return rows

    def summaries(self) -> dict[str, Summary]:
        """Return each system's corpus scores so far, and its gains over the first system."""
        tallies = {measure: tally for measure, tally in self.tallies.items() if tally.count}
        summaries: dict[str, Summary] = {}
        for system, flags in self.flags.items():
            first = next(iter(self.flags))
            scores = {measure: tally.score(system) for measure, tally in tallies.items()}
            gains = {
                measure: tally.gain(system, first) for measure, tally in tallies.items() if system != first
            }
            summaries[system] = Summary(scores, gains, dict(flags))
        return summaries
