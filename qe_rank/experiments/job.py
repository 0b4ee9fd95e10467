"""What `train`, `evaluate` and `candidates` have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from qe_rank.data.corpus import Corpus, LabelledCorpus, ParallelCorpus
from qe_rank.data.own import OwnCorpus
from qe_rank.data.own_labels import OwnGroups, OwnLabels
from qe_rank.errors import UserError
from qe_rank.experiments.components import build_metrics, build_stages
from qe_rank.experiments.settings import Settings
from qe_rank.experiments.tasks.base import Results, Task
from qe_rank.experiments.tasks.estimation import Estimation
from qe_rank.experiments.tasks.generated_ranking import GeneratedRanking
from qe_rank.experiments.tasks.labelled_ranking import LabelledRanking
from qe_rank.metrics.base import Metric
from qe_rank.models.scorer import ROLES, Role
from qe_rank.ranking.candidates import Candidates
from qe_rank.ranking.selectors import Selector
from qe_rank.ranking.stages import Stages
from qe_rank.reporting.tracking import Tracker
from qe_rank.runtime.hardware import Hardware
from qe_rank.storage.runs import RunFolder


class Job(ABC):
    """Making a job reads its data and fetches its models, so mistakes show before the long work."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.hardware: Hardware = settings.build("hardware")

    @abstractmethod
    def inputs(self) -> dict[str, Any]:
        """Revisions and fingerprints of the models and data."""

    @abstractmethod
    def run(self, folder: RunFolder, tracker: Tracker) -> Results | None:
        """Do the work. A job with results is skipped the next time."""

    @cached_property
    def corpus(self) -> Corpus:
        return self.settings.build("data")

    def task_for(self, roles: Sequence[Role], training: bool) -> Task:
        settings, corpus = self.settings, self.corpus
        if "estimator" in roles:
            corpus = OwnLabels(corpus) if isinstance(corpus, OwnCorpus) else corpus
            if not isinstance(corpus, LabelledCorpus):
                raise UserError("An estimator needs translations with scores, such as data=mlqe/en-de.")
            return Estimation(corpus, settings.evaluate_on, training, settings.build("estimator"))
        if isinstance(corpus, OwnCorpus) and corpus.has_labelled_rivals():
            groups = OwnGroups(corpus, [ROLES[role][-1] for role in roles])
            return LabelledRanking(groups, settings.evaluate_on, training, self._selector(), settings.seed)
        return self.generated_ranking(training)

    def generated_ranking(self, training: bool) -> GeneratedRanking:
        settings = self.settings
        corpus, stages, (metric, *others) = self.parallel_parts()
        candidates = Candidates(stages.paraphraser, stages.translator, metric)
        task = GeneratedRanking(
            corpus, settings.evaluate_on, training, candidates, others, self._selector(), settings.seed
        )
        task.check_space()
        return task

    def parallel_parts(self) -> tuple[ParallelCorpus, Stages, list[Metric]]:
        corpus = self.corpus
        if not isinstance(corpus, ParallelCorpus):
            raise UserError("Rankers need sources with references, such as data=iwslt/en-de.")
        context = {"source": corpus.source, "target": corpus.target, "device": self.hardware.device}
        return corpus, build_stages(self.settings, **context), build_metrics(self.settings, **context)

    def _selector(self) -> Selector:
        if not isinstance(selector := self.settings.build("selector"), Selector):
            raise UserError("Train with selector=cascade or joint. `qe-rank evaluate` judges the others.")
        return selector
