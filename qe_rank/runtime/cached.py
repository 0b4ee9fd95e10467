"""Run a costly step only on the items that the cache lacks."""

import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import pyarrow as pa
from more_itertools import chunked

from qe_rank.errors import UserError
from qe_rank.runtime.meter import OPEN_METER
from qe_rank.runtime.progress import progress
from qe_rank.storage.cache import Cache, item_keys
from qe_rank.storage.files import require_space

Item = TypeVar("Item")


def cached_map(
    compute: Callable[[list[Item]], Sequence[Any]],
    items: Sequence[Item],
    cache: Cache,
    *,
    chunk_size: int,
    key: Callable[[Item], Any] | None = None,
    size: Callable[[Item], int] | None = None,
) -> list[pa.Scalar]:
    """Return each item's value. Those that are missing are computed once each, and stored.

    Args:
        compute: Gives a value for each item of a list.
        items: What to compute.
        cache: Where the values are kept.
        chunk_size: Items between writes to the cache, and so the most that a crash can lose.
        key: Gives all of an item that decides its value. By default that is the item itself.
        size: Estimates a value's bytes. With it the disk is checked first, and items of like size share a
            chunk, which spares `compute` most padding.
    """
    keys = item_keys(map(key, items) if key else items)
    if missing := cache.missing(keys):
        if size:
            missing.sort(key=lambda index: -size(items[index]))
            require_space(cache.folder, sum(size(items[index]) for index in missing), f"Stage {cache.stage}")
        with progress(cache.stage, len(missing), "items") as bar:
            for chunk in chunked(missing, chunk_size):
                start = time.perf_counter()
                values = compute([items[index] for index in chunk])
                cache.add(keys[chunk], values, time.perf_counter() - start)
                bar.update(len(chunk))
        if cache.missing(keys):
            raise UserError(f"{cache.folder} was cleared while this job was filling it. Run it again.")
    entries = cache.get(keys)
    if meter := OPEN_METER.get():
        meter.charge(((cache.folder, keys[index]), 0) for index in missing)  # its clock saw these made
        meter.charge(((cache.folder, keys[index]), entry.seconds) for index, entry in enumerate(entries))
    return [entry.value for entry in entries]
