"""From a data set's records to batches, in an order that survives a restart."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from datasets import Dataset
from lightning import LightningDataModule

from qe_rank.models.tokens import Row


class Example(NamedTuple):
    """A row of texts with its label, from 0 to 100. Correlation is measured among examples of one group."""

    texts: Row
    label: float
    group: int


@dataclass
class Examples:
    """Records, each of which holds one labelled pair or all the candidates of one source."""

    records: Dataset
    unpack: Callable[[Any], list[Example]]

    def __len__(self) -> int:
        return len(self.records)

    def take(self, indices: list[int]) -> list[Example]:
        return self._unpack(self.records[indices])

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        for block in self.records.iter(1024):
            for record in _records(block):
                yield from ((record["row"], example.texts) for example in self.unpack(record))

    def _unpack(self, columns: dict[str, list]) -> list[Example]:
        return [example for record in _records(columns) for example in self.unpack(record)]


class Batches:
    """One rank's share of each batch, for an epoch. Lightning saves and restores the position.

    The order depends on the seed and the epoch alone, so any number of ranks train on the same batches.
    """

    def __init__(self, examples: Examples, size: int, seed: int, rank: int = 0, ranks: int = 1) -> None:
        self.examples, self.seed, self.rank, self.ranks = examples, seed, rank, ranks
        # A last batch with too few records to go round joins the one before it.
        self.starts = [start for start in range(size, len(examples), size) if len(examples) - start >= ranks]
        self.served = 0

    def __len__(self) -> int:
        return len(self.starts) + 1

    def __iter__(self) -> Iterator[list[Example]]:
        epoch, position = divmod(self.served, len(self))
        order = np.random.default_rng([self.seed, epoch]).permutation(len(self.examples))
        for batch in np.split(order, self.starts)[position:]:
            self.served += 1
            yield self.examples.take(batch[self.rank :: self.ranks].tolist())

    def state_dict(self) -> dict[str, int]:
        return {"served": self.served}

    def load_state_dict(self, state: dict[str, int]) -> None:
        self.served = state["served"]


class ExampleModule(LightningDataModule):
    """`batch_size` counts records over all ranks together."""

    def __init__(self, train: Examples, batch_size: int, seed: int) -> None:
        super().__init__()
        self.train, self.batch_size, self.seed = train, batch_size, seed

    def train_dataloader(self) -> Batches:
        rank, ranks = (self.trainer.global_rank, self.trainer.world_size) if self.trainer else (0, 1)
        return Batches(self.train, self.batch_size, self.seed, rank, ranks)

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        return batch  # it is text until the scorer reads it


def _records(columns: dict[str, list]) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))
