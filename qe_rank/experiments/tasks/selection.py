"""Selection: what a selector gains over the translator's first output, and what it costs."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
from more_itertools import chunked

from qe_rank.data.corpus import ParallelCorpus, Record, Split
from qe_rank.errors import UserError
from qe_rank.experiments.tasks.base import Results, read_splits
from qe_rank.metrics.base import Metric
from qe_rank.models.ensemble import Model
from qe_rank.models.roles import Role
from qe_rank.ranking.groups import BLOCK
from qe_rank.ranking.pool import Choice
from qe_rank.ranking.resources import Resources
from qe_rank.ranking.selector import Selector
from qe_rank.ranking.stages import Stages
from qe_rank.runtime.meter import Meter
from qe_rank.stats.tally import Tally
from qe_rank.text.values import Segment

log = logging.getLogger(__name__)


class Selection:
    """Sets a selector beside the first beam, the longest beam, and the best of its own candidates."""

    def __init__(
        self,
        corpus: ParallelCorpus,
        evaluate_on: Sequence[Split],
        *,
        stages: Stages,
        metrics: Sequence[Metric],
        selector: Selector,
    ) -> None:
        self.stages, self.metrics, self.selector = stages, metrics, selector
        self.data, self.evaluate_on = read_splits(corpus, ["dev"] if selector.fit else [], evaluate_on)
        if selector.fit and not len(self.data["dev"]):
            raise UserError("selector.fit needs a dev set.")

    def evaluate(self, models: Mapping[Role, Model], device: str) -> Results:
        """`models` must include an estimator, which scores every system's output."""
        results = Results()
        select = partial(self.selector.select, resources=Resources(models, stages=self.stages, device=device))
        if self.selector.fit:
            records = self.data["dev"].to_list()
            choices = select([record["source"] for record in records])
            self.selector.fit_weights(choices, _merits(records, choices, self.metrics))
            weights = ",".join(f"{voter}:{weight:.3g}" for voter, weight in self.selector.weights.items())
            log.info(f"Fitted on dev: 'selector.weights={{{weights}}}'")
            results.add("weights", self.selector.weights)
        for split in self.evaluate_on:
            self._evaluate(split, select, models["estimator"], results)
        return results

    def _evaluate(self, split: Split, select: Callable, estimator: Model, results: Results) -> None:
        records = self.data[split].to_list()
        sources = [record["source"] for record in records]
        beams, plain_cost = self._timed(self._beams, sources)
        choices, cost = self._timed(select, sources)
        merits = _merits(records, choices, self.metrics[:1])
        outputs = {
            "baseline": [texts[0] for texts in beams],
            "longest": [max(texts, key=len) for texts in beams],
            "selected": [choice.translation for choice in choices],
            "oracle": [
                choice.candidates[np.argmax(scores)].text
                for choice, scores in zip(choices, merits, strict=True)
            ],
        }
        systems = {system: list(map(_segment, records, texts)) for system, texts in outputs.items()}
        results.add(split, self._scores(systems, estimator))
        results.add(f"{split}/baseline", plain_cost)
        results.add(f"{split}/longest", plain_cost)
        changed = np.mean(
            [ours != first for ours, first in zip(outputs["selected"], outputs["baseline"], strict=True)]
        )
        results.add(f"{split}/selected", cost | {"changed": float(changed)})
        results.add(split, {"rows": len(records)})
        results.predictions += self._predictions(split, records, choices, systems)

    def _scores(self, systems: Mapping[str, list[Segment]], estimator: Model) -> dict[str, float]:
        """Return each system's corpus scores, and their gains over the baseline's."""
        measures: dict[str, tuple[Tally, Callable[[list[Segment]], Any]]] = {
            **{metric.label: (Tally(metric.total), metric.statistics) for metric in self.metrics},
            "estimator": (Tally(), lambda segments: [(score, 1) for score in estimator.predict(segments)]),
            "length": (Tally(), lambda segments: [(len(segment.translation), 1) for segment in segments]),
        }
        scores: dict[str, float] = {}
        for name, (tally, statistics) in measures.items():
            tally.add({system: statistics(segments) for system, segments in systems.items()})
            for system in systems:
                gain = tally.gain(system, "baseline")
                values = {
                    "score": tally.score(system).value,
                    "gain": gain.value,
                    "gain_low": gain.low,
                    "gain_high": gain.high,
                }
                scores |= {f"{system}/{name}/{key}": value for key, value in values.items()}
        return scores

    def _beams(self, sources: list[str]) -> list[list[str]]:
        beams = self.stages.translate(sources, self.stages.beams)
        return [beams[source] for source in sources]

    def _timed(self, work: Callable[[list[str]], list], sources: list[str]) -> tuple[list, dict[str, float]]:
        """Return the results, and their cost per source. What was cached costs what it once did."""
        calls = self.stages.calls
        with Meter() as meter:
            found = [result for block in chunked(sources, BLOCK) for result in work(block)]
        return found, {
            "calls": (self.stages.calls - calls) / len(sources),
            "seconds": meter.seconds / len(sources),
        }

    def _predictions(
        self, split: Split, records: list[Record], choices: list[Choice], systems: Mapping[str, list[Segment]]
    ) -> list[dict[str, Any]]:
        metric = self.metrics[0]
        gains = np.subtract(metric.score(systems["selected"]), metric.score(systems["baseline"])).tolist()
        return [
            {"split": split, **record, **asdict(choice)}
            | {"baseline": first.translation, "metric": metric.label, "gain": gain}
            for record, choice, first, gain in zip(records, choices, systems["baseline"], gains, strict=True)
        ]


def _segment(record: Record, translation: str) -> Segment:
    return Segment(record["source"], translation, record["reference"])


def _merits(records: list[Record], choices: list[Choice], metrics: Sequence[Metric]) -> list[list[float]]:
    """Return the sum of some metrics for each candidate."""
    segments = [
        _segment(record, candidate.text)
        for record, choice in zip(records, choices, strict=True)
        for candidate in choice.candidates
    ]
    sums = iter(np.sum([metric.score(segments) for metric in metrics], 0).tolist())
    return [[next(sums) for _ in choice.candidates] for choice in choices]
