"""Build what Lightning needs from a config: the recipe, and each scorer's callbacks."""

from dataclasses import fields
from pathlib import Path

import torch
from lightning import Callback
from lightning.pytorch.utilities.exceptions import MisconfigurationException

from qe_rank.errors import UserError
from qe_rank.experiments.config import Config
from qe_rank.models.losses import Loss, WordLoss
from qe_rank.models.scorer import Scorer
from qe_rank.models.word_head import WordHead
from qe_rank.runtime.binding import bind
from qe_rank.runtime.hardware import Hardware
from qe_rank.training.recipe import Recipe, Schedule

SCHEDULE_KEYS = [field.name for field in fields(Schedule)]


def build_recipe(config: Config, hardware: Hardware) -> Recipe:
    optimizer = config.factory("optimizer")
    try:
        optimizer([torch.zeros(1, requires_grad=True)])
    except (ValueError, RuntimeError) as error:
        raise UserError(f"optimizer: {error}") from error
    schedule = {key: config.trainer[key] for key in SCHEDULE_KEYS if key in config.trainer}
    recipe = Recipe(
        loss=config.build("loss"),
        optimizer=optimizer,
        schedule=bind({"_target_": "qe_rank.training.recipe.Schedule", **schedule}, "trainer")(),
        hardware=hardware,
        seed=config.seed,
        trainer_arguments=bind(config.trainer, "trainer", other_keys=SCHEDULE_KEYS).keywords,
    )
    if config.task == "estimator" and recipe.schedule.batch_size < 2 and not recipe.loss.sets_scale:
        raise UserError("This loss compares the pairs of a batch, so trainer.batch_size must be 2 or more.")
    return recipe


def check_loss(loss: Loss, scorer: Scorer, *, is_new: bool) -> None:
    """A saved word-level model has its tags already, so any loss may train it further."""
    tags_words, learns_tags = isinstance(scorer.head, WordHead), isinstance(loss, WordLoss)
    if tags_words != learns_tags and (learns_tags or is_new):
        raise UserError("A word-level head (head=words) trains with loss=words, and no other head does.")


def build_callbacks(config: Config, checkpoints: Path, *, has_dev: bool) -> list[Callback]:
    """Return new callbacks for one scorer. Those that save checkpoints do so in the folder `checkpoints`."""
    callbacks = []
    for name, node in config.callbacks.items():
        if not node:
            continue
        if str(node.get("monitor")).startswith("dev_") and not has_dev:
            raise UserError(f"callbacks.{name} monitors {node['monitor']}, and this data has no dev set.")
        try:
            callbacks.append(bind(node, f"callbacks.{name}", dirpath=checkpoints)())
        except MisconfigurationException as error:
            raise UserError(f"callbacks.{name}: {error}") from error
    return callbacks
