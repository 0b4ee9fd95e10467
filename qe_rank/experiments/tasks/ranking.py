"""Ranking: improve a translator by choosing among paraphrases of its input, and among its outputs."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from datasets import Dataset
from more_itertools import chunked

from qe_rank.data.corpus import Corpus, Split
from qe_rank.experiments.tasks.base import Results, Task
from qe_rank.models.ensemble import Model
from qe_rank.models.scorer import Role
from qe_rank.ranking.candidates import BLOCK
from qe_rank.ranking.selectors import Selector, all_picks
from qe_rank.ranking.stages import Group
from qe_rank.ranking.systems import choose, ranker_row, score_paraphrases
from qe_rank.stats.significance import paired_bootstrap
from qe_rank.training.examples import Example, Examples


class Ranking(Task):
    """Rankers learn from the groups of the first of the `decodings`, and are judged on all of them.

    The first of the `measures` is that of the groups' own scores, and so gives the labels and the oracles.
    """

    decodings: Sequence[str]
    measures: Sequence[str]

    def __init__(
        self, corpus: Corpus, evaluate_on: Sequence[Split], training: bool, selector: Selector, seed: int
    ) -> None:
        super().__init__(corpus, evaluate_on, training)
        self.selector, self.seed = selector, seed

    @abstractmethod
    def groups(self, split: Split, decoding: str) -> Dataset:
        """Each source's `Group`."""

    def check(self, records: list[dict[str, Any]]) -> None:
        """Give each choice in some predictions the other `measures`."""

    def examples(self, role: Role, split: Split) -> Examples:
        return Examples(self.groups(split, self.decodings[0]), partial(unpack_group, role))

    def evaluate(self, scorers: Mapping[Role, Model]) -> Results:
        results = Results()
        for split in self.evaluate_on:
            decoded = {name: self.groups(split, name) for name in self.decodings}
            records = []
            for block in chunked(range(len(self.data[split])), BLOCK):
                groups = {name: own.select(block).to_list() for name, own in decoded.items()}
                records += [{"split": split, **record} for record in self._predict(scorers, groups)]
            results.predictions += records
            results.add(split, self.coverage(scorers, split))
            for measure in self.measures:
                results.add(f"{split}/{measure}", _measure(records, measure))
        return results

    def coverage(self, scorers: Mapping[Role, Model], split: Split) -> dict[str, float | None]:
        """What the rankers cannot read."""
        coverage: dict[str, float | None] = {"rows": len(self.data[split])}
        for role, scorer in scorers.items():
            examples = Examples(self.groups(split, self.decodings[-1]), partial(unpack_group, role))
            survey = scorer.survey(examples.numbered_rows(), f"the {split} candidates")
            coverage |= {f"{role}/cut_rows": len(survey.cut), f"{role}/unknown_share": survey.unknown_share}
        return coverage

    def _predict(
        self, scorers: Mapping[Role, Model], decoded: dict[str, list[Group]]
    ) -> list[dict[str, Any]]:
        """For each source, its candidates in the first decoding and what every system chose."""
        input_ranker, output_ranker = scorers.get("input_ranker"), scorers.get("output_ranker")
        plain = decoded[self.decodings[0]]
        input_scores = score_paraphrases(input_ranker, plain) if input_ranker else None
        records: list[dict[str, Any]] = [
            {
                **group,
                "translations": [texts[0] for texts in group["translations"]],
                "scores": [scores[0] for scores in group["scores"]],
                "metric": self.measures[0],
                "input_scores": input_scores[index] if input_scores else None,
                "choices": {},
            }
            for index, group in enumerate(plain)
        ]
        for decoding, groups in decoded.items():
            systems = choose(decoding, groups, input_scores, output_ranker, self.selector, self.seed)
            for system, picks in systems.items():
                for record, group, (index, beam) in zip(records, groups, picks, strict=True):
                    record["choices"][system] = {
                        "paraphrase": index,
                        "beam": beam,
                        "translation": group["translations"][index][beam],
                        self.measures[0]: group["scores"][index][beam],
                    }
        self.check(records)
        return records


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
