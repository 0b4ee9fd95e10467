"""One cache for every costly step, keyed per item on content and settings.

A stage's folder holds Arrow files that never change. Each writer adds files under names of its own, by
renaming, so any number of jobs can share a folder on any file system, with no locks. Values are read by
memory map; the index in memory takes 24 bytes an item.
"""

import logging
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from more_itertools import chunked

from qe_rank.errors import UserError
from qe_rank.runtime.meter import Meter
from qe_rank.runtime.progress import progress
from qe_rank.storage.files import atomic, cache_root, require_space, write_json
from qe_rank.storage.fingerprints import fingerprint

log = logging.getLogger(__name__)

Item = TypeVar("Item")

# Raise this when a stage starts to give other values for the same settings.
VERSION = 1
INDEX_ENTRY = np.dtype([("segment", np.int32), ("row", np.int32)])


class Cache:
    """The values of one `stage` under one set of `settings`, which must name all that changes a value."""

    def __init__(self, stage: str, settings: Mapping[str, Any], value_type: pa.DataType) -> None:
        self.stage = stage
        self.settings = dict(settings)
        self.folder = cache_root() / "stages" / stage / fingerprint([VERSION, self.settings])
        self.schema = pa.schema({"key": pa.binary(16), "value": value_type})
        self._names: set[str] = set()
        self._segments: list[pa.Array] = []
        self._seconds: list[float | None] = []  # for one item of each segment
        self._keys = np.empty(0, "S16")
        self._entries = np.empty(0, INDEX_ENTRY)

    def map(
        self,
        compute: Callable[[list[Item]], Sequence[Any]],
        items: Sequence[Item],
        chunk_size: int,
        size: Callable[[Item], int] | None = None,
    ) -> list[pa.Scalar]:
        """Each item's value. Missing items are computed once each, and saved chunk by chunk.

        `size` estimates a value's bytes. With it, the disk is checked first, and items of like size share a
        chunk, which spares `compute` most padding.
        """
        keys = np.frombuffer(bytes.fromhex("".join(map(fingerprint, items))), "S16")
        if len(self._missing(keys)):
            self._refresh()  # another job may have done the work
        if len(missing := self._missing(keys)):
            pending = missing.tolist()
            if size:
                pending.sort(key=lambda index: -size(items[index]))
                require_space(
                    self.folder, sum(size(items[index]) for index in pending), f"Stage {self.stage}"
                )
            write_json(self.folder / "settings.json", self.settings)
            with progress(self.stage, len(pending), "items") as bar:
                for chunk in chunked(pending, chunk_size):
                    start = time.perf_counter()
                    values = compute([items[index] for index in chunk])
                    self._append(keys[chunk], values, time.perf_counter() - start)
                    bar.update(len(chunk))
            self._refresh()
            if len(self._missing(keys)):
                raise UserError(f"{self.folder} was cleared while this job was filling it. Run it again.")
        entries = self._entries[self._keys.searchsorted(keys)]
        if Meter.open:
            Meter.open.note(
                ((id(self), *entry), 0) for entry in entries[missing].tolist()
            )  # it saw these made
            Meter.open.note(((id(self), *entry), self._seconds[entry[0]]) for entry in entries.tolist())
        return [self._segments[segment][row] for segment, row in entries.tolist()]

    def size(self) -> int:
        """Bytes on disk."""
        return sum(file.stat().st_size for file in self.folder.glob("*.arrow"))

    def _missing(self, keys: np.ndarray) -> np.ndarray:
        """Where each key that the index lacks first occurs."""
        absent = np.flatnonzero(self._keys.searchsorted(keys) == self._keys.searchsorted(keys, "right"))
        return np.sort(absent[np.unique(keys[absent], return_index=True)[1]])

    def _append(self, keys: np.ndarray, values: Sequence[Any], seconds: float) -> None:
        key_column = pa.Array.from_buffers(pa.binary(16), len(keys), [None, pa.py_buffer(keys.tobytes())])
        batch = pa.record_batch([key_column, values], schema=self.schema)
        with (
            atomic(self.folder / f"{uuid.uuid4().hex}.arrow") as path,
            pa.ipc.new_file(str(path), self.schema) as writer,
        ):
            writer.write_batch(batch, {"seconds": str(seconds)})

    def _refresh(self) -> None:
        """Index the files that have appeared since the last look."""
        keys, entries = [], []
        for name in sorted({path.name for path in self.folder.glob("*.arrow")} - self._names):
            self._names.add(name)
            try:
                with pa.memory_map(str(self.folder / name)) as file:
                    batch, notes = pa.ipc.open_file(file).get_batch_with_custom_metadata(0)
            except pa.ArrowInvalid:
                log.warning("Ignoring the damaged cache file %s", self.folder / name)
                continue
            keys.append(np.frombuffer(batch["key"].buffers()[1], "S16", len(batch)))
            entries.append(np.array([(len(self._segments), row) for row in range(len(batch))], INDEX_ENTRY))
            self._seconds.append(float(notes["seconds"]) / len(batch) if notes else None)
            self._segments.append(batch["value"])
        if keys:
            new_keys, first = np.unique(np.concatenate(keys), return_index=True)
            places = self._keys.searchsorted(new_keys, "right")
            self._keys = np.insert(self._keys, places, new_keys)
            self._entries = np.insert(self._entries, places, np.concatenate(entries)[first])
