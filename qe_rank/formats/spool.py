"""Rows held on disk, so that all input is checked before any work starts, in flat memory."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from more_itertools import chunked

Item = TypeVar("Item")


class Spool(Generic[Item]):
    """It can be read any number of times. Its nameless file holds only what this process wrote."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (closed with this object)
        self._starts: list[int] = []
        self._count = 0
        for chunk in chunked(items, 256):
            self._starts.append(self._file.tell())
            self._count += len(chunk)
            pickle.dump(chunk, self._file)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Item]:
        for start in self._starts:
            self._file.seek(start)
            yield from pickle.load(self._file)

    def __del__(self) -> None:
        self._file.close()
