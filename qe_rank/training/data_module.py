"""Data loaders whose batches depend on the seed alone, however many devices share them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from lightning import LightningDataModule
from more_itertools import chunked
from torch.utils.data import DataLoader, Sampler

from qe_rank.training.examples import Examples


class ShuffledBatches(Sampler[list[int]]):
    """Yields one rank's share of each batch of an epoch, as indices of records.

    Args:
        count: The number of records.
        batch_size: Records in a batch, over all ranks. A last one too small to go round joins the one before.
        seed: With the epoch, this decides the order.
        rank: Which of the `ranks` this is.
        ranks: The processes that share each batch.
        bundles: As for `Examples`.
    """

    def __init__(
        self,
        count: int,
        batch_size: int,
        *,
        seed: int,
        rank: int = 0,
        ranks: int = 1,
        bundles: np.ndarray | None = None,
    ) -> None:
        self.count, self.seed, self.rank, self.ranks, self.bundles = count, seed, rank, ranks, bundles
        self.starts = range(0, count - ranks + 1, batch_size)
        self.epoch = 0
        self.resume_at = 0  # the batch at which the next epoch to run starts

    def set_epoch(self, epoch: int) -> None:
        """Lightning calls this before each epoch."""
        self.epoch = epoch

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[list[int]]:
        order = np.random.default_rng([self.seed, self.epoch]).permutation(self.count)
        if self.bundles is not None:
            order = order[self.bundles].argsort(kind="stable")
        first, self.resume_at = self.resume_at, 0
        for batch in np.split(order, self.starts[1:])[first:]:
            yield batch[self.rank :: self.ranks].tolist()


class ExampleModule(LightningDataModule):
    """Serves training and dev examples in batches, each a list of `Example`s."""

    def __init__(self, train: Examples, dev: Examples, *, batch_size: int, seed: int) -> None:
        super().__init__()
        self.train, self.dev, self.batch_size, self.seed = train, dev, batch_size, seed

    def setup(self, stage: str) -> None:
        assert self.trainer
        self.rank, self.ranks = self.trainer.global_rank, self.trainer.world_size
        self.train_batches = ShuffledBatches(
            len(self.train),
            self.batch_size,
            seed=self.seed,
            rank=self.rank,
            ranks=self.ranks,
            bundles=self.train.bundles,
        )

    def train_dataloader(self) -> DataLoader:
        return DataLoader(self.train, sampler=self.train_batches, batch_size=None, collate_fn=list)

    def val_dataloader(self) -> DataLoader:
        """No record is repeated to even the ranks out, so a rank's share of the last batch may be empty."""
        shares = [batch[self.rank :: self.ranks] for batch in chunked(range(len(self.dev)), self.batch_size)]
        return DataLoader(self.dev, sampler=shares, batch_size=None, collate_fn=list)

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        return batch  # it is text until the scorer reads it
