"""The two Lightning modules, and the training step that they share."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from lightning import LightningModule
from more_itertools import chunked
from torch import Tensor, nn

from qe_rank.errors import UserError
from qe_rank.models.losses import Loss, PearsonLoss
from qe_rank.models.scorer import Scorer
from qe_rank.stats.significance import safe_margin
from qe_rank.training.batches import Batch
from qe_rank.training.examples import Example, Examples

OptimizerFactory = Callable[..., torch.optim.Optimizer]


class ScorerModule(LightningModule):
    def __init__(
        self, scorer: Scorer, loss: Loss, optimizer: OptimizerFactory, seed: int, backbone_lr_factor: float
    ) -> None:
        super().__init__()
        self.scorer, self.loss, self.optimizer, self.seed = scorer, loss, optimizer, seed
        self.backbone_lr_factor = backbone_lr_factor

    def loss_groups(self, groups: Tensor) -> Tensor:
        """Which examples of a batch the loss compares."""
        raise NotImplementedError

    def finish(self, train: Examples, dev: Examples) -> None:
        """The last touches, once the weights are final."""

    def configure_optimizers(self) -> torch.optim.Optimizer:
        parts = self.scorer.backbone, self.scorer.head
        groups = [{"params": [w for w in part.parameters() if w.requires_grad]} for part in parts]
        optimizer = self.optimizer(groups)
        optimizer.param_groups[0]["lr"] *= self.backbone_lr_factor
        return optimizer

    def on_fit_start(self) -> None:
        self.train()  # pretrained models arrive with dropout off, and Lightning leaves them so
        if self.device.type == "cpu" and self.trainer.world_size == 1:
            # A dense gradient for a 100,000-word vocabulary costs more than the pass that it comes from.
            for module in self.modules():
                if isinstance(module, nn.Embedding) and module.num_embeddings > 10_000:
                    module.sparse = True

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        for weight in self.parameters():
            if weight.grad is not None and weight.grad.is_sparse:
                weight.grad = weight.grad.to_dense()

    def training_step(self, batch: Batch) -> dict[str, Tensor]:
        # Dropout depends on the position alone, so a resumed run repeats an undisturbed one.
        position = [self.seed, batch.number, self.global_rank]
        torch.manual_seed(int(np.random.SeedSequence(position).generate_state(1)[0]))
        scores, labels, groups = self._gather(self._forward(batch.examples))
        with torch.autocast(self.device.type, enabled=False):
            loss = self.loss(scores, labels, self.loss_groups(groups))
        if not loss.isfinite():
            raise UserError("The loss is no longer finite. Try a lower optimizer.lr.")
        # DDP averages gradients over ranks, but each rank holds only its own part of the one loss.
        return {"loss": loss * self.trainer.world_size, "batch_loss": loss.detach()}

    @torch.no_grad()
    def measure(self, dev: Examples, batch_size: int) -> dict[str, float]:
        """Loss and mean within-group correlation over a whole data set. Each rank scores a share."""
        self.eval()
        own = range(self.global_rank, len(dev), self.trainer.world_size)
        parts = [self._forward(dev.take(indices)) for indices in chunked(own, batch_size)]
        nothing = self._tensors(torch.empty(0, device=self.device), [])
        scores, labels, groups = self._gather(tuple(map(torch.cat, zip(nothing, *parts, strict=True))))
        self.train()
        return {
            "dev_loss": self.loss(scores, labels, groups).item(),
            "dev_pearson": -PearsonLoss()(scores, labels, groups).item(),
        }

    def _forward(self, batch: list[Example]) -> tuple[Tensor, ...]:
        return self._tensors(self.scorer([example.texts for example in batch]), batch)

    def _tensors(self, scores: Tensor, batch: list[Example]) -> tuple[Tensor, ...]:
        labels = torch.tensor([example.label / 100 for example in batch], device=self.device)
        groups = torch.tensor([example.group for example in batch], dtype=torch.long, device=self.device)
        return scores, labels, groups

    def _gather(self, own: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
        """Join every rank's tensors, whatever their lengths. Gradients flow through this rank's."""
        if self.trainer.world_size == 1:
            return own
        ranks: list[Any] = [None] * self.trainer.world_size
        torch.distributed.all_gather_object(ranks, [tensor.detach().cpu() for tensor in own])
        ranks[self.global_rank] = own
        return tuple(
            torch.cat([part.to(self.device) for part in parts]) for parts in zip(*ranks, strict=True)
        )


class QualityEstimator(ScorerModule):
    """Learns human scores. Its loss compares all the pairs of a batch."""

    CALIBRATION_ROWS = 2000

    def loss_groups(self, groups: Tensor) -> Tensor:
        return torch.zeros_like(groups)

    def finish(self, train: Examples, dev: Examples) -> None:
        """Record the constant baseline. If the loss only ordered the scores, fit them to the labels."""
        self.scorer.label_mean.fill_(np.mean(train.records["label"][:]))
        if self.loss.sets_scale:
            return
        sample = train.sample(self.CALIBRATION_ROWS)
        scores = np.array(self.scorer.predict([example.texts for example in sample])) / 100
        labels = np.array([example.label for example in sample])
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
            groups = [dev.take([index]) for index in block]
            scores = iter(self.scorer.predict([example.texts for group in groups for example in group]))
            for group in groups:
                own = np.array([next(scores) for _ in group])
                leads.append(own.max() - own[0])
                gains.append(group[own.argmax()].label - group[0].label)
        self.scorer.margin = safe_margin(np.array(leads), np.array(gains))
