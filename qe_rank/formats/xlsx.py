"""Excel workbooks."""

import warnings
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

from qe_rank.errors import UserError, first_line
from qe_rank.formats.columns import Cells, Columns, Record
from qe_rank.formats.grid import find_header, grid_records, has_header
from qe_rank.formats.packed import check_expansion
from qe_rank.formats.xml_stream import local_name, stream_elements


@dataclass
class Layout:
    """What openpyxl does not tell of a sheet that it streams. Rows and columns count from 1.

    Args:
        merges: By its first row, each merged range's first column, last column and last row.
        unsaved: By column, the first cell whose formula has no saved result.
    """

    merges: dict[int, list[tuple[int, int, int]]] = field(default_factory=lambda: defaultdict(list))
    unsaved: dict[int, str] = field(default_factory=dict)


def read_xlsx(
    file: IO[bytes], name: str, columns: Columns, *, sheet: str | None, header_row: int | None
) -> Iterator[Record]:
    """Yield the rows of the one sheet that has the columns, with each formula's last result."""
    import openpyxl

    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
        check_expansion(name, sum(m.file_size for m in members), sum(m.compress_size for m in members))
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it drops
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        yield from _records(_choose_sheet(book, name, columns, sheet), name, columns, header_row)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError, OSError) as error:
        raise UserError(f"{name} is damaged, protected or not xlsx: {first_line(error)}") from error


def _choose_sheet(book: Any, name: str, columns: Columns, title: str | None) -> Any:
    sheets = [sheet for sheet in book.worksheets if title in (None, sheet.title)]
    if not sheets:
        raise UserError(f"{name} has no sheet {title!r}. It has {', '.join(book.sheetnames)}.")
    fitting = [sheet for sheet in sheets if has_header(_rows(sheet), columns)]
    if len(fitting) > 1:
        titles = ", ".join(sheet.title for sheet in fitting)
        raise UserError(f"{name} has a table in each of the sheets {titles}. Name one sheet.")
    return (fitting or sheets)[0]


def _records(sheet: Any, name: str, columns: Columns, header_row: int | None) -> Iterator[Record]:
    header = find_header(_rows(sheet), name, columns, unit="row", header_row=header_row)
    layout = _layout(sheet, name, header.row)
    needed = {title for titles in header.roles.values() for title in titles}
    for column, title in enumerate(header.titles, 1):
        if title in needed and column in layout.unsaved:
            raise UserError(
                f"{name}, cell {layout.unsaved[column]} is a formula with no saved result. Open the workbook "
                "in a spreadsheet and save it. If the cell is meant as text, store it as text."
            )
    rows = _unmerged(_rows(sheet), layout, len(header.titles)) if layout.merges else _rows(sheet)
    return grid_records(rows, header, name, unit="row")


def _layout(sheet: Any, name: str, header_row: int) -> Layout:
    """Return the layout of the rows under the header."""
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

    layout = Layout()
    with sheet._get_source() as source:  # openpyxl has no public way to a streamed sheet's XML
        for element in stream_elements(source, name, "worksheet", "row", "mergeCell"):
            if local_name(element) == "mergeCell":
                left, top, right, bottom = range_boundaries(element.get("ref", ""))
                if left and top and top > header_row:
                    layout.merges[top].append((left, right, bottom))
            for formula in element.iter("{*}f"):
                cell = formula.getparent()
                if cell.get("r") and cell.get("t") not in ("str", "inlineStr") and not cell.findtext("{*}v"):
                    row, column = coordinate_to_tuple(cell.get("r"))
                    if row > header_row:
                        layout.unsaved.setdefault(column, cell.get("r"))
    return layout


def _unmerged(rows: Iterator[Cells], layout: Layout, width: int) -> Iterator[Cells]:
    """Give each cell of a merged range the range's value. A row with no value of its own stays empty."""
    covered: dict[int, tuple[int, Any]] = {}  # by column: the last row of its range, and the value
    for number, values in rows:
        cells = [*values, *[None] * (width - len(values))]
        for left, right, bottom in layout.merges.get(number, ()):
            covered |= dict.fromkeys(range(left, min(right, width) + 1), (bottom, cells[left - 1]))
        if any(cell is not None for cell in cells):
            for column, (bottom, value) in covered.items():
                if number <= bottom:
                    cells[column - 1] = value
        yield number, cells


def _rows(sheet: Any) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    def text(cell: str) -> str:
        """Undo the format's escapes. Some programs escape an emoji as two halves."""
        return unescape(cell).encode("utf-16", "surrogatepass").decode("utf-16") if "_x" in cell else cell

    sheet.reset_dimensions()  # some programs state them wrongly, which would drop rows
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, [text(cell) if isinstance(cell, str) else cell for cell in cells]
