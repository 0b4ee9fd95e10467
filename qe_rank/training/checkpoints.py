"""Checkpoints from which a stopped run gives exactly the numbers of an undisturbed one."""

import logging
import time
import zipfile
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from lightning import Callback, Trainer
from lightning.pytorch.plugins import TorchCheckpointIO

from qe_rank.errors import UserError, first_line
from qe_rank.storage.files import atomic

log = logging.getLogger(__name__)


class SafeCheckpointIO(TorchCheckpointIO):
    """Writes a checkpoint whole or not at all, and reads one only if it is intact and holds no code."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        with atomic(Path(path)) as draft, draft.open("wb") as file:
            try:
                torch.save(checkpoint, file)
            except RuntimeError as error:  # torch hides a full disk behind an error of its own
                raise error.__context__ or error from None

    def load_checkpoint(self, path: Any, *_: Any, **__: Any) -> dict[str, Any]:
        try:
            with zipfile.ZipFile(path) as archive:
                if archive.testzip():
                    raise zipfile.BadZipFile("its checksum is wrong")
            return torch.load(path, "cpu", weights_only=True)
        except (zipfile.BadZipFile, RuntimeError, UnpicklingError, EOFError) as error:
            raise UserError(
                f"The checkpoint {path} is damaged or cut off ({first_line(error)}). Delete it, and the same "
                "command trains this model from the start."
            ) from error


class ResumeCheckpoint(Callback):
    """Saves Lightning's whole state every so often, for `Trainer.fit(ckpt_path=...)`.

    Lightning's own `ModelCheckpoint` saves at the end of a batch, before the validation and the callbacks
    that may follow it, and a run that resumes from there skips or repeats them. This saves just before a
    batch, when all that is over and no gradient is pending.

    Args:
        path: The file, which each save replaces.
        seconds: The least time between saves.
    """

    def __init__(self, path: Path, seconds: float) -> None:
        self.path, self.seconds = path, seconds
        self._saved_at = time.monotonic()
        self._next_batch: int | None = None  # within its epoch; set only while saving or resuming

    def on_train_batch_start(self, trainer: Trainer, module: Any, batch: Any, batch_idx: int) -> None:
        if batch_idx % trainer.accumulate_grad_batches or not trainer.global_step:
            return
        if trainer.strategy.broadcast(time.monotonic() - self._saved_at >= self.seconds):
            self._next_batch = batch_idx
            trainer.save_checkpoint(self.path, weights_only=False)
            self._next_batch, self._saved_at = None, time.monotonic()

    def on_save_checkpoint(self, trainer: Trainer, module: Any, checkpoint: dict[str, Any]) -> None:
        """Lightning has already counted the batch that is about to start."""
        if self._next_batch is not None:
            counts = checkpoint["loops"]["fit_loop"]["epoch_loop.batch_progress"]
            counts["total"]["ready"] -= 1
            counts["current"]["ready"] -= 1
            counts["is_last_batch"] = False

    def state_dict(self) -> dict[str, Any]:
        return {"next_batch": self._next_batch}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._next_batch = state["next_batch"]

    def on_train_start(self, trainer: Any, module: Any) -> None:
        if self._next_batch is not None:
            log.info(f"Resuming at batch {self._next_batch + 1} of epoch {trainer.current_epoch + 1}.")
            trainer.datamodule.train_batches.resume_at, self._next_batch = self._next_batch, None
