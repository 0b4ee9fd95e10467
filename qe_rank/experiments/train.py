"""`qe-rank train`: train the task's scorers, save them and evaluate them."""

from typing import Any

import torch

from qe_rank.errors import UserError
from qe_rank.experiments.job import Job
from qe_rank.experiments.settings import Settings
from qe_rank.experiments.tasks.base import Results
from qe_rank.models.saving import load_scorer, save_scorer
from qe_rank.models.scorer import Role, Scorer
from qe_rank.reporting.tracking import Tracker
from qe_rank.storage.files import read_jsonl, require_space, write_jsonl
from qe_rank.storage.runs import RunFolder
from qe_rank.training.ranks import is_first_rank
from qe_rank.training.recipe import Recipe


class Train(Job):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        if settings.model:
            raise UserError("`train` starts afresh and cannot use model=. Did you mean `qe-rank evaluate`?")
        roles: list[Role] = (
            ["input_ranker", "output_ranker"] if settings.task == "both_rankers" else [settings.task]
        )
        loss, schedule = settings.build("loss"), settings.build("trainer")
        optimizer = settings.factory("optimizer")
        try:
            optimizer([torch.zeros(1, requires_grad=True)])
        except (ValueError, RuntimeError) as error:
            raise UserError(f"optimizer: {error}") from error
        if roles == ["estimator"] and schedule.batch_size < 2 and not loss.sets_scale:
            raise UserError(
                "This loss compares the pairs of a batch, so trainer.batch_size must be 2 or more."
            )
        self.recipe = Recipe(loss, optimizer, schedule, self.hardware, settings.seed)
        self.head = settings.factory("head")
        self.task = self.task_for(roles, training=True)
        self.scorers = {role: self._new_scorer(role) for role in roles}

    def inputs(self) -> dict[str, Any]:
        files = [own.files for own in next(iter(self.scorers.values())).backbones]
        models = [{"model": own.name, "revision": own.revision} for own in files]
        return self.task.inputs() | dict(zip(["backbone", "second_backbone"], models, strict=False))

    def run(self, folder: RunFolder, tracker: Tracker) -> Results | None:
        # Two checkpoints, each with AdamW's two moments, exist for an instant beside the saved models.
        weights = sum(p.nbytes for p in next(iter(self.scorers.values())).parameters() if p.requires_grad)
        require_space(folder.path, (6 + len(self.scorers)) * weights, "Checkpoints and saved models")
        if is_first_rank():
            self.task.prepare()
        for role in self.scorers:
            self._train(role, folder, tracker)
        return self.task.evaluate(self.scorers) if is_first_rank() else None

    def _new_scorer(self, role: Role) -> Scorer:
        backbone = self.settings.build("backbone")
        second = self.settings.build("second_backbone") if self.settings.second_backbone else None
        torch.manual_seed(self.settings.seed)
        return Scorer(role, backbone, self.head, second)

    def _train(self, role: Role, folder: RunFolder, tracker: Tracker) -> None:
        saved = folder.model / role if len(self.scorers) > 1 else folder.model
        if saved.exists():  # by this same run, which was stopped later on
            backbone = self.settings.backbone
            self.scorers[role] = load_scorer(saved, backbone["cache"], backbone["precision"]).to(
                self.hardware.device
            )
            for point in read_jsonl(folder.curve(role)):
                tracker.log_point(point)
        else:
            train, dev = self.task.examples(role, "train"), self.task.examples(role, "dev")
            curve = self.recipe.fit(self.scorers[role], train, dev, folder.checkpoint(role), tracker)
            if not is_first_rank():
                return
            write_jsonl(folder.curve(role), curve)
            save_scorer(self.scorers[role], saved)
        folder.checkpoint(role).unlink(missing_ok=True)
