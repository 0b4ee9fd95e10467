"""Random choices of rows that are the same in every run."""

import heapq
from collections.abc import Callable, Iterator
from itertools import repeat

import xxhash


def draw(text: str, seed: int = 0) -> float:
    """A number from 0 to 1 that looks random and depends only on the text and the seed."""
    return xxhash.xxh3_64_intdigest(text.encode(), seed) / 2**64


def whole_sources(
    columns: dict[str, list], limit: int | None, keep: Callable[[int], bool] = lambda row: True
) -> list[int]:
    """The places of up to `limit` rows that pass `keep`, in order, with all or none of each source's rows.

    Sets and pairs get equal shares as far as their rows go. A larger limit includes a smaller one's rows,
    and any limit but 0 takes at least one source.
    """
    if not columns or limit == 0:
        return []
    if limit is None:
        return list(filter(keep, range(len(columns["source"]))))
    pairs: dict[tuple[str, str], dict[str, list[int]]] = {}
    keys = zip(columns.get("set") or repeat(""), columns["pair"], strict=False)
    for row, (key, source) in enumerate(zip(keys, columns["source"], strict=True)):
        pairs.setdefault(key, {}).setdefault(source, []).append(row)

    def in_random_order(key: tuple[str, str]) -> Iterator[tuple[int, list[int]]]:
        """Each source's rows, after the count of those that come before them in their pair."""
        before = 0
        for source in sorted(pairs[key], key=lambda source: draw(f"{key[1]} {source}")):
            if rows := list(filter(keep, pairs[key][source])):
                yield before, rows
                before += len(rows)

    taken: list[int] = []
    for _, rows in heapq.merge(*map(in_random_order, pairs)):
        if taken and len(taken) + len(rows) > limit:
            break
        taken += rows
    return sorted(taken)
