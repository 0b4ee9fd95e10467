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
from qe_rank.models.roles import Role
from qe_rank.ranking.groups import BLOCK, Group, all_picks
from qe_rank.ranking.paper_table import PaperTable
from qe_rank.ranking.selector import Selector
from qe_rank.ranking.stages import Stages
from qe_rank.stats.tally import mean_gain
from qe_rank.text.values import Label, Segment
from qe_rank.training.examples import Example, Examples

# What a system must beat besides the plain translator: a fixed rule, or the output ranker alone.
RIVALS = {"greedy_input": "greedy_input_first", "beam_input": "beam_input_first", "beam_both": "beam_output"}


class Ranking(Task):
    """Rankers learn from the groups of the first of the `decodings`, and are judged on all of them.

    The first of the `measures` is that of the groups' scores, and so gives the labels and the oracles.
    """

    decodings: Sequence[str]
    measures: Sequence[str]
    stages: Stages | None = None  # what made the groups, if they were not given

    def __init__(
        self, corpus: Corpus, evaluate_on: Sequence[Split], *, training: bool, selector: Selector, seed: int
    ) -> None:
        super().__init__(corpus, evaluate_on, training=training)
        self.selector, self.seed = selector, seed

    @abstractmethod
    def groups(self, split: Split, decoding: str) -> Dataset:
        """Return each source's `Group`."""

    def add_other_measures(self, records: list[dict[str, Any]]) -> None:
        """Give each choice in some predictions the `measures` after the first."""

    def examples(self, role: Role, split: Split) -> Examples:
        return Examples(self.groups(split, self.decodings[0]), partial(unpack_group, role))

    def evaluate(self, scorers: Mapping[Role, Model]) -> Results:
        results = Results()
        for split in self.evaluate_on:
            decoded = {decoding: self.groups(split, decoding) for decoding in self.decodings}
            records = []
            for block in chunked(range(len(self.data[split])), BLOCK):
                groups = {decoding: dataset.select(block).to_list() for decoding, dataset in decoded.items()}
                records += [{"split": split, **record} for record in self._predict(scorers, groups)]
            results.predictions += records
            results.add(split, self.coverage(scorers, split))
            for measure in self.measures:
                results.add(f"{split}/{measure}", _measure(records, measure))
        return results

    def coverage(self, scorers: Mapping[Role, Model], split: Split) -> dict[str, float | None]:
        """Measure what the rankers cannot read."""
        measures: dict[str, float | None] = {"rows": len(self.data[split])}
        for role, scorer in scorers.items():
            examples = Examples(self.groups(split, self.decodings[-1]), partial(unpack_group, role))
            coverage = scorer.coverage(examples.numbered_segments(), f"the {split} candidates")
            measures[f"{role}/cut_rows"] = len(coverage.cut_rows)
            measures[f"{role}/unknown_share"] = coverage.unknown_share
        return measures

    def _predict(
        self, scorers: Mapping[Role, Model], decoded: dict[str, list[Group]]
    ) -> list[dict[str, Any]]:
        """Return each source's candidates in the first decoding, and what every system chose."""
        table, plain = PaperTable(scorers, self.selector, self.stages, self.seed), decoded[self.decodings[0]]
        input_scores = table.input_scores(plain)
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
            for system, picks in table.picks(decoding, groups).items():
                for record, group, (index, beam) in zip(records, groups, picks, strict=True):
                    record["choices"][system] = {
                        "paraphrase": index,
                        "beam": beam,
                        "translation": group["translations"][index][beam],
                        self.measures[0]: group["scores"][index][beam],
                    }
        self.add_other_measures(records)
        return records


def unpack_group(role: Role, group: Group) -> list[Example]:
    """Return an example for each of a group's candidates. An input ranker does not see the translations."""
    examples = []
    for index, beam in all_picks(group):
        translation = group["translations"][index][beam] if role == "output_ranker" else ""
        segment = Segment(group["source"], translation, paraphrase=group["paraphrases"][index])
        examples.append(Example(segment, Label(group["scores"][index][beam], group["row"])))
    return examples


def _measure(records: list[dict[str, Any]], metric: str) -> dict[str, float | None]:
    """Return each system's mean score, and how it differs from its baseline and from any rival."""
    systems = {
        system: np.array([record["choices"][system][metric] for record in records])
        for system in records[0]["choices"]
    }
    measures: dict[str, float | None] = {}
    for system, scores in systems.items():
        measures[f"{system}/score"] = float(scores.mean())
        if system != (baseline := system.partition("_")[0]):
            gains = scores - systems[baseline]
            gain = mean_gain(gains, one_sided=True)
            measures |= {
                f"{system}/improved": float((gains > 0).mean()),
                f"{system}/worse": float((gains < 0).mean()),
                f"{system}/gain": gain.value,
                f"{system}/gain_low": gain.low,
                f"{system}/gain_high": gain.high,
                f"{system}/gain_p": gain.p,
            }
        if (rival := RIVALS.get(system)) in systems:
            lead = mean_gain(scores - systems[rival], one_sided=True)
            measures |= {
                f"{system}/lead": lead.value,
                f"{system}/lead_low": lead.low,
                f"{system}/lead_high": lead.high,
            }
    return measures
