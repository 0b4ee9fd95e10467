"""Train one scorer, carrying on from its checkpoint if there is one."""

import signal
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from lightning import Trainer
from lightning.pytorch.utilities.exceptions import SIGTERMException
from more_itertools import chunked
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from qe_rank.errors import UserError
from qe_rank.models.losses import Loss
from qe_rank.models.scorer import BLOCK, Scorer
from qe_rank.reporting.tracking import Tracker
from qe_rank.runtime.hardware import Hardware
from qe_rank.storage.files import cache_root, require_space
from qe_rank.training.batches import Batches, BatchModule
from qe_rank.training.callbacks import Checkpoint, Curve, Decay, ProgressBar
from qe_rank.training.examples import Examples
from qe_rank.training.modules import OptimizerFactory, QualityEstimator, Ranker
from qe_rank.training.ranks import trainer_options


@dataclass(frozen=True)
class Schedule:
    """`batch_size` counts pairs for an estimator and sources for a ranker, over all devices together."""

    max_epochs: PositiveInt
    batch_size: PositiveInt
    accumulate_grad_batches: PositiveInt = 1
    gradient_clip_val: PositiveFloat | None = None
    checkpoint_seconds: NonNegativeFloat = 300
    decay: bool = False
    backbone_lr_factor: PositiveFloat = 1


@dataclass(frozen=True)
class Recipe:
    loss: Loss
    optimizer: OptimizerFactory
    schedule: Schedule
    hardware: Hardware
    seed: int

    def __post_init__(self) -> None:
        if self.schedule.batch_size < (ranks := self.hardware.ranks):
            raise UserError(
                f"trainer.batch_size is shared among {ranks} devices, so it must be {ranks} or more."
            )

    def fit(
        self, scorer: Scorer, train: Examples, dev: Examples, checkpoint: Path, tracker: Tracker
    ) -> list[dict[str, Any]]:
        """Train `scorer` in place, and return its learning curve."""
        if len(train) < (ranks := self.hardware.ranks):
            raise UserError(f"There are more devices than the {len(train)} training examples.")
        self._encode_ahead(scorer.to(self.hardware.device), train, dev)
        schedule = self.schedule
        kind = QualityEstimator if scorer.role == "estimator" else Ranker
        module = kind(scorer, self.loss, self.optimizer, self.seed, schedule.backbone_lr_factor)
        saver = Checkpoint(checkpoint, schedule.checkpoint_seconds)
        batches = Batches(train, schedule.batch_size, schedule.max_epochs, self.seed, saver.done, ranks=ranks)
        curve = Curve(batches, dev, tracker)
        trainer = Trainer(
            **trainer_options(self.hardware),
            max_epochs=1,  # the batches run through all of ours
            accumulate_grad_batches=schedule.accumulate_grad_batches,
            gradient_clip_val=schedule.gradient_clip_val,
            callbacks=[curve, ProgressBar(batches), *[Decay(batches)] * schedule.decay, saver],
            logger=False,
            enable_checkpointing=False,
            enable_model_summary=False,
            enable_progress_bar=False,
            use_distributed_sampler=False,
        )
        try:
            trainer.fit(module, datamodule=BatchModule(batches))
        except SIGTERMException:
            raise SystemExit(128 + signal.SIGTERM) from None  # Lightning's own exit code would mean success
        scorer.zero_grad()
        module.to(self.hardware.device).finish(train, dev)
        return curve.points

    def _encode_ahead(self, scorer: Scorer, train: Examples, dev: Examples) -> None:
        """Report unreadable text, fill a frozen backbone's cache, and let a pooled head see its features."""
        survey = scorer.survey(train.numbered_rows(), "the training data")
        if caches := [(own.cache, own.state_bytes) for own in scorer.backbones if own.cache]:
            needed = sum(size * survey.tokens - cache.size() for cache, size in caches)
            require_space(cache_root(), needed, "The frozen backbone's states (backbone.cache)")
            for examples in (train, dev):
                for block in chunked((row for _, row in examples.numbered_rows()), BLOCK):
                    scorer.remember(block)
        if scorer.pooled:
            rows, labels, groups = zip(*train.sample(scorer.pooled.sample_size), strict=True)
            with torch.no_grad():
                features = scorer.eval().features(rows)
                scorer.pooled.adapt(
                    features, features.new_tensor(labels) / 100, torch.tensor(groups).to(features.device)
                )
