"""The values of a costly step, kept on disk under a key for each item.

A stage's folder holds Arrow files that never change. Each writer adds files under names of its own, by
renaming, so any number of jobs can share a folder on any file system, with no locks. A file's name ends with
its checksum, which is checked before its first value is used. Values are read by memory map, and the index
in memory takes 24 bytes an item.
"""

import logging
import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import xxhash

from qe_rank.storage.files import cache_root, write_bytes, write_json
from qe_rank.storage.fingerprints import fingerprint

log = logging.getLogger(__name__)

FORMAT_VERSION = 2
LOCATION = np.dtype([("file", np.int32), ("row", np.int32)])


class Entry(NamedTuple):
    value: pa.Scalar
    seconds: float  # what it took to compute


@dataclass
class CacheFile:
    path: Path
    content: pa.Buffer
    values: pa.Array
    seconds_per_item: float

    @cached_property
    def is_intact(self) -> bool:
        return self.path.stem.endswith(xxhash.xxh3_64_hexdigest(self.content))


def item_keys(items: Iterable[Any]) -> np.ndarray:
    """A 16-byte key for each item, which may be anything that JSON can hold."""
    return np.frombuffer(bytes.fromhex("".join(map(fingerprint, items))), "S16")


class Cache:
    """The stored values of one stage under one set of settings.

    Args:
        stage: The step's name, such as `translate`.
        settings: Everything but the item that changes a value.
        value_type: The Arrow type of one value.
    """

    def __init__(self, stage: str, settings: Mapping[str, Any], value_type: pa.DataType) -> None:
        self.stage, self.settings = stage, dict(settings)
        self.folder = cache_root() / "stages" / stage / fingerprint([FORMAT_VERSION, self.settings])
        self._schema = pa.schema({"key": pa.binary(16), "value": value_type})
        self._seen: set[Path] = set()
        self._files: list[CacheFile] = []
        self._keys = np.empty(0, "S16")  # sorted
        self._locations = np.empty(0, LOCATION)

    def missing(self, keys: np.ndarray) -> list[int]:
        """Return where each key that has no intact value first occurs in `keys`."""
        if self._absent(keys).any():
            self._index_new_files()  # another job may have done the work
        while self._discard_damaged_files(keys):
            pass  # a key may now lead to another file that holds it
        absent = np.flatnonzero(self._absent(keys))
        return np.sort(absent[np.unique(keys[absent], return_index=True)[1]]).tolist()

    def get(self, keys: np.ndarray) -> list[Entry]:
        """Return the entries of keys that are not `missing`."""
        return [
            Entry(self._files[file].values[row], self._files[file].seconds_per_item)
            for file, row in self._locations[self._keys.searchsorted(keys)].tolist()
        ]

    def add(self, keys: np.ndarray, values: Sequence[Any], seconds: float) -> None:
        """Store values that together took `seconds` to compute."""
        key_column = pa.Array.from_buffers(pa.binary(16), len(keys), [None, pa.py_buffer(keys.tobytes())])
        batch = pa.record_batch([key_column, values], schema=self._schema)
        stream = pa.BufferOutputStream()
        with pa.ipc.new_file(stream, self._schema) as writer:
            writer.write_batch(batch, {"seconds": str(seconds)})
        content = stream.getvalue()
        if not (self.folder / "settings.json").exists():
            write_json(self.folder / "settings.json", self.settings)
        write_bytes(self.folder / f"{uuid.uuid4().hex}-{xxhash.xxh3_64_hexdigest(content)}.arrow", content)

    def size(self) -> int:
        """Return the bytes that it takes on disk."""
        return sum(file.stat().st_size for file in self.folder.glob("*.arrow"))

    def _absent(self, keys: np.ndarray) -> np.ndarray:
        return self._keys.searchsorted(keys) == self._keys.searchsorted(keys, "right")

    def _discard_damaged_files(self, keys: np.ndarray) -> bool:
        """Check the files that hold these keys, and return whether any was damaged."""
        places = self._keys.searchsorted(keys[~self._absent(keys)])
        numbers = np.unique(self._locations["file"][places]).tolist()
        damaged = [number for number in numbers if not self._files[number].is_intact]
        for number in damaged:
            _discard(self._files[number].path)
            kept = self._locations["file"] != number
            self._keys, self._locations = self._keys[kept], self._locations[kept]
        return bool(damaged)

    def _index_new_files(self) -> None:
        keys, locations = [], []
        for path in sorted(set(self.folder.glob("*.arrow")) - self._seen):
            self._seen.add(path)
            try:
                with pa.memory_map(str(path)) as file:
                    content = file.read_buffer()
                batch, notes = pa.ipc.open_file(content).get_batch_with_custom_metadata(0)
                file_keys = np.frombuffer(batch["key"].buffers()[1], "S16", len(batch))
                opened = CacheFile(path, content, batch["value"], float(notes["seconds"]) / len(batch))
            except (pa.ArrowException, ValueError, LookupError, TypeError, ZeroDivisionError):
                _discard(path)
                continue
            except OSError:  # another job has removed it, or Arrow cannot make sense of it
                continue
            keys.append(file_keys)
            locations.append(np.array([(len(self._files), row) for row in range(len(batch))], LOCATION))
            self._files.append(opened)
        if keys:
            new_keys = np.concatenate(keys)
            order = new_keys.argsort(kind="stable")
            places = self._keys.searchsorted(new_keys[order], "right")
            self._keys = np.insert(self._keys, places, new_keys[order])
            self._locations = np.insert(self._locations, places, np.concatenate(locations)[order])


def _discard(path: Path) -> None:
    log.warning("The cache file %s is damaged, so its values will be computed again.", path)
    with suppress(OSError):
        path.unlink()
