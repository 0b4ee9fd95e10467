"""Cut work into pieces."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")

# Segments that each job holds at one time: enough to sort into batches of like length.
BLOCKS = {"score": 2048, "rerank": 512, "translate": 512}


def token_budget(device: str) -> int:
    """Padded tokens in one pass of an encoder. A CPU is fastest while the activations fit its caches."""
    return 1024 if device == "cpu" else 16384


def length_batches(lengths: Sequence[int], budget: int, most_padding: float = math.inf) -> list[list[int]]:
    """Group indices by similar length, so that each batch has at most `budget` tokens, padding included."""
    batches: list[list[int]] = []
    padding = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        batch = batches[-1] if batches else None
        width = lengths[batch[0]] if batch else 0
        padding += width - lengths[index]
        if batch and (len(batch) + 1) * width <= budget and padding <= most_padding:
            batch.append(index)
        else:
            batches.append([index])
            padding = 0
    return batches


def map_batches(
    compute: Callable[[list[Item]], Iterable[Value]], items: Sequence[Item], batches: Iterable[list[int]]
) -> list[Value]:
    """Compute batch by batch, and return the values in the items' own order."""
    values: dict[int, Value] = {}
    for batch in batches:
        values.update(zip(batch, compute([items[index] for index in batch]), strict=True))
    return [values[index] for index in range(len(items))]
