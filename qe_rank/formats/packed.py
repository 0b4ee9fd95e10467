"""The compressed formats, xlsx and Parquet, which a small file could blow up from."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

from qe_rank.errors import UserError, first_line
from qe_rank.formats.columns import Cells, Columns, Record, filled, find_header, grid_records

# A file, or a Parquet row group, may unpack to the first size. Up to the second, it may do so at any ratio.
SIZE_LIMIT, FREE_SIZE, RATIO_LIMIT = 4_000_000_000, 100_000_000, 100


def read_xlsx(file: IO[bytes], name: str, columns: Columns, sheet: str | None) -> Iterator[Record]:
    """The one sheet that has the columns, with each formula's last result."""
    import openpyxl

    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
        _check_expansion(name, sum(m.file_size for m in members), sum(m.compress_size for m in members))
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = {page.title: page for page in book.worksheets if sheet in (None, page.title)}
        if not sheets:
            raise UserError(f"{name} has no sheet {sheet!r}. It has {', '.join(book.sheetnames)}.")
        fitting = [title for title, page in sheets.items() if find_header(filled(_rows(page)), columns)[1]]
        if len(fitting) > 1:
            raise UserError(f"{name} has a table in each of the sheets {', '.join(fitting)}. Name one sheet.")
        yield from grid_records(_rows(sheets[(fitting or list(sheets))[0]]), columns, name, ragged=True)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError, OSError) as error:
        raise UserError(f"{name} is damaged, protected or not xlsx: {first_line(error)}") from error


def read_parquet(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        metadata = pq.read_metadata(file)
        for group in map(metadata.row_group, range(metadata.num_row_groups)):
            parts = list(map(group.column, range(group.num_columns)))
            packed = sum(part.total_compressed_size for part in parts)
            _check_expansion(name, sum(part.total_uncompressed_size for part in parts), packed)
        header = metadata.schema.to_arrow_schema().names
        found, number = columns.locate(header, name), 0
        # As dictionaries, and a row at a time, so that a huge text repeated in every row is built only once.
        for batch in pq.ParquetFile(file, read_dictionary=header, pre_buffer=False).iter_batches(1024):
            for values in zip(*batch.columns, strict=True):
                number += 1
                fields = {title: value.as_py() for title, value in zip(header, values, strict=True)}
                yield Record(f"{name}, row {number}", fields, found)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise UserError(f"{name} is damaged or not Parquet: {first_line(error)}") from error


def _rows(sheet: Any) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    def text(cell: str) -> str:
        """Some programs escape an emoji as two halves."""
        return unescape(cell).encode("utf-16", "surrogatepass").decode("utf-16") if "_x" in cell else cell

    sheet.reset_dimensions()  # some programs state them wrongly, which would drop rows
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, [text(cell) if isinstance(cell, str) else cell for cell in cells]


def _check_expansion(name: str, size: int, packed: int) -> None:
    if size > SIZE_LIMIT or size > max(FREE_SIZE, RATIO_LIMIT * packed):
        raise UserError(
            f"{name} would unpack to {size / 1e6:,.0f} MB. The limit is {SIZE_LIMIT / 1e6:,.0f} MB, and past "
            f"{FREE_SIZE / 1e6:.0f} MB, {RATIO_LIMIT} times the packed size."
        )
