"""`qe-rank train`: train the task's scorers, save them and evaluate them."""

import logging
from functools import partial
from pathlib import Path
from typing import Any

import torch

from qe_rank.errors import UserError
from qe_rank.experiments.components import load_scorers
from qe_rank.experiments.config import Config
from qe_rank.experiments.job import Job
from qe_rank.experiments.tasks.base import Results
from qe_rank.experiments.tracking import Tracking
from qe_rank.experiments.training_setup import build_callbacks, build_recipe, check_loss
from qe_rank.models.adapters import adapters_of
from qe_rank.models.borrowing import scorer_over_experts
from qe_rank.models.roles import Role
from qe_rank.models.saving import fingerprint_scorer, save_scorer
from qe_rank.models.scorer import Scorer
from qe_rank.storage.files import require_space, write_jsonl
from qe_rank.storage.runs import RunFolder
from qe_rank.training.preparation import adapt_head, encode_ahead
from qe_rank.training.recipe import is_first_rank

log = logging.getLogger(__name__)


class Train(Job):
    def __init__(self, config: Config) -> None:
        super().__init__(config)
        roles: list[Role] = (
            ["input_ranker", "output_ranker"] if config.task == "both_rankers" else [config.task]
        )
        self.recipe = build_recipe(config, self.hardware)
        self.task = self.task_for(roles, training=True)
        self.has_dev = len(self.task.data["dev"]) > 0
        build_callbacks(config, Path("checkpoints"), has_dev=self.has_dev)  # so that a mistake shows now
        self.started_from = self._saved_scorers(roles)
        self.scorers = {role: self.started_from.get(role) or self._new_scorer(role) for role in roles}
        for role, scorer in self.scorers.items():
            check_loss(self.recipe.loss, scorer, is_new=role not in self.started_from)

    def inputs(self) -> dict[str, Any]:
        files = [backbone.files for backbone in next(iter(self.scorers.values())).backbones]
        backbones = [{"model": file.name, "revision": file.revision} for file in files]
        inputs = self.task.inputs() | dict(zip(["backbone", "second_backbone"], backbones, strict=False))
        if self.started_from:
            inputs["model"] = {role: fingerprint_scorer(scorer) for role, scorer in self.started_from.items()}
        return inputs

    def run(self, folder: RunFolder, tracking: Tracking) -> Results | None:
        # Two checkpoints, each with AdamW's two moments, exist for an instant beside the saved models.
        weights = sum(p.nbytes for p in next(iter(self.scorers.values())).parameters() if p.requires_grad)
        require_space(folder.path, (6 + len(self.scorers)) * weights, "Checkpoints and saved models")
        if is_first_rank():
            self.task.prepare()
        for role in self.scorers:
            saved = folder.model / role if len(self.scorers) > 1 else folder.model
            if saved.exists():  # by this same run, which was stopped later on
                (self.scorers[role],) = load_scorers(self.config, [saved], self.hardware.device)
            else:
                self._train(role, folder, tracking, saved)
            if is_first_rank():
                folder.checkpoint(role).unlink(missing_ok=True)
        return self.task.evaluate(self.scorers) if is_first_rank() else None

    def _train(self, role: Role, folder: RunFolder, tracking: Tracking, saved: Path) -> None:
        scorer = self.scorers[role].to(self.hardware.device)
        train, dev = self.task.examples(role, "train"), self.task.examples(role, "dev")
        encode_ahead(scorer, train, dev)
        if role not in self.started_from:
            adapt_head(scorer, train)
        callbacks = build_callbacks(self.config, folder.path / "checkpoints" / role, has_dev=self.has_dev)
        curve = self.recipe.fit(
            scorer, train, dev, folder=folder, callbacks=callbacks, logger=tracking.logger
        )
        if is_first_rank():
            write_jsonl(folder.curve(role), curve)
            save_scorer(scorer, saved)

    def _new_scorer(self, role: Role) -> Scorer:
        head = self.config.factory("head")
        build = partial(self.config.build, device=self.hardware.device)
        backbone = build("backbone")
        second = build("second_backbone") if self.config.second_backbone else None
        torch.manual_seed(self.config.seed)
        for adapter in adapters_of(backbone).values():
            adapter.randomise()
        if name := self.config.build("estimator").experts_from:
            return scorer_over_experts(role, backbone, head, name)
        return Scorer(role, backbone, head, second)

    def _saved_scorers(self, roles: list[Role]) -> dict[Role, Scorer]:
        """Open the models that `model=` names, from which training starts."""
        scorers: dict[Role, Scorer] = {}
        for scorer in load_scorers(self.config, self.config.models, self.hardware.device):
            if scorer.role in scorers:
                raise UserError(f"Training starts from one {scorer.role}, and model= names several.")
            scorers[scorer.role] = scorer
        if scorers and not scorers.keys() & roles:
            raise UserError(f"model= names an {min(scorers)}, and task={self.config.task} trains none.")
        for role in scorers.keys() & roles:
            log.info(f"The {role} starts from the saved model, with that model's backbone and head.")
        return {role: scorers[role] for role in roles if role in scorers}
