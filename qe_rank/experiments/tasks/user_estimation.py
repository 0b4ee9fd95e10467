"""Judging an estimator on a user's labelled file, so that they can choose a threshold."""

from collections.abc import Mapping, Sequence
from typing import Any

from qe_rank.data.corpus import Corpus, Split
from qe_rank.experiments.tasks.base import Results
from qe_rank.experiments.tasks.estimation import Estimation
from qe_rank.experiments.tasks.estimator_evaluation import to_segment
from qe_rank.inference.assessor import Assessor
from qe_rank.inference.signature import Signature
from qe_rank.models.ensemble import Model
from qe_rank.models.roles import Role
from qe_rank.stats.thresholds import threshold_measures
from qe_rank.text.checks.base import Checklist


class UserEstimation(Estimation):
    """Adds what each threshold would let through. That rests on the scores of `score`, with its checks.

    Args:
        corpus: The labelled rows.
        evaluate_on: The splits to judge.
        checks: Those that `score` runs.
        settings: The rest of `Estimation`'s arguments.
    """

    def __init__(
        self, corpus: Corpus, evaluate_on: Sequence[Split], *, checks: Checklist, **settings: Any
    ) -> None:
        super().__init__(corpus, evaluate_on, training=False, **settings)
        self.checks = checks

    def evaluate(self, scorers: Mapping[Role, Model]) -> Results:
        results = super().evaluate(scorers)
        assessor = Assessor(scorers["estimator"], [], self.checks, Signature({}, []))
        for split in self.evaluate_on:
            records = self.data[split].to_list()
            scores = [assessment.score for assessment in assessor.assess(list(map(to_segment, records)))]
            are_bad = [record["label"] < self.options.bad_under for record in records]
            for threshold, measures in threshold_measures(scores, are_bad).items():
                results.add(f"{split}/thresholds/{threshold}", measures)
        return results
