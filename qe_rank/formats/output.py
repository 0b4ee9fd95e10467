"""Output files: checked before the work, and replaced only when complete."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from qe_rank.errors import UserError
from qe_rank.formats.packed import COMPRESSIONS
from qe_rank.formats.text import STDIN
from qe_rank.storage.files import atomic


def check_outputs(outputs: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Refuse outputs that cannot be written, or that would overwrite an input or each other."""
    read = []
    for path in inputs:
        with suppress(OSError, ValueError):
            read.append(os.fstat(sys.stdin.fileno()) if path == STDIN else path.stat())
    for number, path in enumerate(outputs):
        if path.exists() and any(os.path.samestat(path.stat(), status) for status in read):
            raise UserError(f"{path} is an input, so it will not be overwritten. Choose another name.")
        if path.resolve() in [earlier.resolve() for earlier in outputs[:number]]:
            raise UserError(f"{path} is named as two outputs.")
        if path.exists() and not path.is_file():
            raise UserError(f"{path} is not a plain file, so it cannot be an output.")
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)) or (
            path.exists() and not os.access(path, os.W_OK)
        ):
            raise UserError(f"Cannot write {path}.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft of `path`, which is compressed afterwards if its name says so.

    A link stays a link, and a private file stays private.
    """
    with atomic(path.resolve()) as draft:
        draft.touch()
        if path.exists():
            shutil.copymode(path, draft)
        if not (compress := COMPRESSIONS.get(path.suffix.lower())):
            yield draft
            return
        with tempfile.TemporaryDirectory() as folder:
            yield (plain := Path(folder, "plain"))
            # Through a file with no name, since gzip would store the draft's for unpacking programs to use.
            with (
                os.fdopen(os.open(draft, os.O_WRONLY), "wb") as file,
                compress(file, "wb") as packed,
                plain.open("rb") as content,
            ):
                shutil.copyfileobj(content, packed)
