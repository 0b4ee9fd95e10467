"""Any table, as a stream of records."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO

from qe_rank.errors import UserError
from qe_rank.formats.columns import Columns, Record
from qe_rank.formats.delimited import Quoting, read_delimited
from qe_rank.formats.formats import format_of
from qe_rank.formats.localisation import read_tmx, read_xliff
from qe_rank.formats.packed import read_parquet, read_xlsx
from qe_rank.formats.text import decode_lines, name_of, open_binary, parallel_lines, valid_unicode

SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")  # as JSON escapes one


@dataclass(frozen=True)
class Dialect:
    """What a file cannot say of itself. `format` stands in for its extension."""

    format: str | None = None
    encoding: str = "utf-8"
    quoting: Quoting | None = None
    sheet: str | None = None


def read_table(path: Path, columns: Columns, dialect: Dialect) -> Iterator[Record]:
    name = name_of(path)
    if path.suffix.lower() in (".xls", ".ods", ".numbers") and not dialect.format:
        raise UserError(f"{name} is a kind of spreadsheet that cannot be read. Save it as xlsx or CSV.")
    with _seekable(path) as file:
        match dialect.format or format_of(path):
            case "jsonl":
                yield from read_json_lines(decode_lines(file, name, dialect.encoding), name, columns)
            case "parquet":
                yield from read_parquet(file, name, columns)
            case "xlsx":
                yield from read_xlsx(file, name, columns, dialect.sheet)
            case "tmx":
                yield from read_tmx(file, name, columns)
            case "xliff":
                yield from read_xliff(file, name, columns)
            case other:
                usual = "," if other == "csv" else "\t"
                yield from read_delimited(file, name, columns, dialect.encoding, dialect.quoting, usual)


def read_parallel(paths: Mapping[str, Sequence[Path]], encoding: str) -> Iterator[Record]:
    """Parallel text as a table. A column is called by its role or, where several share one, by its file."""
    columns = {
        role: [name_of(path) if len(files) > 1 else role for path in files] for role, files in paths.items()
    }
    titles = list(chain(*columns.values()))
    if len(set(titles)) < len(titles):
        raise UserError(f"{max(titles, key=titles.count)} is given twice.")
    all_files = list(chain(*paths.values()))
    for number, row in enumerate(parallel_lines(all_files, encoding), 1):
        yield Record(f"{name_of(all_files[-1])}, line {number}", dict(zip(titles, row, strict=True)), columns)


def read_json_lines(lines: Iterator[str], name: str, columns: Columns) -> Iterator[Record]:
    """The first object's keys are the header."""
    found: dict[str, list[str]] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        where = f"{name}, line {number}"
        try:
            fields = json.loads(line, parse_constant=lambda _: None)
        except (ValueError, RecursionError) as error:
            raise UserError(f"{where} is not JSON. Each line must hold one whole object.") from error
        if not isinstance(fields, dict):
            raise UserError(f"{where} is not a JSON object. Each line must hold one.")
        if SURROGATE.search(line):
            valid_unicode(json.dumps(fields, ensure_ascii=False), where)
        found = found or columns.locate(list(fields), where)
        if missing := [key for keys in found.values() for key in keys if key not in fields]:
            raise UserError(f"{where} has no {missing[0]!r}.")
        yield Record(where, fields, found)


@contextmanager
def _seekable(path: Path) -> Iterator[IO[bytes]]:
    """Most formats take two passes, so a pipe is copied to disk."""
    with open_binary(path) as file:
        if path.is_file():
            yield file
        else:
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                copy.seek(0)
                yield copy
