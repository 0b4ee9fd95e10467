"""Put a scorer, its data and its callbacks in a Lightning Trainer, and fit it."""

import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lightning import Callback, Trainer
from lightning.pytorch.callbacks import Checkpoint, ModelCheckpoint, ProgressBar
from lightning.pytorch.loggers import Logger
from lightning.pytorch.plugins.environments import LightningEnvironment
from lightning.pytorch.utilities import rank_zero_only
from lightning.pytorch.utilities.exceptions import MisconfigurationException, SIGTERMException
from more_itertools import always_iterable
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from qe_rank.errors import UserError, first_line
from qe_rank.models.losses import Loss
from qe_rank.models.scorer import Scorer
from qe_rank.runtime.hardware import Hardware
from qe_rank.storage.runs import RunFolder
from qe_rank.training.callbacks import CURVE_POINTS, Curve, Progress
from qe_rank.training.checkpoints import ResumeCheckpoint, SafeCheckpointIO
from qe_rank.training.data_module import ExampleModule
from qe_rank.training.examples import Examples
from qe_rank.training.modules import OptimizerFactory, QualityEstimator, Ranker, ScorerModule


def is_first_rank() -> bool:
    """Under DDP the other ranks only train. The first also saves, evaluates and reports."""
    return rank_zero_only.rank == 0  # type: ignore[attr-defined]


@dataclass(frozen=True)
class Schedule:
    """The keys under `trainer` that are not arguments of Lightning's Trainer.

    Args:
        batch_size: Pairs for an estimator and sources for a ranker, over all devices together.
        checkpoint_seconds: The time between the checkpoints that a stopped run resumes from.
        decay: Whether the learning rate warms up, and then falls steadily to zero.
        backbone_lr_factor: The backbone's learning rate over the head's.
    """

    batch_size: PositiveInt
    checkpoint_seconds: NonNegativeFloat = 300
    decay: bool = False
    backbone_lr_factor: PositiveFloat = 1


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to train a scorer. Making one checks it, so that a mistake shows before any long work.

    Args:
        loss: Compares a batch's scores with its labels.
        optimizer: Makes an optimizer from groups of parameters.
        schedule: The batch size, and how the learning rate changes.
        hardware: Where to train.
        seed: Decides the order of the batches, and the dropout.
        trainer_arguments: Any of Lightning's. They replace those that this class would choose.
    """

    loss: Loss
    optimizer: OptimizerFactory
    schedule: Schedule
    hardware: Hardware
    seed: int
    trainer_arguments: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.schedule.batch_size < (ranks := self.hardware.ranks):
            raise UserError(
                f"trainer.batch_size is shared among {ranks} devices, so it must be {ranks} or more."
            )
        self._trainer([])

    def fit(
        self,
        scorer: Scorer,
        train: Examples,
        dev: Examples,
        *,
        folder: RunFolder,
        callbacks: Sequence[Callback] = (),
        logger: Logger | None = None,
    ) -> list[dict[str, Any]]:
        """Train `scorer` in place, from the checkpoint in `folder` if there is one, and return its curve.

        It ends with its final weights, unless a `ModelCheckpoint` that monitors a measure has kept better.
        """
        if len(train) < self.hardware.ranks:
            raise UserError(f"There are more devices than the {len(train)} training examples.")
        schedule, checkpoint, curve = self.schedule, folder.checkpoint(scorer.role), Curve()
        module = (QualityEstimator if scorer.role == "estimator" else Ranker)(
            scorer,
            loss=self.loss,
            optimizer=self.optimizer,
            seed=self.seed,
            decay=schedule.decay,
            backbone_lr_factor=schedule.backbone_lr_factor,
        )
        trainer = self._trainer(
            [ResumeCheckpoint(checkpoint, schedule.checkpoint_seconds), curve, *callbacks],
            logger=logger or False,
            default_root_dir=folder.path,
            limit_val_batches=None if len(dev) else 0,
            log_every_n_steps=self._logging_interval(train),
        )
        data = ExampleModule(train, dev, batch_size=schedule.batch_size, seed=self.seed)
        _run(trainer, module, data, checkpoint if checkpoint.exists() else None)
        _restore_best(trainer, module)
        scorer.zero_grad()
        module.to(self.hardware.device).finish(train, dev)
        return curve.points

    def _trainer(self, callbacks: list[Callback], **defaults: Any) -> Trainer:
        hardware, given = self.hardware, dict(self.trainer_arguments)
        callbacks = [*callbacks, *always_iterable(given.pop("callbacks", None))]
        has_bar = given.get("enable_progress_bar") or any(isinstance(c, ProgressBar) for c in callbacks)
        plugins: list[Any] = [SafeCheckpointIO(), *always_iterable(given.pop("plugins", None))]
        if hardware.ranks == 1:  # or Lightning would take a lone job under Slurm for one rank of many
            plugins.append(LightningEnvironment())
        defaults |= {
            "accelerator": hardware.accelerator,
            "devices": hardware.devices,
            "num_nodes": hardware.nodes,
            "precision": "bf16-mixed" if hardware.precision == "bfloat16" else "32-true",
            # Some backbones have weights that only pretraining used, such as XLNet's mask embedding.
            "strategy": "ddp_find_unused_parameters_true" if hardware.ranks > 1 else "auto",
            "plugins": plugins,
            "callbacks": callbacks if has_bar else [*callbacks, Progress()],
            "enable_checkpointing": any(isinstance(callback, Checkpoint) for callback in callbacks),
            "enable_progress_bar": has_bar,
            "enable_model_summary": False,
            "num_sanity_val_steps": 0,
            "inference_mode": False,  # it would leave tensors in the model that training cannot use
            "use_distributed_sampler": False,  # the data module shares the batches out
        }
        defaults.setdefault("logger", False)
        try:
            return Trainer(**defaults | given)
        except (MisconfigurationException, ValueError, TypeError) as error:
            raise UserError(f"trainer: {first_line(error)}") from error

    def _logging_interval(self, train: Examples) -> int:
        """Return the steps that give a logger about as many points as the curve has."""
        given = self.trainer_arguments
        records_per_step = self.schedule.batch_size * given.get("accumulate_grad_batches", 1)
        return max(1, (given.get("max_epochs") or 1) * len(train) // records_per_step // CURVE_POINTS)


def _run(trainer: Trainer, module: ScorerModule, data: ExampleModule, checkpoint: Path | None) -> None:
    """Fit, and undo what Lightning makes of the signals that stop a process."""
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        trainer.fit(module, datamodule=data, ckpt_path=checkpoint)
    except SIGTERMException:
        raise SystemExit(128 + signal.SIGTERM) from None  # Lightning's own exit code would mean success
    except SystemExit as error:
        if not isinstance(error.__context__, KeyboardInterrupt):
            raise
        signal.signal(signal.SIGINT, on_interrupt)
        raise KeyboardInterrupt from None
    except MisconfigurationException as error:
        raise UserError(first_line(error)) from error


def _restore_best(trainer: Trainer, module: ScorerModule) -> None:
    for callback in trainer.checkpoint_callbacks:
        if isinstance(callback, ModelCheckpoint) and callback.monitor and callback.best_model_path:
            best = SafeCheckpointIO().load_checkpoint(callback.best_model_path)
            module.load_state_dict(best["state_dict"], strict=False)
            return
