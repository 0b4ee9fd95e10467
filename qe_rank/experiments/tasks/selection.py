"""Selection: what a selector gains over the translator's first output, and what it costs."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from more_itertools import chunked

from qe_rank.data.corpus import ParallelCorpus, Split
from qe_rank.errors import UserError
from qe_rank.experiments.tasks.base import Results, read_splits
from qe_rank.metrics.base import Metric, Segment
from qe_rank.ranking.candidates import BLOCK
from qe_rank.ranking.choices import Choice, Judges, Strategy
from qe_rank.ranking.stages import Stages
from qe_rank.ranking.voting import Vote
from qe_rank.runtime.meter import Meter
from qe_rank.stats.tally import Tally

log = logging.getLogger(__name__)


class Selection:
    """Sets a strategy beside the first beam, the longest beam, and the best of its own candidates."""

    def __init__(
        self,
        corpus: ParallelCorpus,
        evaluate_on: Sequence[Split],
        stages: Stages,
        metrics: Sequence[Metric],
        strategy: Strategy,
    ) -> None:
        self.stages, self.metrics, self.strategy = stages, metrics, strategy
        self.fitted = strategy if isinstance(strategy, Vote) and strategy.fit else None
        self.data, self.evaluate_on = read_splits(corpus, ["dev"] if self.fitted else [], evaluate_on)
        if self.fitted and not len(self.data["dev"]):
            raise UserError("selector.fit needs a dev set.")

    def evaluate(self, judges: Judges) -> Results:
        results = Results()
        if self.fitted:
            records = self.data["dev"].to_list()
            choices = self.fitted.select([record["source"] for record in records], self.stages, judges)
            self.fitted.learn(choices, self._merits(records, choices, self.metrics))
            weights = ",".join(f"{voter}:{weight:.3g}" for voter, weight in self.fitted.weights.items())
            log.info(f"Fitted on dev: 'selector.weights={{{weights}}}'")
            results.add("weights", self.fitted.weights)  # type: ignore[arg-type]
        for split in self.evaluate_on:
            self._evaluate(split, judges, results)
        return results

    def _evaluate(self, split: Split, judges: Judges, results: Results) -> None:
        records, stages = self.data[split].to_list(), self.stages
        sources = [record["source"] for record in records]
        beams, plain_cost = self._timed(self._beams, sources)
        choices, cost = self._timed(lambda block: self.strategy.select(block, stages, judges), sources)
        merits = self._merits(records, choices, self.metrics[:1])
        outputs = {
            "baseline": [own[0] for own in beams],
            "longest": [max(own, key=len) for own in beams],
            "selected": [choice.translation for choice in choices],
            "oracle": [
                choice.candidates[np.argmax(own)].text for choice, own in zip(choices, merits, strict=True)
            ],
        }
        segments = {
            system: [
                Segment(r["source"], text, r["reference"]) for r, text in zip(records, texts, strict=True)
            ]
            for system, texts in outputs.items()
        }
        measures: dict[str, tuple[Tally, Callable[[list[Segment]], Any]]] = {
            **{metric.label: (Tally(metric.total), metric.statistics) for metric in self.metrics},
            "estimator": (
                Tally(),
                lambda own: [(s, 1) for s in judges.estimator.predict([row[:2] for row in own])],
            ),
            "length": (Tally(), lambda own: [(len(segment.translation), 1) for segment in own]),
        }
        for name, (tally, statistics) in measures.items():
            tally.add({system: statistics(own) for system, own in segments.items()})
            for system in outputs:
                gain = tally.gain(system, "baseline")
                found = {"score": tally.score(system).value, "gain": gain.value}
                results.add(
                    f"{split}/{system}/{name}", found | {"gain_low": gain.low, "gain_high": gain.high}
                )
        results.add(f"{split}/baseline", plain_cost)
        results.add(f"{split}/longest", plain_cost)
        changed = np.mean(
            [ours != first for ours, first in zip(outputs["selected"], outputs["baseline"], strict=True)]
        )
        results.add(f"{split}/selected", cost | {"changed": float(changed)})
        results.add(split, {"rows": len(records)})
        results.predictions += self._predictions(split, records, choices, segments)

    def _beams(self, sources: list[str]) -> list[list[str]]:
        found = self.stages.translate(sources, self.stages.translator.beams)
        return [found[source] for source in sources]

    def _timed(
        self, work: Callable[[list[str]], list], sources: list[str]
    ) -> tuple[list, dict[str, float | None]]:
        """The results, and their cost per source. What was cached costs what it did when it was made."""
        calls = self.stages.calls
        with Meter() as meter:
            found = [result for block in chunked(sources, BLOCK) for result in work(block)]
        seconds = meter.seconds and meter.seconds / len(sources)
        return found, {"calls": (self.stages.calls - calls) / len(sources), "seconds": seconds}

    def _merits(
        self, records: list[dict], choices: list[Choice], metrics: Sequence[Metric]
    ) -> list[list[float]]:
        """The sum of some metrics, for each candidate."""
        segments = [
            Segment(record["source"], own.text, record["reference"])
            for record, choice in zip(records, choices, strict=True)
            for own in choice.candidates
        ]
        sums = iter(np.sum([metric.score(segments) for metric in metrics], 0).tolist())
        return [[next(sums) for _ in choice.candidates] for choice in choices]

    def _predictions(
        self, split: Split, records: list[dict], choices: list[Choice], segments: Mapping[str, list[Segment]]
    ) -> list[dict[str, Any]]:
        metric = self.metrics[0]
        before, after = (metric.score(segments[system]) for system in ("baseline", "selected"))
        return [
            {"split": split, **record, **asdict(choice)}
            | {"baseline": first.translation, "metric": metric.label, "gain": new - old}
            for record, choice, first, old, new in zip(
                records, choices, segments["baseline"], before, after, strict=True
            )
        ]
