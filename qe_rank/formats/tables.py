"""Any table or translation job, as a stream of records."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from qe_rank.errors import UserError
from qe_rank.formats.columns import Columns, Record
from qe_rank.formats.delimited import Quoting, read_delimited
from qe_rank.formats.formats import format_of, refusal_of
from qe_rank.formats.json_rows import ARRAY_LIMIT, read_json
from qe_rank.formats.parquet import read_parquet
from qe_rank.formats.po import read_po
from qe_rank.formats.text import decode_lines, name_of, open_input, parallel_lines
from qe_rank.formats.tmx import read_tmx
from qe_rank.formats.xliff import read_xliff
from qe_rank.formats.xlsx import read_xlsx


@dataclass(frozen=True)
class Dialect:
    """What a file cannot say of itself.

    Args:
        format: Stands in for its extension.
        encoding: Of a text file with no byte-order mark.
        quoting: What the quotes of a TSV file mean, where they could be either.
        sheet: The one to read, where a workbook has several tables.
        header: The number of the header's row, where two rows could be it.
    """

    format: str | None = None
    encoding: str = "utf-8"
    quoting: Quoting | None = None
    sheet: str | None = None
    header: int | None = None


def read_table(path: Path, columns: Columns, dialect: Dialect) -> Iterator[Record]:
    """Yield the rows of a table, or the segments of a job, in any format that has a reader."""
    name, encoding = name_of(path), dialect.encoding
    if not dialect.format and (refusal := refusal_of(path)):
        raise UserError(f"{refusal} If its extension misleads, name its format.")
    with open_input(path, seekable=True) as file:
        match dialect.format or format_of(path):
            case "jsonl":
                yield from read_json(decode_lines(file, name, encoding), name, columns)
            case "json":  # an array is often on one line
                yield from read_json(decode_lines(file, name, encoding, ARRAY_LIMIT), name, columns)
            case "parquet":
                yield from read_parquet(file, name, columns)
            case "xlsx":
                yield from read_xlsx(file, name, columns, sheet=dialect.sheet, header_row=dialect.header)
            case "tmx":
                yield from read_tmx(file, name, columns)
            case "xliff":
                yield from read_xliff(file, name, columns)
            case "po":
                yield from read_po(file, name, columns, encoding)
            case other:
                usual = "," if other == "csv" else "\t"
                yield from read_delimited(
                    file, name, columns, encoding, dialect.quoting, usual, header_row=dialect.header
                )


def read_parallel(paths: Mapping[str, Sequence[Path]], encoding: str) -> Iterator[Record]:
    """Yield parallel text as a table. A column is called by its role or, if it shares that, by its file."""
    columns = {
        role: [name_of(path) if len(files) > 1 else role for path in files] for role, files in paths.items()
    }
    titles = list(chain(*columns.values()))
    if len(set(titles)) < len(titles):
        raise UserError(f"{max(titles, key=titles.count)} is given twice.")
    all_files = list(chain(*paths.values()))
    for number, row in enumerate(parallel_lines(all_files, encoding), 1):
        yield Record(f"{name_of(all_files[-1])}, line {number}", dict(zip(titles, row, strict=True)), columns)
