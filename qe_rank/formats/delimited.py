"""TSV and CSV. The header shows the delimiter, and a TSV file's content shows what its quotes mean."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import IO, Any, Literal

from qe_rank.errors import UserError
from qe_rank.formats.columns import Cells, Columns, Record
from qe_rank.formats.grid import TITLE_ROWS, find_header, grid_records
from qe_rank.formats.text import LINE_LIMIT, chomp, decode_lines, segment

Quoting = Literal["literal", "spreadsheet"]
Lines = Callable[[], Iterator[str]]

DELIMITERS = "\t;,"
QUOTED = re.compile(r'"((?:[^"]|"")*)"')
LONE_CR = "\udffe"  # stands in for one while `csv` reads, since that would end the row there


def read_delimited(
    file: IO[bytes],
    name: str,
    columns: Columns,
    encoding: str,
    quoting: Quoting | None,
    usual: str = "\t",
    *,
    header_row: int | None = None,
) -> Iterator[Record]:
    """Yield the rows. The `usual` delimiter is taken where the header does not show another."""

    def lines() -> Iterator[str]:
        file.seek(0)
        return decode_lines(file, name, encoding)

    def records(quoting: Quoting) -> Iterator[Record]:
        def rows() -> Iterator[Cells]:
            return _literal(lines, delimiter) if quoting == "literal" else _unquoted(lines, delimiter, name)

        header = find_header(rows(), name, columns, unit="line", header_row=header_row)
        yield from grid_records(rows(), header, name, unit="line")

    delimiter = _delimiter(list(islice(filter(str.strip, lines()), 5 * TITLE_ROWS)), columns, usual)
    return records(quoting or (_quoting(lines, records, name) if delimiter == "\t" else "spreadsheet"))


def read_literal_tsv(
    content: bytes, name: str, kinds: Mapping[str, Callable[[Any, str], Any] | None]
) -> dict[str, list]:
    """Return some columns of a corpus's table, whole, each parsed by its function or else as text."""
    columns = Columns(tuple(kinds), named={title: [title] for title in kinds})
    records = list(read_delimited(io.BytesIO(content), name, columns, "utf-8", "literal"))
    return {
        title: [record.values(title, parse or segment)[0] for record in records]
        for title, parse in kinds.items()
    }


def _delimiter(first_lines: list[str], columns: Columns, usual: str) -> str:
    for line in first_lines:
        for delimiter in usual + DELIMITERS:
            if columns.is_header([cell.strip().strip('"') for cell in line.split(delimiter)]):
                return delimiter
    if columns.are_numbered and usual == "\t":
        return usual
    return max(DELIMITERS, key=lambda delimiter: sum(delimiter in line for line in first_lines))


def _literal(lines: Lines, delimiter: str) -> Iterator[Cells]:
    return enumerate((chomp(line).split(delimiter) for line in lines()), 1)


def _unquoted(lines: Lines, delimiter: str, name: str) -> Iterator[Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), LINE_LIMIT))  # `csv` has no limit for one reader
    shielded = (re.sub(r"\r(?!\n?$)", LONE_CR, line) for line in lines())
    reader, start = csv.reader(shielded, delimiter=delimiter, strict=True), 1
    try:
        for cells in reader:
            yield start, [cell.replace("\r\n", "\n").replace(LONE_CR, "\r") for cell in cells]
            start = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{name}, line {start}: a quoted field is not closed properly ({error}).") from error


def _quoting(lines: Lines, records: Callable[[Quoting], Iterator[Record]], name: str) -> Quoting:
    """Tell what a TSV file's quotes mean.

    MLQE's are text. A spreadsheet's wrap each field that holds a quote, tab, newline or comma.
    """
    if not any(line.startswith('"') or '\t"' in line for line in lines()):
        return "literal"
    literal, unquoted = _count(records("literal")), _count(records("spreadsheet"))
    if isinstance(unquoted, str):  # if neither way works, the error that users expect is literal's
        return "literal"
    if isinstance(literal, str):
        if swallower := next(filter(_swallows_rows, records("spreadsheet")), None):
            raise UserError(
                f"{literal} The quote that opens at {swallower.where} would join several rows into one "
                "field. Set the quoting to spreadsheet if that is meant."
            )
        return "spreadsheet"

    doubtful, signs = 0, set()
    for number, cells in _literal(lines, "\t"):
        for cell in (cell for cell in cells if '"' in cell):
            doubtful = doubtful or number * cell.startswith('"')
            if not (match := QUOTED.fullmatch(cell)):
                signs.add("bare quote")
            elif '""' in match[1]:
                signs.add("doubled quote")
            elif "," not in cell and "\r" not in cell:
                signs.add("needless quotes")
    if literal == unquoted:
        if "doubled quote" in signs and "bare quote" not in signs:
            return "spreadsheet"
        if signs and "doubled quote" not in signs:
            return "literal"
    raise UserError(
        f"{name}, line {doubtful}: its quotes could be text or a spreadsheet's quoting, and the rows would "
        "differ. Set the quoting to literal or spreadsheet."
    )


def _count(records: Iterator[Record]) -> int | str:
    """Return how many records this reading of the file gives, or why it fails."""
    try:
        return sum(1 for _ in records)
    except UserError as error:
        return str(error)


def _swallows_rows(record: Record) -> bool:
    """Return whether a field looks like rows between two stray quotes, with no doubled quote inside."""
    return any(
        "\n" in text and "\t" in text and '"' not in text for text in filter(None, record.fields.values())
    )
