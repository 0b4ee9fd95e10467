"""The components that several commands build from a config."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from qe_rank.errors import UserError
from qe_rank.experiments.config import Config
from qe_rank.metrics.base import Metric
from qe_rank.models.saving import load_scorer, model_folders
from qe_rank.models.scorer import Scorer
from qe_rank.ranking.stages import Stages
from qe_rank.runtime.binding import bind
from qe_rank.text.checks.base import Checklist


def build_stages(config: Config, **context: Any) -> Stages:
    translator = config.build("translator", **context)
    return Stages(lambda: config.build("paraphraser", **context), translator)


def build_metrics(config: Config, **context: Any) -> list[Metric]:
    metrics = [config.build(key, **context) for key in ("metric", "second_metric") if getattr(config, key)]
    if len({metric.label for metric in metrics}) < len(metrics):
        raise UserError(f"metric and second_metric are both {metrics[0].label}. Change one.")
    return metrics


def build_checks(config: Config) -> Checklist:
    return Checklist([bind(node, f"checks.{name}")() for name, node in config.checks.items() if node])


def load_scorers(config: Config, names: Iterable[str | Path], device: str) -> list[Scorer]:
    """Open every model in some runs' or models' folders, with the config's cache and precision."""
    config.factory("head")  # imports it, in case it is a user's head that a saved model needs
    cache, precision = config.backbone["cache"], config.backbone["precision"]
    folders = [folder for name in names for folder in model_folders(name)]
    return [load_scorer(folder, cache=cache, precision=precision, device=device) for folder in folders]
