"""The batches of a whole run, as one stream that can start anywhere.

Lightning sees the stream as a single epoch. Its own loop counters replay batches after a second restart,
whereas here a run's position is one number.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from lightning import LightningDataModule

from qe_rank.training.examples import Example, Examples


class Batch(NamedTuple):
    number: int  # batches done once this one is
    epoch: float  # and epochs
    examples: list[Example]


@dataclass(frozen=True)
class Batches:
    """One rank's share of each batch after the first `done`. `size` counts records over all ranks.

    The order depends on the seed alone, so any number of ranks train on the same batches.
    """

    examples: Examples
    size: int
    epochs: int
    seed: int
    done: int = 0
    rank: int = 0
    ranks: int = 1

    @cached_property
    def starts(self) -> list[int]:
        """Where each batch of an epoch starts. A last one too small to go round joins the one before it."""
        return list(range(0, len(self.examples) - self.ranks + 1, self.size))

    @property
    def total(self) -> int:
        return self.epochs * len(self.starts)

    def __len__(self) -> int:
        return self.total - self.done

    def __iter__(self) -> Iterator[Batch]:
        per_epoch = len(self.starts)
        for epoch in range(self.done // per_epoch, self.epochs):
            order = np.random.default_rng([self.seed, epoch]).permutation(len(self.examples))
            for number, indices in enumerate(np.split(order, self.starts[1:]), epoch * per_epoch + 1):
                if number > self.done:
                    own = self.examples.take(indices[self.rank :: self.ranks].tolist())
                    yield Batch(number, number / per_epoch, own)


class BatchModule(LightningDataModule):
    def __init__(self, batches: Batches) -> None:
        super().__init__()
        self.batches = batches

    def train_dataloader(self) -> Batches:
        return replace(self.batches, rank=self.trainer.global_rank if self.trainer else 0)

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        return batch  # it is text until the scorer reads it
