"""Lines of text, from a file, a pipe or stdin."""

import codecs
import io
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any

from qe_rank.errors import UserError
from qe_rank.formats.packed import unpacked

STDIN = Path("-")
LINE_LIMIT = 10_000_000  # characters; a table's line may hold many segments
SEGMENT_LIMIT = 100_000

# No decoder yields a lone surrogate, so one can mark bad bytes until their line is known.
INVALID = "\udfff"


def name_of(path: Path) -> str:
    """Return what messages call a file."""
    return "stdin" if path == STDIN else str(path)


@contextmanager
def open_binary(path: Path) -> Iterator[IO[bytes]]:
    """Open a file or stdin, as it is."""
    if path == STDIN:
        yield sys.stdin.buffer
        return
    try:
        file = path.open("rb")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        yield file


@contextmanager
def open_input(path: Path, *, seekable: bool = False) -> Iterator[IO[bytes]]:
    """Open a file's content, unpacked if it is compressed. A pipe is copied to disk to be `seekable`."""
    with open_binary(path) as raw, unpacked(raw, path) as file:
        if not seekable or (path != STDIN and path.is_file()):
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield copy


def decode_lines(
    file: IO[bytes], name: str, encoding: str = "utf-8", limit: int = LINE_LIMIT
) -> Iterator[str]:
    """Yield each line with its ending. A byte-order mark overrules `encoding`.

    Only LF or CRLF ends a line: `str.splitlines` would split at U+2028 too.
    """
    advice = "Save the file as UTF-8, or give its encoding: cp1252, say, or utf-8,utf-16 for two that differ."
    codecs.register_error("qe_rank.mark", lambda error: (INVALID, error.end))
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    if (marked := json.detect_encoding(buffered.peek(4)[:4])) in ("utf-8-sig", "utf-16", "utf-32"):
        encoding = marked.removesuffix("-sig")
    try:
        text = io.TextIOWrapper(buffered, encoding, "qe_rank.mark", newline="\n")
    except LookupError as error:
        buffered.detach()
        raise UserError(f"{encoding!r} is not a text encoding. Try utf-8, utf-16 or cp1252.") from error
    number = 0
    try:
        for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
            if "\0" in line:
                raise UserError(f"{name}, line {number}: NUL bytes, as in a binary file or UTF-16. {advice}")
            if INVALID in line:
                raise UserError(f"{name}, line {number}: not valid {encoding.upper()}. {advice}")
            if number == 1 and not line.endswith("\n") and line.count("\r") > 1:
                raise UserError(f"{name} ends its lines with CR alone, as old Macs did. Use LF or CRLF.")
            if len(line) > limit:
                raise UserError(f"{name}, line {number}: over the limit of {limit:,} characters.")
            if line := line.removeprefix("\ufeff"):  # files joined with `cat` have one further down, too
                yield line
    except UnicodeError as error:
        raise UserError(f"{name}, line {number + 1}: not valid {encoding.upper()}. {advice}") from error
    finally:
        if not text.closed:
            text.detach().detach()


def chomp(line: str) -> str:
    """Return a line without its LF or CRLF."""
    return line.removesuffix("\n").removesuffix("\r")


def lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Yield a file's lines without their endings."""
    with open_input(path) as file:
        yield from map(chomp, decode_lines(file, name_of(path), encoding))


def split_lines(content: bytes, name: str) -> list[str]:
    """Return the lines of some bytes, read as a text file would be."""
    return list(map(chomp, decode_lines(io.BytesIO(content), name)))


def lines_of_each(paths: list[Path], encoding: str) -> list[Iterator[str]]:
    """Return each file's lines. `encoding` is one for all, or one for each with commas between."""
    if paths.count(STDIN) > 1:
        raise UserError("Only one input can come from stdin.")
    encodings = encoding.split(",") if "," in encoding else [encoding] * len(paths)
    if len(encodings) != len(paths):
        raise UserError(f"Give one encoding, or one for each of {', '.join(map(name_of, paths))}.")
    return list(map(lines, paths, encodings))


def parallel_lines(paths: list[Path], encoding: str = "utf-8") -> Iterator[tuple[str, ...]]:
    """Yield a line from each file. A blank one keeps its place, and the files must end together."""
    rows = zip_longest(*lines_of_each(paths, encoding))
    for number, row in enumerate(rows, 1):
        if None in row:
            counts = [number - (line is None) for line in row]
            for rest in rows:
                counts = [count + (line is not None) for count, line in zip(counts, rest, strict=True)]
            other = next(place for place, count in enumerate(counts) if count != counts[0])
            raise UserError(
                f"{name_of(paths[0])} has {counts[0]} segments, but {name_of(paths[other])} has "
                f"{counts[other]}."
            )
        yield tuple(
            segment(line, f"{name_of(path)}, line {number}") for line, path in zip(row, paths, strict=True)
        )


def segment(value: Any, where: str) -> str:
    """Return a cell as the text that models will read. An empty cell is blank text."""
    if isinstance(value, list | dict | bytes):
        raise UserError(f"{where} should be text, but is {type(value).__name__}.")
    text = "" if value is None or value != value else str(value)  # pandas writes an empty cell as NaN
    if len(text) > SEGMENT_LIMIT:
        raise UserError(f"{where} has {len(text):,} characters, over the limit of {SEGMENT_LIMIT:,}.")
    return valid_unicode(text, where)


def valid_unicode(text: str, where: str) -> str:
    """Return the text, unless it could not be written as UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise UserError(f"{where} is not valid Unicode: it holds half of a surrogate pair.") from error
    return text
