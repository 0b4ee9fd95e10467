"""What `train`, `evaluate` and `candidates` have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from qe_rank.data.corpus import Corpus, LabelledCorpus, ParallelCorpus
from qe_rank.data.user_corpus import UserCorpus
from qe_rank.data.user_labels import UserGroups, UserLabels
from qe_rank.errors import UserError
from qe_rank.experiments.components import build_checks, build_metrics, build_stages
from qe_rank.experiments.config import Config
from qe_rank.experiments.tasks.base import Results, Task
from qe_rank.experiments.tasks.estimation import Estimation
from qe_rank.experiments.tasks.generated_ranking import GeneratedRanking
from qe_rank.experiments.tasks.labelled_ranking import LabelledRanking
from qe_rank.experiments.tasks.user_estimation import UserEstimation
from qe_rank.experiments.tracking import Tracking
from qe_rank.metrics.base import Metric
from qe_rank.metrics.cached import CachedMetric
from qe_rank.models.roles import ROLES, Role
from qe_rank.ranking.selector import Selector
from qe_rank.ranking.stages import Stages
from qe_rank.runtime.hardware import Hardware
from qe_rank.storage.runs import RunFolder


class Job(ABC):
    """Making a job reads its data and fetches its models, so mistakes show before the long work."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.hardware: Hardware = config.build("hardware")

    @abstractmethod
    def inputs(self) -> dict[str, Any]:
        """Return the revisions and fingerprints of its models and data."""

    @abstractmethod
    def run(self, folder: RunFolder, tracking: Tracking) -> Results | None:
        """Do the work. A job that returns results is skipped the next time."""

    @cached_property
    def corpus(self) -> Corpus:
        return self.config.build("data")

    def task_for(self, roles: Sequence[Role], *, training: bool) -> Task:
        """Return the task that trains or judges scorers of these roles on the config's data."""
        config, corpus = self.config, self.corpus
        if "estimator" in roles:
            corpus = UserLabels(corpus) if isinstance(corpus, UserCorpus) else corpus
            if not isinstance(corpus, LabelledCorpus):
                raise UserError("An estimator needs translations with scores, such as data=mlqe/en-de.")
            options = config.build("estimator")
            if isinstance(corpus, UserLabels) and not training:
                checks = build_checks(config)
                return UserEstimation(
                    corpus, config.evaluate_on, checks=checks, options=options, peers=config.peers
                )
            return Estimation(
                corpus, config.evaluate_on, training=training, options=options, peers=config.peers
            )
        if isinstance(corpus, UserCorpus) and corpus.has_labelled_rivals():
            groups = UserGroups(corpus, [ROLES[role][-1] for role in roles])
            selector = self._paper_selector()
            return LabelledRanking(
                groups, config.evaluate_on, training=training, selector=selector, seed=config.seed
            )
        return self.generated_ranking(training=training)

    def generated_ranking(self, *, training: bool) -> GeneratedRanking:
        corpus, stages, metrics = self.parallel_components()
        task = GeneratedRanking(
            corpus,
            self.config.evaluate_on,
            training=training,
            stages=stages,
            metrics=metrics,
            selector=self._paper_selector(),
            seed=self.config.seed,
        )
        task.check_space()
        return task

    def parallel_components(self) -> tuple[ParallelCorpus, Stages, Sequence[Metric]]:
        """Return the corpus, with a translator and cached metrics for its languages."""
        corpus = self.corpus
        if not isinstance(corpus, ParallelCorpus):
            raise UserError("Rankers need sources with references, such as data=iwslt/en-de.")
        context: dict[str, Any] = {
            "source": corpus.source,
            "target": corpus.target,
            "device": self.hardware.device,
        }
        stages = build_stages(self.config, **context)
        return corpus, stages, list(map(CachedMetric, build_metrics(self.config, **context)))

    def _paper_selector(self) -> Selector:
        selector: Selector = self.config.build("selector")
        if not selector.paper_table:
            raise UserError("Train with selector=cascade or joint. `qe-rank evaluate` judges the others.")
        return selector
