"""The parts that several commands make from a config."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from qe_rank.cli.startup import starting_up
from qe_rank.errors import UserError
from qe_rank.experiments.settings import Settings
from qe_rank.metrics.base import Metric
from qe_rank.models.ensemble import by_role
from qe_rank.models.saving import load_scorer, model_folders
from qe_rank.models.scorer import Scorer
from qe_rank.ranking.choices import Judges
from qe_rank.ranking.stages import Stages

Source = str | Path | Scorer  # a model, or where it is saved


def build_stages(settings: Settings, **context: Any) -> Stages:
    return Stages(lambda: settings.build("paraphraser", **context), settings.build("translator", **context))


def build_metrics(settings: Settings, **context: Any) -> list[Metric]:
    metrics = [
        settings.build(key, **context) for key in ("metric", "second_metric") if getattr(settings, key)
    ]
    if len({metric.label for metric in metrics}) < len(metrics):
        raise UserError(f"metric and second_metric are both {metrics[0].label}. Change one.")
    return metrics


def build_judges(settings: Settings, device: str, cache: bool, more: Iterable[Source] = ()) -> Judges:
    """The models that `model=` names and any `more`, with the shipped estimator in reserve."""
    settings.factory("head")  # imports it, in case it is one of the user's own that a model needs

    def load(source: Source) -> list[Scorer]:
        if isinstance(source, Scorer):
            return [source]
        precision = settings.backbone["precision"]
        with starting_up():
            return [load_scorer(folder, cache, precision).to(device) for folder in model_folders(source)]

    scorers = [scorer for source in (*settings.models, *more) for scorer in load(source)]
    return Judges(by_role(scorers), lambda: load("shipped")[0], device)
