"""The two Lightning modules, and the steps that they share."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
import xxhash
from lightning import LightningModule
from lightning.pytorch.plugins import Precision
from lightning.pytorch.utilities import GradClipAlgorithmType
from more_itertools import chunked
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR

from qe_rank.errors import UserError
from qe_rank.models.losses import Loss, PearsonLoss, WordLoss, weighted_mean
from qe_rank.models.scorer import Scorer
from qe_rank.models.word_head import WordHead
from qe_rank.stats.significance import safe_margin
from qe_rank.training.calibration import calibrate
from qe_rank.training.examples import Example, Examples

OptimizerFactory = Callable[..., Optimizer]

WARM_UP = 20  # with `decay`, the rate rises over the first twentieth of the steps


class Scored(NamedTuple):
    """A tensor [examples] of each. Labels run from 0 to 1, and groups and sources are given by number."""

    scores: Tensor
    labels: Tensor
    groups: Tensor
    weights: Tensor
    sources: Tensor
    word_losses: Tensor


class ScorerModule(LightningModule):
    """Trains a scorer. Callbacks can monitor `train_loss`, `dev_loss` and `dev_pearson`.

    Args:
        scorer: The model, which is trained in place.
        loss: Compares a batch's scores with its labels.
        optimizer: Makes an optimizer from groups of parameters.
        seed: Decides the dropout.
        decay: Whether the learning rate warms up, and then falls steadily to zero.
        backbone_lr_factor: The backbone's learning rate over the head's.
    """

    def __init__(
        self,
        scorer: Scorer,
        *,
        loss: Loss,
        optimizer: OptimizerFactory,
        seed: int,
        decay: bool = False,
        backbone_lr_factor: float = 1,
    ) -> None:
        super().__init__()
        self.scorer, self.loss, self.make_optimizer, self.seed = scorer, loss, optimizer, seed
        self.decay, self.backbone_lr_factor = decay, backbone_lr_factor
        self.strict_loading = False  # a checkpoint leaves out the frozen weights
        self.epochs_done = 0.0  # counting the batch in hand
        self._dev_batches: list[Scored] = []

    def loss_groups(self, groups: Tensor) -> Tensor:
        """Return which examples of a training batch the loss compares."""
        raise NotImplementedError

    def finish(self, train: Examples, dev: Examples) -> None:
        """Give the scorer its last touches, once its weights are final."""

    def forward(self, batch: list[Example]) -> Scored:
        segments, labels = [example.segment for example in batch], [example.label for example in batch]
        sources = [xxhash.xxh32_intdigest(segment.source.encode()) for segment in segments]
        scores = word_losses = torch.zeros(len(batch), device=self.device)
        if batch and isinstance(self.loss, WordLoss):
            scores, tagged = self.scorer.tag(segments)
            word_losses = self.loss.of_tags(tagged, labels)
        elif batch:
            scores = self.scorer(segments)
        return Scored(
            scores,
            torch.tensor([label.score / 100 for label in labels], device=self.device),
            torch.tensor([label.group for label in labels], dtype=torch.long, device=self.device),
            torch.tensor([label.weight for label in labels], dtype=torch.float, device=self.device),
            torch.tensor(sources, dtype=torch.long, device=self.device),
            word_losses,
        )

    def on_train_batch_start(self, batch: list[Example], batch_idx: int) -> None:
        batches_done = self.current_epoch * int(self.trainer.num_training_batches) + batch_idx + 1
        self.epochs_done = batches_done / self.trainer.num_training_batches
        # Dropout depends on the position alone, so a resumed run repeats an undisturbed one.
        position = [self.seed, batches_done, self.global_rank]
        torch.manual_seed(int(np.random.SeedSequence(position).generate_state(1)[0]))

    def training_step(self, batch: list[Example]) -> Tensor:
        scored = self._gather(self(batch))
        with torch.autocast(self.device.type, enabled=False):
            loss = self._total_loss(scored._replace(groups=self.loss_groups(scored.groups)))
        if not loss.isfinite():
            raise UserError("The loss is no longer finite. Try a lower optimizer.lr.")
        self._log_measures(train_loss=loss)
        # DDP averages gradients over ranks, but each rank holds only its part of the one loss.
        return loss * self.trainer.world_size

    def validation_step(self, batch: list[Example]) -> None:
        self._dev_batches.append(self(batch))

    def on_validation_epoch_end(self) -> None:
        """A correlation is no mean over batches, so the dev set is measured whole."""
        scored = self._gather(Scored(*map(torch.cat, zip(*self._dev_batches, strict=True))))
        self._dev_batches.clear()
        pearson = -PearsonLoss()(scored.scores, scored.labels, scored.groups)
        self._log_measures(dev_loss=self._total_loss(scored), dev_pearson=pearson)

    def configure_optimizers(self) -> Any:
        parts = self.scorer.backbone, self.scorer.head
        optimizer = self.make_optimizer(
            [{"params": [weight for weight in part.parameters() if weight.requires_grad]} for part in parts]
        )
        optimizer.param_groups[0]["lr"] *= self.backbone_lr_factor
        if not self.decay:
            return optimizer
        if not 0 < (steps := self.trainer.estimated_stepping_batches) < float("inf"):
            raise UserError("trainer.decay needs an end to aim for. Set trainer.max_epochs or max_steps.")
        schedule = LambdaLR(optimizer, lambda done: min(WARM_UP * (done + 1), steps - done) / steps)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def configure_gradient_clipping(
        self,
        optimizer: Optimizer,
        gradient_clip_val: float | None = None,
        gradient_clip_algorithm: str | None = None,
    ) -> None:
        """Lightning will not clip for a fused optimizer in mixed precision, though bfloat16 allows it."""
        plugin = Precision() if self.trainer.precision == "bf16-mixed" else self.trainer.precision_plugin
        algorithm = GradClipAlgorithmType(gradient_clip_algorithm or "norm")
        plugin.clip_gradients(optimizer, gradient_clip_val or 0, algorithm)

    def on_fit_start(self) -> None:
        self.train()  # pretrained models arrive with dropout off, and Lightning leaves them so
        if self.device.type == "cpu" and self.trainer.world_size == 1:
            # A dense gradient for a 100,000-word vocabulary costs more than the pass that it comes from.
            for module in self.modules():
                if isinstance(module, nn.Embedding) and module.num_embeddings > 10_000:
                    module.sparse = True

    def on_before_optimizer_step(self, optimizer: Optimizer) -> None:
        for weight in self.parameters():
            if weight.grad is not None and weight.grad.is_sparse:
                weight.grad = weight.grad.to_dense()

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        for name, weight in self.named_parameters():
            if not weight.requires_grad:
                del checkpoint["state_dict"][name]

    def _total_loss(self, scored: Scored) -> Tensor:
        loss = self.loss.weighted(scored.scores, scored.labels, scored.groups, scored.weights)
        if not isinstance(self.loss, WordLoss):
            return loss
        rival_losses = self.loss.of_rivals(scored.scores, scored.labels, scored.sources)
        return loss + weighted_mean(scored.word_losses + rival_losses, scored.weights)

    def _log_measures(self, **measures: Tensor) -> None:
        """Loggers get them under the scorer's role, since one job may train two."""
        self.log_dict(measures, logger=False, batch_size=1)
        if self.trainer.loggers:
            named = {f"{self.scorer.role}/{name}": value for name, value in measures.items()}
            self.log_dict(named | {"epoch": torch.tensor(self.epochs_done)}, batch_size=1)

    def _gather(self, scored: Scored) -> Scored:
        """Join every rank's tensors, whatever their lengths. Gradients flow through this rank's."""
        if self.trainer.world_size == 1:
            return scored
        ranks: list[Any] = [None] * self.trainer.world_size
        torch.distributed.all_gather_object(ranks, [tensor.detach().cpu() for tensor in scored])
        ranks[self.global_rank] = scored
        columns = zip(*ranks, strict=True)
        return Scored(*(torch.cat([part.to(self.device) for part in column]) for column in columns))


