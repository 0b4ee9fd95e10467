"""Rows as tables. Text stays text in each format."""

import csv
import datetime
import json
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import IO, Any

from more_itertools import chunked

from qe_rank.errors import UserError
from qe_rank.formats.spool import Spool

Fields = dict[str, Any]

TABLES = ("tsv", "csv", "jsonl", "json", "parquet", "xlsx")
XLSX_ROWS, XLSX_CHARACTERS = 1_048_575, 32_767


def check_fit(rows: Iterable[Fields], path: Path) -> None:
    """Refuse rows that are past Excel's limits, since it would cut them."""
    for number, row in enumerate(rows, 1):
        if number > XLSX_ROWS or any(len(_text(value)) > XLSX_CHARACTERS for value in row.values()):
            raise UserError(
                f"Segment {number} does not fit {path}: xlsx holds {XLSX_ROWS:,} rows, and "
                f"{XLSX_CHARACTERS:,} characters in a cell. Choose another format."
            )


def titles_of(header: Iterable[str], rows: Iterable[Fields]) -> list[str]:
    """Return the `header`, and then any further columns that rows have."""
    return list(dict.fromkeys(chain(header, chain.from_iterable(rows))))


def write_table(path: Path, form: str, header: Iterable[str], rows: Spool[Fields]) -> None:
    """Write rows in one of the `TABLES` formats."""
    titles = titles_of(header, rows)
    if form == "xlsx":
        _write_xlsx(path, titles, rows)
    elif form == "parquet":
        _write_parquet(path, titles, rows)
    else:  # without a byte-order mark, Excel garbles every accent of a CSV file
        with path.open("w", encoding="utf-8-sig" if form == "csv" else "utf-8", newline="") as file:
            if form == "jsonl":
                file.writelines(json_line(row) + "\n" for row in rows)
            elif form == "json":
                file.write("[")
                file.writelines(
                    ("," if place else "") + "\n" + json_line(row) for place, row in enumerate(rows)
                )
                file.write("\n]\n")
            else:
                write_delimited(file, form, titles, rows)


def write_delimited(file: IO[str], form: str, header: list[str], rows: Iterable[Fields]) -> None:
    """Write CSV, whose formulas are defused, or TSV."""
    writer = csv.writer(file) if form == "csv" else csv.writer(file, delimiter="\t", lineterminator="\n")
    show = (lambda value: defuse(_text(value))) if form == "csv" else _text
    writer.writerow(map(show, header))
    writer.writerows([show(row.get(title)) for title in header] for row in rows)


def defuse(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(
        r"[-+]?[\d.,]*(e-?\d+)?", text
    )
    return f"'{text}" if is_formula else text


def json_line(value: Any) -> str:
    """Return valid JSON, on what every program agrees is one line."""
    text = json.dumps(_finite(value), ensure_ascii=False, default=str)
    return re.sub("[\x85\u2028\u2029\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and value - value != 0 else value


def _text(value: Any) -> str:
    return "" if value is None else json_line(value) if isinstance(value, list | dict) else str(value)


def _write_xlsx(path: Path, header: list[str], rows: Spool[Fields]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    def cell(value: Any) -> Any:
        is_date = isinstance(value, datetime.date) and not getattr(value, "tzinfo", None)
        if value is None or is_date or (isinstance(value, int | float) and abs(value) < 1e15):
            return value
        unsafe = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"  # in the format's own escapes
        text = WriteOnlyCell(sheet, re.sub(unsafe, lambda match: f"_x{ord(match[0]):04X}_", _text(value)))
        text.data_type = "s"
        return text

    check_fit(rows, Path("the output"))
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(list(map(cell, header)))
    for row in rows:
        sheet.append([cell(row.get(title)) for title in header])
    book.save(path)


def _write_parquet(path: Path, header: list[str], rows: Spool[Fields]) -> None:
    """Write Parquet, in which a column whose values have no type in common becomes text."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    schemas = {title: pa.schema({title: pa.null()}) for title in header}
    mixed: set[str] = set()
    for block in chunked(rows, 4096):
        for title in set(header) - mixed:
            try:
                found = pa.table({title: [row.get(title) for row in block]}).schema
                schemas[title] = pa.unify_schemas([schemas[title], found], promote_options="permissive")
            except (pa.ArrowException, OverflowError):
                schemas[title] = pa.schema({title: pa.string()})
                mixed.add(title)
    with pq.ParquetWriter(
        path, schema := pa.schema([column.field(0) for column in schemas.values()])
    ) as writer:
        for block in chunked(rows, 4096):
            typed = [row | {title: _text(row.get(title)) for title in mixed} for row in block]
            writer.write_table(pa.Table.from_pylist(typed, schema))
