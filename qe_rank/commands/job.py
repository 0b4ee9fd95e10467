"""What `train`, `evaluate` and `candidates` have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from qe_rank.commands.build import Settings
from qe_rank.commands.parts import build_metrics, build_stages
from qe_rank.data.corpus import LabelledCorpus, ParallelCorpus
from qe_rank.data.own import OwnCorpus, OwnLabels
from qe_rank.errors import UserError
from qe_rank.hardware import Hardware
from qe_rank.metrics.base import Metric
from qe_rank.models.scorer import Role
from qe_rank.ranking.candidates import Candidates
from qe_rank.ranking.selectors import Selector
from qe_rank.ranking.stages import Stages
from qe_rank.reporting.tracking import Tracker
from qe_rank.runs import RunFolder
from qe_rank.tasks.base import Results, Task
from qe_rank.tasks.estimation import Estimation
from qe_rank.tasks.ranking import Ranking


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

    def task_for(self, roles: Sequence[Role], training: bool) -> Task:
        if "estimator" not in roles:
            return self.ranking_task(training)
        corpus = self.settings.build("data")
        corpus = OwnLabels(corpus) if isinstance(corpus, OwnCorpus) else corpus
        if not isinstance(corpus, LabelledCorpus):
            raise UserError("An estimator needs translations with scores, such as data=mlqe/en-de.")
        return Estimation(corpus, self.settings.evaluate_on, training, self.settings.build("estimator"))

    def ranking_task(self, training: bool) -> Ranking:
        settings = self.settings
        corpus, stages, (metric, *others) = self.parallel_parts()
        if not isinstance(selector := settings.build("selector"), Selector):
            raise UserError("Train with selector=cascade or joint. `qe-rank evaluate` judges the others.")
        candidates = Candidates(stages.paraphraser, stages.translator, metric)
        second_metric = others[0] if others else None
        task = Ranking(
            corpus, settings.evaluate_on, training, candidates, second_metric, selector, settings.seed
        )
        task.check_space()
        return task

    def parallel_parts(self) -> tuple[ParallelCorpus, Stages, list[Metric]]:
        corpus = self.settings.build("data")
        if not isinstance(corpus, ParallelCorpus):
            raise UserError("Rankers need sources with references, such as data=iwslt/en-de.")
        context = {"source": corpus.source, "target": corpus.target, "device": self.hardware.device}
        return corpus, build_stages(self.settings, **context), build_metrics(self.settings, **context)
