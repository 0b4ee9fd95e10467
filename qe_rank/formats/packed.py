"""Compressed files, and the limit that keeps a small one from blowing up."""

import bz2
import gzip
import lzma
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from qe_rank.errors import UserError, first_line

COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

# Up to the first size, a file may unpack at any ratio. What is unpacked in one piece has the last limit too.
FREE_SIZE, RATIO_LIMIT, SIZE_LIMIT = 100_000_000, 100, 4_000_000_000


@contextmanager
def unpacked(file: IO[bytes], path: Path) -> Iterator[IO[bytes]]:
    """Yield the file itself or, if its name says that it is compressed, its content in a temporary file."""
    if path.suffix.lower() not in COMPRESSIONS:
        yield file
        return
    limit = max(FREE_SIZE, RATIO_LIMIT * path.stat().st_size)
    with tempfile.TemporaryFile() as content:
        for block in _blocks(file, path):
            content.write(block)
            if content.tell() > limit:
                raise UserError(
                    f"{path} unpacks to over {RATIO_LIMIT} times its size. If that is right, unpack it first."
                )
        content.seek(0)
        yield content


def _blocks(file: IO[bytes], path: Path) -> Iterator[bytes]:
    try:
        with COMPRESSIONS[path.suffix.lower()](file, "rb") as stream:
            yield from iter(lambda: stream.read(1 << 20), b"")
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise UserError(f"{path} is damaged or not a {path.suffix} file: {first_line(error)}.") from error


def check_expansion(name: str, size: int, packed_size: int) -> None:
    """Refuse a workbook or a Parquet row group that would unpack to more than the limits."""
    if size > SIZE_LIMIT or size > max(FREE_SIZE, RATIO_LIMIT * packed_size):
        raise UserError(
            f"{name} would unpack to {size / 1e6:,.0f} MB. The limit is {SIZE_LIMIT / 1e6:,.0f} MB, and past "
            f"{FREE_SIZE / 1e6:.0f} MB, {RATIO_LIMIT} times the packed size."
        )