class QualityEstimator(ScorerModule):
    """Learns human scores. Its loss compares all the pairs of a batch."""

    CALIBRATION_ROWS = 2000

    def loss_groups(self, groups: Tensor) -> Tensor:
        return torch.zeros_like(groups)

    def finish(self, train: Examples, dev: Examples) -> None:
        """Record the constant baseline. If the loss only ordered the scores, fit them to the labels."""
        self.scorer.label_mean.fill_(np.mean(train.records["label"][:]))
        self.scorer.slope.fill_(100)  # a saved model that training started from may have had another scale
        self.scorer.intercept.fill_(0)
        if isinstance(self.scorer.head, WordHead):
            calibrate(self.scorer, self.scorer.head, train, dev)
        if self.loss.sets_scale:
            return
        sample = train.sample(self.CALIBRATION_ROWS)
        scores = np.array(self.scorer.predict([example.segment for example in sample])) / 100
        labels = np.array([example.label.score for example in sample])
        slope = np.cov(scores, labels, bias=True)[0, 1] / scores.var() if scores.var() else 0
        if slope > 0:  # otherwise it has learned nothing, and a fit would only flip or flatten the scores
            self.scorer.slope.fill_(slope)
            self.scorer.intercept.fill_(labels.mean() - slope * scores.mean())


class Ranker(ScorerModule):
    """Learns a metric's order. Its loss compares only the candidates of one source."""

    def loss_groups(self, groups: Tensor) -> Tensor:
        return groups

    def finish(self, train: Examples, dev: Examples) -> None:
        """Set the margin: how far a candidate must lead the original, which comes first, to replace it."""
        leads, gains = [], []
        for block in chunked(range(len(dev)), 256):
            groups = [dev[[index]] for index in block]
            predicted = iter(self.scorer.predict([example.segment for group in groups for example in group]))
            for group in groups:
                scores = np.array([next(predicted) for _ in group])
                leads.append(scores.max() - scores[0])
                gains.append(group[scores.argmax()].label.score - group[0].label.score)
        self.scorer.margin = safe_margin(np.array(leads), np.array(gains))
