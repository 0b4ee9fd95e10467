"""`qe-rank evaluate`: judge saved estimators, saved rankers or a selector, on any data."""

from collections.abc import Mapping
from typing import Any

from qe_rank.errors import UserError
from qe_rank.experiments.components import load_scorers
from qe_rank.experiments.config import Config
from qe_rank.experiments.job import Job
from qe_rank.experiments.tasks.base import Results, describe_data
from qe_rank.experiments.tasks.selection import Selection
from qe_rank.experiments.tracking import Tracking
from qe_rank.models.ensemble import Model, by_role, members
from qe_rank.models.roles import Role
from qe_rank.models.saving import fingerprint_scorer
from qe_rank.ranking.selector import Selector
from qe_rank.storage.runs import RunFolder


def evaluation(config: Config) -> Job:
    """Return the job that the config's selector calls for."""
    if not config.evaluate_on:
        raise UserError("evaluate_on is empty, so there is nothing to evaluate.")
    selector: Selector = config.build("selector")
    return EvaluateModels(config) if selector.paper_table else EvaluateSelector(config, selector)


class EvaluateModels(Job):
    """Gives the papers' tables. Several estimators are judged as one, by their mean."""

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        if not config.models:
            raise UserError("Name a saved model: qe-rank evaluate model=RUN/model data=mlqe/ro-en")
        self.models = by_role(load_scorers(config, config.models, self.hardware.device))
        if len(self.models) > 1 and "estimator" in self.models:
            raise UserError("An estimator and a ranker do not go together. To compare models, use -m.")
        self.task = self.task_for(list(self.models), training=False)

    def inputs(self) -> dict[str, Any]:
        return self.task.inputs() | {"model": _fingerprints(self.models)}

    def run(self, folder: RunFolder, tracking: Tracking) -> Results:
        return self.task.evaluate(self.models)


class EvaluateSelector(Job):
    """Gives a selector's gains and costs. Unless `model=` names an estimator, it uses the shipped one."""

    def __init__(self, config: Config, selector: Selector) -> None:
        super().__init__(config)
        corpus, stages, metrics = self.parallel_components()
        device = self.hardware.device
        self.models = by_role(load_scorers(config, config.models, device))
        if "estimator" not in self.models:
            (self.models["estimator"],) = load_scorers(config, ["shipped"], device)
        self.task = Selection(corpus, config.evaluate_on, stages=stages, metrics=metrics, selector=selector)

    def inputs(self) -> dict[str, Any]:
        stages = self.task.stages
        return describe_data(self.task.data) | {
            "paraphraser": stages.paraphraser.settings if self.task.selector.uses_paraphraser else {},
            "translator": stages.translator.settings,
            "metrics": [metric.settings for metric in self.task.metrics],
            "model": _fingerprints(self.models),
        }

    def run(self, folder: RunFolder, tracking: Tracking) -> Results:
        return self.task.evaluate(self.models, self.hardware.device)


def _fingerprints(models: Mapping[Role, Model]) -> dict[Role, str]:
    return {role: " ".join(map(fingerprint_scorer, members(model))) for role, model in models.items()}
