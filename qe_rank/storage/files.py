"""Files that are either whole or absent."""

import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from qe_rank.errors import NO_ROOM, UserError

PARTIAL_SUFFIX = ".partial"


def cache_root() -> Path:
    if folder := os.environ.get("QE_RANK_CACHE"):
        return Path(folder).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "qe_rank"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a place to write a file or a folder, which becomes `path` once it is safely on disk."""
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        for file in files_under(partial):
            with file.open("r+b") as written:
                os.fsync(written.fileno())
        partial.replace(path)
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        raise UserError(f"Cannot write {path}: {os.strerror(error.errno)}.") from error
    finally:
        remove(partial)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    elif os.path.lexists(path):
        path.unlink(missing_ok=True)


def files_under(path: Path) -> list[Path]:
    return sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    return _parse(path.read_bytes(), path)


def write_jsonl(path: Path, records: Iterable[Any]) -> None:
    with atomic(path) as partial, partial.open("w", encoding="utf-8") as file:
        for record in records:
            print(json.dumps(record, ensure_ascii=False, allow_nan=False), file=file)


def read_jsonl(path: Path) -> list[Any]:
    with path.open("rb") as file:
        return [_parse(line, path) for line in file if line.strip()]


def _parse(content: bytes, path: Path) -> Any:
    try:
        return json.loads(content)
    except ValueError as error:
        raise UserError(f"{path} is damaged: {error}.") from error


def require_space(folder: Path, needed: float, purpose: str) -> None:
    """Refuse now what would fill the disk later."""
    folder = folder.absolute()
    free = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free
    if needed > free:
        raise UserError(
            f"{purpose} would take about {needed / 1e9:.1f} GB in {folder}, which has {free / 1e9:.1f} GB "
            "free. Make room (see `qe-rank cache`), or use a larger disk: QE_RANK_CACHE moves the cache."
        )
