"""Hashes that identify values, files and code."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import xxhash


def fingerprint(value: Any) -> str:
    """A 128-bit hash of anything that JSON can hold."""
    return xxhash.xxh3_128_hexdigest(json.dumps(value, sort_keys=True).encode())


def fingerprint_files(files: Iterable[Path]) -> str:
    """A 128-bit hash of the files' contents, wherever they lie."""
    digest = xxhash.xxh3_128()
    for file in files:
        with file.open("rb") as content:
            while block := content.read(1 << 20):
                digest.update(block)
        digest.update(b"\0")
    return digest.hexdigest()
