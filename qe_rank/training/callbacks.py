"""The learning curve and the progress bar that every run has."""

import logging
from statistics import fmean
from typing import Any

from lightning import Callback, Trainer

from qe_rank.runtime.progress import progress

log = logging.getLogger(__name__)

CURVE_POINTS = 100


def total_batches(trainer: Trainer) -> int:
    """Return how many batches the run will take unless it stops early, or 0 if it has no set end."""
    steps, per_epoch = trainer.max_steps, int(trainer.num_training_batches)
    limits = [(trainer.max_epochs or 0) * per_epoch, steps * trainer.accumulate_grad_batches]
    return min((limit for limit in limits if limit > 0), default=0)


class Curve(Callback):
    """Records the mean training loss about a hundred times a run, and each validation's measures."""

    def __init__(self) -> None:
        self.points: list[dict[str, Any]] = []
        self.losses: list[float] = []  # since the last point

    def on_train_batch_end(self, trainer: Trainer, module: Any, *_: Any) -> None:
        self.losses.append(trainer.callback_metrics["train_loss"].item())
        if trainer.is_last_batch or len(self.losses) >= total_batches(trainer) / CURVE_POINTS:
            self._point(module)["train_loss"] = fmean(self.losses)
            self.losses = []

    def on_validation_end(self, trainer: Trainer, module: Any) -> None:
        if trainer.sanity_checking:
            return
        point = self._point(module)
        point |= {name: trainer.callback_metrics[name].item() for name in ("dev_loss", "dev_pearson")}
        if trainer.is_global_zero:
            log.info("%(role)s, epoch %(epoch).3g: dev loss %(dev_loss).4f, Pearson %(dev_pearson).3f", point)

    def state_dict(self) -> dict[str, Any]:
        return {"points": self.points, "losses": self.losses}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.points, self.losses = state["points"], state["losses"]

    def _point(self, module: Any) -> dict[str, Any]:
        """Return the point for this moment, which is added if it is new."""
        if not self.points or self.points[-1]["epoch"] != module.epochs_done:
            self.points.append({"role": module.scorer.role, "epoch": module.epochs_done})
        return self.points[-1]


class Progress(Callback):
    """One bar for the whole run. Unlike Lightning's, it leaves stdout alone and suits a log file."""

    def on_train_start(self, trainer: Trainer, module: Any) -> None:
        done = trainer.fit_loop.total_batch_idx + 1
        self.bar = progress(f"train {module.scorer.role}", total_batches(trainer), "batches", done)
        self.bar.disable |= not trainer.is_global_zero

    def on_train_batch_end(self, *_: Any) -> None:
        self.bar.update()

    def on_train_end(self, *_: Any) -> None:
        self.bar.close()
