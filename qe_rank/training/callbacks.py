"""Learning curves, progress and checkpoints."""

import logging
import time
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from lightning import Callback, Trainer
from lightning.pytorch.plugins.io import TorchCheckpointIO

from qe_rank.progress import progress
from qe_rank.reporting.tracking import Tracker
from qe_rank.storage import atomic
from qe_rank.training.examples import Examples

log = logging.getLogger(__name__)


class Curve(Callback):
    """Records the training loss about a hundred times a run, and the dev measures after each epoch."""

    def __init__(self, dev: Examples, batch_size: int, tracker: Tracker) -> None:
        self.dev, self.batch_size, self.tracker = dev, batch_size, tracker
        self.points: list[dict[str, Any]] = []
        self.losses: list[float] = []

    def on_train_start(self, trainer: Trainer, module: Any) -> None:
        for point in self.points:  # those from before a restart
            self.tracker.log_point(point)

    def on_train_batch_end(self, trainer: Trainer, module: Any, outputs: Any, batch: Any, index: int) -> None:
        self.losses.append(outputs["batch_loss"].item())
        ends_epoch = index + 1 == trainer.num_training_batches
        if not ends_epoch and len(self.losses) < total_batches(trainer) / 100:
            return
        point = {
            "role": module.scorer.role,
            "epoch": trainer.current_epoch + (index + 1) / trainer.num_training_batches,
            "train_loss": fmean(self.losses),
        }
        self.losses = []
        if ends_epoch and len(self.dev):
            point |= module.measure(self.dev, self.batch_size)
            log.info(
                "%(role)s, epoch %(epoch)d: dev loss %(dev_loss).4f, dev Pearson %(dev_pearson).3f", point
            )
        self.points.append(point)
        self.tracker.log_point(point)

    def state_dict(self) -> dict[str, Any]:
        return {"points": self.points, "losses": self.losses}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.points, self.losses = state["points"], state["losses"]


class ProgressBar(Callback):
    """One bar for all epochs, so that the time left is the whole run's."""

    def on_train_start(self, trainer: Trainer, module: Any) -> None:
        done = trainer.train_dataloader.served  # type: ignore[union-attr]
        self.bar = progress(f"train {module.scorer.role}", total_batches(trainer), "batches", done)
        self.bar.disable |= not trainer.is_global_zero

    def on_train_batch_end(self, *_: Any) -> None:
        self.bar.update()

    def on_train_end(self, *_: Any) -> None:
        self.bar.close()


class Checkpoint(Callback):
    """Saves every so often, straight after an optimizer step, when no gradient is pending."""

    def __init__(self, path: Path, seconds: float) -> None:
        self.path, self.seconds, self.saved = path, seconds, time.monotonic()

    def on_train_batch_end(self, trainer: Trainer, module: Any, outputs: Any, batch: Any, index: int) -> None:
        stepped = (index + 1) % trainer.accumulate_grad_batches == 0 or trainer.is_last_batch
        if stepped and trainer.strategy.broadcast(time.monotonic() - self.saved >= self.seconds):
            trainer.save_checkpoint(self.path, weights_only=False)
            self.saved = time.monotonic()


class AtomicCheckpointIO(TorchCheckpointIO):
    """Lightning's own writer goes through the system's temporary folder, and a move from there can tear."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        with atomic(Path(path)) as partial, partial.open("wb") as file:
            torch.save(checkpoint, file)


def total_batches(trainer: Trainer) -> int:
    return int(trainer.num_training_batches) * (trainer.max_epochs or 1)
