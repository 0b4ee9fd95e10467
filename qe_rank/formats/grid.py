"""Rows of cells, as TSV, CSV and xlsx have them: where the header is, and the records under it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Literal, NamedTuple

from qe_rank.errors import UserError
from qe_rank.formats.columns import Cells, Columns, Record

TITLE_ROWS = 20  # how far down a header may be

Unit = Literal["line", "row"]  # a text file's lines must all be as wide as its header, unlike a sheet's rows


class Header(NamedTuple):
    """A table's header.

    Args:
        row: Its number in the file, or 0 if the table has none.
        titles: Each column's name, which may be blank.
        roles: The titles of the columns that serve each role.
    """

    row: int
    titles: list[str]
    roles: dict[str, list[str]]


def has_header(rows: Iterable[Cells], columns: Columns) -> bool:
    """Return whether one of the first rows names the columns."""
    return any(columns.is_header(_titles(cells)) for _, cells in islice(_filled(rows), TITLE_ROWS))


def find_header(
    rows: Iterable[Cells], name: str, columns: Columns, *, unit: Unit, header_row: int | None = None
) -> Header:
    """Return the header: row `header_row`, or else the first of the top rows that names the columns."""
    top = list(islice((row for row in _filled(rows) if row[0] >= (header_row or 0)), TITLE_ROWS))
    if not top:
        raise UserError(
            f"{name} is empty{f' from {unit} {header_row} on' * bool(header_row)}: it has no header."
        )
    if columns.are_numbered and not columns.is_header(_titles(top[0][1])):
        return _numbered_header(top, name, columns, is_told=bool(header_row))
    fitting = top[:1] if header_row else [row for row in top if columns.is_header(_titles(row[1]))]
    fullest = max(top, key=lambda row: sum(not _is_blank(cell) for cell in row[1]))
    number, cells = fitting[0] if fitting else fullest
    header = _header(number, _titles(cells), name, columns)
    rivals = [row for row in fitting[1:] if _is_rival(_titles(row[1]), header, columns)]
    if len(rivals) == 1:  # several are rows of data, with a word such as `original` in a column
        raise UserError(
            f"{name}: {unit}s {number} and {rivals[0][0]} could each be the header. Give its number with "
            "--header (data.dialect.header for training), or delete the rows above it."
        )
    return header


def _header(row: int, titles: list[str], name: str, columns: Columns) -> Header:
    roles = columns.locate(titles, name)
    if repeated := [title for title, count in Counter(titles).items() if title and count > 1]:
        raise UserError(f"{name} has two columns called {repeated[0]!r}. Rename one.")
    return Header(row, titles, roles)


def _is_rival(titles: list[str], header: Header, columns: Columns) -> bool:
    """Return whether a later row that has the columns' names could be the real header."""
    if titles == header.titles or any(re.fullmatch(r"[-+\d.,]+", title) for title in titles):
        return False
    if len(columns.required) > 1:
        return True
    # With one role, the word may simply be a segment, such as "Source" in a program's menu.
    place = header.titles.index(header.roles[columns.required[0]][0])
    return not columns.is_header(titles[place : place + 1])


def _numbered_header(top: list[Cells], name: str, columns: Columns, *, is_told: bool) -> Header:
    """Find columns by their numbers from 1. The first row is data, unless it has their usual names."""
    number, first = top[0][0], _titles(top[0][1])
    is_header = is_told or replace(columns, named={}).is_header(first)
    width = len(first) if is_header else max(len(cells) for _, cells in top)
    titles = [(is_header and first[place]) or f"column {place + 1}" for place in range(width)]

    def title(word: str) -> str:
        if word.isdecimal() and not 1 <= int(word) <= width:
            raise UserError(f"{name} has no column {word}. Its columns count from 1 to {width}.")
        return titles[int(word) - 1] if word.isdecimal() else word

    named = {role: list(map(title, words)) for role, words in columns.named.items()}
    return _header(number if is_header else 0, titles, name, replace(columns, named=named))


def grid_records(rows: Iterable[Cells], header: Header, name: str, *, unit: Unit) -> Iterator[Record]:
    """Yield the rows under the header, without empty ones and without the header of a file joined on."""
    titles = header.titles
    least = max(place for place, title in enumerate(titles, 1) if title)
    for position, cells in _filled(rows):
        if position <= header.row or (len(header.roles) > 1 and list(cells) == titles):
            continue
        where = f"{name}, {unit} {position}"
        if unit == "line" and (len(cells) < least or not all(map(_is_blank, cells[len(titles) :]))):
            expected = "the header has" if header.row else "other lines have"
            raise UserError(f"{where}: {len(cells)} fields, but {expected} {len(titles)}.")
        fields = dict.fromkeys(filter(None, titles))
        for place, cell in enumerate(cells):
            if title := titles[place] if place < len(titles) else "":
                fields[title] = cell
            elif not _is_blank(cell):
                fields[f"column {place + 1}"] = cell
        yield Record(where, fields, header.roles)


def _filled(rows: Iterable[Cells]) -> Iterator[Cells]:
    return (row for row in rows if not all(map(_is_blank, row[1])))


def _titles(cells: Sequence[Any]) -> list[str]:
    return ["" if cell is None else str(cell).strip() for cell in cells]


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())
