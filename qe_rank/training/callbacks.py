"""Learning curves, progress, the learning rate and checkpoints."""

import logging
import time
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from lightning import Callback, Trainer

from qe_rank.reporting.tracking import Tracker
from qe_rank.runtime.progress import progress
from qe_rank.storage.files import atomic
from qe_rank.training.batches import Batch, Batches
from qe_rank.training.examples import Examples

log = logging.getLogger(__name__)


class Curve(Callback):
    """Records the training loss about a hundred times a run, and the dev measures after each epoch."""

    def __init__(self, batches: Batches, dev: Examples, tracker: Tracker) -> None:
        self.batches, self.dev, self.tracker = batches, dev, tracker
        self.points: list[dict[str, Any]] = []
        self.losses: list[float] = []

    def on_train_batch_end(self, trainer: Trainer, module: Any, outputs: Any, batch: Batch, _: int) -> None:
        self.losses.append(outputs["batch_loss"].item())
        if not batch.epoch.is_integer() and len(self.losses) < self.batches.total / 100:
            return
        point = {"role": module.scorer.role, "epoch": batch.epoch, "train_loss": fmean(self.losses)}
        if batch.epoch.is_integer() and len(self.dev):
            point |= module.measure(self.dev, self.batches.size)
            if trainer.is_global_zero:
                log.info(
                    "%(role)s, epoch %(epoch)d: dev loss %(dev_loss).4f, Pearson %(dev_pearson).3f", point
                )
        self.points.append(point)
        self.losses = []
        self.tracker.log_point(point)

    def state_dict(self) -> dict[str, Any]:
        return {"points": self.points, "losses": self.losses}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.points, self.losses = state["points"], state["losses"]
        for point in self.points:
            self.tracker.log_point(point)


class ProgressBar(Callback):
    def __init__(self, batches: Batches) -> None:
        self.batches = batches

    def on_train_start(self, trainer: Trainer, module: Any) -> None:
        self.bar = progress(f"train {module.scorer.role}", self.batches.total, "batches", self.batches.done)
        self.bar.disable |= not trainer.is_global_zero

    def on_train_batch_end(self, *_: Any) -> None:
        self.bar.update()

    def on_train_end(self, *_: Any) -> None:
        self.bar.close()


class Decay(Callback):
    """Raises the learning rate over the first twentieth of the run, then lowers it steadily to zero."""

    def __init__(self, batches: Batches) -> None:
        self.total = batches.total

    def on_train_batch_start(self, trainer: Trainer, module: Any, batch: Batch, _: int) -> None:
        share = min(20 * batch.number, self.total - batch.number + 1) / self.total
        for group in trainer.optimizers[0].param_groups:
            group["lr"] = share * group.setdefault("initial_lr", group["lr"])


class Checkpoint(Callback):
    """Saves every so often, straight after an optimizer step, and restores what an earlier attempt saved."""

    def __init__(self, path: Path, seconds: float) -> None:
        self.path, self.seconds, self.saved_at = path, seconds, time.monotonic()
        self.earlier = torch.load(path, "cpu", weights_only=True) if path.exists() else {}
        self.done: int = self.earlier.pop("done", 0)

    def on_train_start(self, trainer: Trainer, module: Any) -> None:
        if self.done:
            log.info("Resuming after batch %d, from %s", self.done, self.path)
            for name, part in _parts(trainer, module).items():
                part.load_state_dict(self.earlier.pop(name))

    def on_train_batch_end(self, trainer: Trainer, module: Any, outputs: Any, batch: Batch, _: int) -> None:
        stepped = batch.number % trainer.accumulate_grad_batches == 0
        due = time.monotonic() - self.saved_at >= self.seconds
        if stepped and due and trainer.is_global_zero and not trainer.is_last_batch:
            state = {name: part.state_dict() for name, part in _parts(trainer, module).items()}
            with atomic(self.path) as partial, partial.open("wb") as file:
                torch.save({"done": batch.number, **state}, file)
            self.saved_at = time.monotonic()


def _parts(trainer: Trainer, module: Any) -> dict[str, Any]:
    """All that training changes."""
    scorer = module.scorer
    callbacks: list[Callback] = trainer.callbacks  # type: ignore[attr-defined]
    return {
        "weights": scorer.head if scorer.backbone.frozen else scorer,
        "top": scorer.backbone.top,
        "optimizer": trainer.optimizers[0],
        **{callback.state_key: callback for callback in callbacks},
    }
