"""Run a costly step only on the items that the cache lacks."""

import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from more_itertools import chunked

from qe_rank.errors import ItemError, UserError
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
    on_failure: Callable[[Item, ItemError], object] | None = None,
) -> list[pa.Scalar]:
    """Return each item's value. Those that are missing are computed once each, and stored.

    Args:
        compute: Gives a value for each item of a list, or an error, which is raised once the rest are stored.
        items: What to compute.
        cache: Where the values are kept.
        chunk_size: Items between writes to the cache, and so the most that a crash can lose.
        key: Gives all of an item that decides its value. By default that is the item itself.
        size: Estimates a value's bytes. With it the disk is checked first, and items of like size share a
            chunk, which spares `compute` most padding.
        on_failure: Is told of each `ItemError` instead, and that item's value is null.
    """
    keys = item_keys(map(key, items) if key else items)
    failed = np.zeros(len(items), bool)
    if missing := cache.missing(keys):
        if size:
            missing.sort(key=lambda index: -size(items[index]))
            require_space(cache.folder, sum(size(items[index]) for index in missing), f"Stage {cache.stage}")
        with progress(cache.stage, len(missing), "items") as bar:
            for chunk in chunked(missing, chunk_size):
                errors = _compute_and_store(compute, [items[index] for index in chunk], keys[chunk], cache)
                for place, error in errors.items():
                    index = chunk[place]
                    if not isinstance(error, ItemError):
                        raise error
                    if not on_failure:
                        raise UserError(f"{error} The text began: {str(items[index])[:60]!r}")
                    on_failure(items[index], error)
                    failed |= keys == keys[index]
                bar.update(len(chunk))
        if cache.missing(keys[~failed]):
            raise UserError(f"{cache.folder} was cleared while this job was filling it. Run it again.")
    entries = cache.get(keys[~failed])
    if meter := OPEN_METER.get():
        meter.charge(((cache.folder, made), 0) for made in keys[missing])  # its clock saw these made
        meter.charge(
            ((cache.folder, read), entry.seconds) for read, entry in zip(keys[~failed], entries, strict=True)
        )
    values = (entry.value for entry in entries)
    return [pa.NA if has_failed else next(values) for has_failed in failed]


def _compute_and_store(
    compute: Callable, items: list, keys: np.ndarray, cache: Cache
) -> dict[int, UserError]:
    """Return the errors by their item's place, those that stop a job first."""
    start = time.perf_counter()
    values = list(compute(items))
    if len(values) != len(items):
        raise ValueError(f"Stage {cache.stage} must return a list of the same length as it was given.")
    errors = {place: value for place, value in enumerate(values) if isinstance(value, UserError)}
    if good := [place for place in range(len(values)) if place not in errors]:
        cache.add(keys[good], [values[place] for place in good], time.perf_counter() - start)
    return dict(sorted(errors.items(), key=lambda entry: isinstance(entry[1], ItemError)))
