"""A data set's records, as segments with labels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import datasets
import numpy as np
from torch.utils.data import Dataset

from qe_rank.data.corpus import as_rows
from qe_rank.text.values import Label, Segment


class Example(NamedTuple):
    segment: Segment
    label: Label


@dataclass
class Examples(Dataset):
    """Records that unpack into examples. A batch is made of whole records.

    Args:
        records: Each holds one labelled translation, or all the candidates of one source.
        unpack: Gives a record's examples.
        bundles: A number for each record. Records with the same one stay together when they are shuffled.
    """

    records: datasets.Dataset
    unpack: Callable[[Any], list[Example]]
    bundles: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, indices: list[int]) -> list[Example]:
        """Return the examples of some records."""
        records = as_rows(self.records[indices]) if indices else []
        return [example for record in records for example in self.unpack(record)]

    def sample(self, count: int) -> list[Example]:
        """Return the examples of up to `count` records, spread evenly."""
        return self[list(range(0, len(self), -(-len(self) // count)))]

    def numbered_segments(self) -> Iterator[tuple[int, Segment]]:
        """Yield every segment with its record's row number."""
        for block in self.records.iter(1024):
            for record in as_rows(block):
                yield from ((record["row"], example.segment) for example in self.unpack(record))
