"""Lines and tables of UTF-8 text."""

import math
from collections.abc import Sequence
from pathlib import Path

from qe_rank.errors import UserError


def read_lines(path: Path) -> list[str]:
    try:
        return split_lines(path.read_bytes(), str(path))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def split_lines(content: bytes, name: str) -> list[str]:
    """Only LF or CRLF ends a line. `str.splitlines` would also split at U+2028 and its kin."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{name}, line {line}: not valid UTF-8. Save the file as UTF-8.") from error
    if "\0" in text:
        raise UserError(f"{name} holds NUL bytes, as UTF-16 does. Save the file as UTF-8.")
    if "\n" not in text and text.count("\r") > 1:
        raise UserError(f"{name} ends its lines with CR alone, as old Macs did. Save it with LF or CRLF.")
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")] if text else []


def parse_tsv(
    lines: Sequence[str], name: str, texts: Sequence[str], numbers: Sequence[str]
) -> dict[str, list]:
    """The named columns of a table with a header. Quotes are ordinary characters, and texts stay text."""
    rows = [(number, line.split("\t")) for number, line in enumerate(lines, 1) if line.strip()]
    header = [field.strip().lower() for field in rows[0][1]] if rows else []
    if missing := [column for column in (*texts, *numbers) if column not in header]:
        raise UserError(f"{name} has no column {missing[0]!r} in its tab-separated header: {header}.")
    columns: dict[str, list] = {column: [] for column in (*texts, *numbers)}
    for number, fields in rows[1:]:
        if len(fields) != len(header):
            raise UserError(f"{name}, line {number}: {len(fields)} fields, but the header has {len(header)}.")
        row = dict(zip(header, fields, strict=True))
        for column in texts:
            columns[column].append(row[column])
        for column in numbers:
            columns[column].append(_finite(row[column], f"{name}, line {number}: {column}"))
    return columns


def _finite(field: str, where: str) -> float:
    try:
        value = float(field)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise UserError(f"{where} is {field!r}, which is not a number.")
    return value
