"""The ranking paper's task: candidates from a paraphraser and a translator, and labels from a metric."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from datasets import Dataset

from qe_rank.data.corpus import ParallelCorpus, Split
from qe_rank.experiments.tasks.ranking import Ranking
from qe_rank.metrics.base import Metric
from qe_rank.models.ensemble import Model
from qe_rank.models.roles import Role
from qe_rank.ranking.groups import GroupBuilder
from qe_rank.ranking.selector import Selector
from qe_rank.ranking.stages import Stages
from qe_rank.storage.files import cache_root, require_space
from qe_rank.text.values import Segment

log = logging.getLogger(__name__)

BYTES_PER_TRANSLATION = 400  # its text and score in the cache, and again in the groups' file
USUAL_CANDIDATES = 9


class GeneratedRanking(Ranking):
    """Rankers learn from greedy translations, as in the paper, and are judged on beams as well.

    The first of the `metrics` gives the labels, and the others check what it chose.
    """

    stages: Stages

    def __init__(
        self,
        corpus: ParallelCorpus,
        evaluate_on: Sequence[Split],
        *,
        training: bool,
        stages: Stages,
        metrics: Sequence[Metric],
        selector: Selector,
        seed: int,
    ) -> None:
        super().__init__(corpus, evaluate_on, training=training, selector=selector, seed=seed)
        self.stages, self.metrics, self.builder = stages, metrics, GroupBuilder(stages, metrics[0])
        self.beams = {"greedy": 1} | ({"beam": stages.beams} if stages.beams > 1 else {})
        self.decodings, self.measures = list(self.beams), [metric.label for metric in metrics]
        self._groups: dict[tuple[Split, str], Dataset] = {}

    def inputs(self) -> dict[str, Any]:
        return super().inputs() | {
            "paraphraser": self.stages.paraphraser.settings,
            "translator": self.stages.translator.settings,
            "metrics": [metric.settings for metric in self.metrics],
        }

    def needs(self) -> list[tuple[Split, str]]:
        """Return each split that this task reads, with each way that it decodes there."""
        greedy = [(split, "greedy") for split in self.data if len(self.data[split])]
        return greedy + [(split, "beam") for split in self.evaluate_on if "beam" in self.beams]

    def check_space(self) -> None:
        outputs = sum(len(self.data[split]) * self.beams[decoding] for split, decoding in self.needs())
        cached = sum(self.stages.translation_cache(beams).size() for beams in self.beams.values())
        require_space(
            cache_root(), BYTES_PER_TRANSLATION * USUAL_CANDIDATES * outputs - cached, "The candidates"
        )

    def prepare(self) -> None:
        for split, decoding in self.needs():
            self.groups(split, decoding)

    def groups(self, split: Split, decoding: str) -> Dataset:
        if (key := (split, decoding)) not in self._groups:
            self._groups[key] = self.builder.groups(self.data[split], self.beams[decoding], split)
        return self._groups[key]

    def add_other_measures(self, records: list[dict[str, Any]]) -> None:
        chosen = [(record, choice) for record in records for choice in record["choices"].values()]
        segments = [
            Segment(record["source"], choice["translation"], record["reference"]) for record, choice in chosen
        ]
        for metric in self.metrics[1:]:
            for (_, choice), score in zip(chosen, metric.score(segments), strict=True):
                choice[metric.label] = score

    def coverage(self, scorers: Mapping[Role, Model], split: Split) -> dict[str, float | None]:
        """Also measure what the translator cannot read or write."""
        data, translator = self.data[split], self.stages.translator
        unwritable = translator.unknown_share(data["reference"][:])
        if unwritable:
            log.info("The translator cannot spell %.1f%% of the %s references.", 100 * unwritable, split)
        return super().coverage(scorers, split) | {
            "translator/unreadable_share": translator.unknown_share(data["source"][:]),
            "translator/unwritable_share": unwritable,
        }
