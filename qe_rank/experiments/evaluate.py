"""`qe-rank evaluate`: judge saved estimators, saved rankers or a selector, on any data."""

from collections.abc import Iterable
from typing import Any

from qe_rank.errors import UserError
from qe_rank.experiments.components import build_judges
from qe_rank.experiments.job import Job
from qe_rank.experiments.settings import Settings
from qe_rank.experiments.tasks.base import Results, describe_data
from qe_rank.experiments.tasks.selection import Selection
from qe_rank.models.ensemble import Model, members
from qe_rank.models.saving import fingerprint_scorer
from qe_rank.ranking.choices import Strategy
from qe_rank.reporting.tracking import Tracker
from qe_rank.storage.runs import RunFolder


def evaluation(settings: Settings) -> Job:
    if not settings.evaluate_on:
        raise UserError("evaluate_on is empty, so there is nothing to evaluate.")
    selector = settings.build("selector")
    return (
        EvaluateSelector(settings, selector) if isinstance(selector, Strategy) else EvaluateModels(settings)
    )


class EvaluateModels(Job):
    """Several estimators are judged as one, by their mean."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        if not settings.models:
            raise UserError("Name a saved model: qe-rank evaluate model=RUN/model data=mlqe/ro-en")
        self.models = build_judges(settings, self.hardware.device, settings.backbone["cache"]).models
        if len(self.models) > 1 and "estimator" in self.models:
            raise UserError("An estimator and a ranker do not go together. To compare models, use -m.")
        self.task = self.task_for(list(self.models), training=False)

    def inputs(self) -> dict[str, Any]:
        return self.task.inputs() | {"model": _fingerprints(self.models.values())}

    def run(self, folder: RunFolder, tracker: Tracker) -> Results:
        return self.task.evaluate(self.models)


class EvaluateSelector(Job):
    def __init__(self, settings: Settings, strategy: Strategy) -> None:
        super().__init__(settings)
        corpus, self.stages, self.metrics = self.parallel_parts()
        self.judges = build_judges(settings, self.hardware.device, settings.backbone["cache"])
        self.task = Selection(corpus, settings.evaluate_on, self.stages, self.metrics, strategy)

    def inputs(self) -> dict[str, Any]:
        return describe_data(self.task.data) | {
            "paraphraser": self.stages.paraphraser.settings if self.task.strategy.uses_paraphrases else {},
            "translator": self.stages.translator.settings,
            "metrics": [metric.settings for metric in self.metrics],
            "model": _fingerprints([*self.judges.models.values(), self.judges.estimator]),
        }

    def run(self, folder: RunFolder, tracker: Tracker) -> Results:
        return self.task.evaluate(self.judges)


def _fingerprints(models: Iterable[Model]) -> dict[str, str]:
    return {model.role: " ".join(map(fingerprint_scorer, members(model))) for model in models}
