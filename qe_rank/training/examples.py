"""A data set's records, as rows of texts with labels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from datasets import Dataset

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
        return [example for record in _records(self.records[indices]) for example in self.unpack(record)]

    def sample(self, count: int) -> list[Example]:
        """Those of up to `count` records, spread evenly."""
        return self.take(list(range(0, len(self), -(-len(self) // count))))

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        for block in self.records.iter(1024):
            for record in _records(block):
                yield from ((record["row"], example.texts) for example in self.unpack(record))


def _records(columns: dict[str, list]) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))
