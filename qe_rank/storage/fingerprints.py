"""Hashes that identify values, files and code."""

import ast
import inspect
import json
import uuid
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import xxhash

from qe_rank.storage.files import files_under


def fingerprint(value: Any) -> str:
    """Return a 128-bit hash of anything that JSON can hold."""
    return xxhash.xxh3_128_hexdigest(json.dumps(value, sort_keys=True).encode())


def fingerprint_files(files: Iterable[Path]) -> str:
    """Return a 128-bit hash of the files' contents, wherever they lie."""
    digest = xxhash.xxh3_128()
    for file in files:
        with file.open("rb") as content:
            while block := content.read(1 << 20):
                digest.update(block)
        digest.update(b"\0")
    return digest.hexdigest()


def fingerprint_file_states(paths: Iterable[Path]) -> str:
    """Return a hash of where some files or folders' files are, their sizes and when they last changed."""
    states = [(file.resolve(), file.stat()) for path in paths for file in files_under(path) if file.exists()]
    return fingerprint(
        [(str(file), state.st_size, state.st_mtime_ns, state.st_ino) for file, state in states]
    )


def fingerprint_code(*parts: Any) -> str:
    """Return a hash of the source files that define some modules, classes or functions.

    A cache whose settings hold it misses after that code is edited. Comments and layout do not count.
    """
    return fingerprint([_fingerprint_definition(part) for part in parts])


@cache
def _fingerprint_definition(part: Any) -> str:
    try:
        source = inspect.getsource(inspect.getmodule(part) or part)
    except (OSError, TypeError):  # it was typed at a prompt, so it may differ in the next process
        return uuid.uuid4().hex
    return fingerprint([getattr(part, "__qualname__", ""), ast.unparse(ast.parse(source))])
