"""Ranking: improve a translator by choosing among paraphrases of its input, and among its outputs."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from datasets import Dataset

from qe_rank.batching import chunks
from qe_rank.data.corpus import ParallelCorpus, Split
from qe_rank.evaluation.significance import paired_bootstrap
from qe_rank.metrics.base import Metric, Segment
from qe_rank.models.ensemble import Model
from qe_rank.models.scorer import Role
from qe_rank.ranking.candidates import BLOCK, CachedMetric, Candidates
from qe_rank.ranking.selectors import Selector, all_picks
from qe_rank.ranking.stages import Group
from qe_rank.ranking.systems import choose, ranker_row, score_paraphrases
from qe_rank.storage import cache_root, require_space
from qe_rank.tasks.base import Results, Task
from qe_rank.training.examples import Example, Examples

log = logging.getLogger(__name__)

BYTES_PER_TRANSLATION = 400  # its text and score in the cache, and again in the groups' file
USUAL_CANDIDATES = 9


class Ranking(Task):
    """Rankers learn from greedy translations, as in the paper, and are judged on beams as well.

    The candidates' own metric gives the labels and the oracles. `second_metric` checks the same choices.
    """

    def __init__(
        self,
        corpus: ParallelCorpus,
        evaluate_on: Sequence[Split],
        training: bool,
        candidates: Candidates,
        second_metric: Metric | None,
        selector: Selector,
        seed: int,
    ) -> None:
        super().__init__(corpus, evaluate_on, training)
        self.candidates, self.selector, self.seed = candidates, selector, seed
        self.metrics = [candidates.metric, *([CachedMetric(second_metric)] if second_metric else [])]
        beams = candidates.translator.beams
        self.decodings = {"greedy": 1} | ({"beam": beams} if beams > 1 else {})
        self._groups: dict[tuple[Split, int], Dataset] = {}

    def inputs(self) -> dict[str, Any]:
        return super().inputs() | {
            "paraphraser": self.candidates.paraphraser.settings,
            "translator": self.candidates.translator.settings,
            "metrics": [metric.metric.settings for metric in self.metrics],
        }

    def needs(self) -> list[tuple[Split, int]]:
        """Each split that this task reads, with each number of beams that it decodes there."""
        greedy = [(split, 1) for split in self.data if len(self.data[split])]
        beams = [(split, self.decodings["beam"]) for split in self.evaluate_on if "beam" in self.decodings]
        return greedy + beams

    def check_space(self) -> None:
        translations = USUAL_CANDIDATES * sum(len(self.data[split]) * beams for split, beams in self.needs())
        cached = sum(
            self.candidates.stages.translation_cache(beams).size() for beams in self.decodings.values()
        )
        require_space(cache_root(), BYTES_PER_TRANSLATION * translations - cached, "The candidates")

    def prepare(self) -> None:
        for split, beams in self.needs():
            self.groups(split, beams)

    def groups(self, split: Split, beams: int) -> Dataset:
        if (split, beams) not in self._groups:
            self._groups[split, beams] = self.candidates.groups(self.data[split], beams, split)
        return self._groups[split, beams]

    def examples(self, role: Role, split: Split) -> Examples:
        return Examples(self.groups(split, 1), partial(unpack_group, role))

    def evaluate(self, scorers: Mapping[Role, Model]) -> Results:
        results = Results()
        for split in self.evaluate_on:
            decoded = {name: self.groups(split, beams) for name, beams in self.decodings.items()}
            records = []
            for block in chunks(range(len(self.data[split])), BLOCK):
                groups = {name: own.select(block).to_list() for name, own in decoded.items()}
                records += [{"split": split, **record} for record in self._predict(scorers, groups)]
            results.predictions += records
            results.add(split, self._coverage(scorers, split))
            for metric in self.metrics:
                results.add(f"{split}/{metric.label}", _measure(records, metric.label))
        return results

    def _predict(
        self, scorers: Mapping[Role, Model], decoded: dict[str, list[Group]]
    ) -> list[dict[str, Any]]:
        """For each source, its greedy candidates and what every system chose."""
        input_ranker, output_ranker = scorers.get("input_ranker"), scorers.get("output_ranker")
        input_scores = score_paraphrases(input_ranker, decoded["greedy"]) if input_ranker else None
        records: list[dict[str, Any]] = [
            {
                **group,
                "translations": [texts[0] for texts in group["translations"]],
                "scores": [scores[0] for scores in group["scores"]],
                "metric": self.candidates.metric.label,
                "input_scores": input_scores[index] if input_scores else None,
                "choices": {},
            }
            for index, group in enumerate(decoded["greedy"])
        ]
        for decoding, groups in decoded.items():
            systems = choose(decoding, groups, input_scores, output_ranker, self.selector, self.seed)
            for system, picks in systems.items():
                for record, group, (index, beam) in zip(records, groups, picks, strict=True):
                    text = group["translations"][index][beam]
                    record["choices"][system] = {"paraphrase": index, "beam": beam, "translation": text}

        chosen = [(record, choice) for record in records for choice in record["choices"].values()]
        segments = [Segment(r["source"], choice["translation"], r["reference"]) for r, choice in chosen]
        for metric in self.metrics:
            for (_, choice), score in zip(chosen, metric.score(segments), strict=True):
                choice[metric.label] = score
        return records

    def _coverage(self, scorers: Mapping[Role, Model], split: Split) -> dict[str, float | None]:
        """What the translator and the rankers cannot read or write."""
        data, translator = self.data[split], self.candidates.translator
        unwritable = translator.unknown_share(data["reference"][:])
        if unwritable:
            log.info("The translator cannot spell %.1f%% of the %s references.", 100 * unwritable, split)
        coverage = {
            "rows": len(data),
            "translator/unreadable_share": translator.unknown_share(data["source"][:]),
            "translator/unwritable_share": unwritable,
        }
        for role, scorer in scorers.items():
            examples = Examples(self.groups(split, translator.beams), partial(unpack_group, role))
            survey = scorer.survey(examples.numbered_rows(), f"the {split} candidates")
            coverage |= {f"{role}/cut_rows": len(survey.cut), f"{role}/unknown_share": survey.unknown_share}
        return coverage


def unpack_group(role: Role, group: Group) -> list[Example]:
    return [
        Example(ranker_row(role, group, (index, beam)), group["scores"][index][beam], group["row"])
        for index, beam in all_picks(group)
    ]


def _measure(records: list[dict[str, Any]], metric: str) -> dict[str, float | None]:
    """Each system's mean score, and how it differs from its decoding's baseline."""
    systems = {
        name: np.array([r["choices"][name][metric] for r in records]) for name in records[0]["choices"]
    }
    measures: dict[str, float | None] = {}
    for name, scores in systems.items():
        measures[f"{name}/score"] = float(scores.mean())
        if name != (baseline := name.partition("_")[0]):
            gains = scores - systems[baseline]
            shares = {"improved": float((gains > 0).mean()), "worse": float((gains < 0).mean())}
            measures |= {f"{name}/{key}": value for key, value in (shares | paired_bootstrap(gains)).items()}
    return measures
