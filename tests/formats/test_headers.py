"""Tables whose header is missing or doubtful, and sheets whose cells are not what they seem."""

import zipfile
from pathlib import Path

import openpyxl
import pytest

from qe_rank.errors import UserError
from qe_rank.formats.columns import Columns
from qe_rank.formats.tables import Dialect, read_table
from tests.support.jobs import pairs

PAIRS = [("Bread, please.", "Brot, bitte."), ("Milk", "Milch")]


def save(name, rows, merged=()):
    if name.endswith("xlsx"):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(name)
    else:
        Path(name).write_text("".join(("\t" if "tsv" in name else ";").join(row) + "\n" for row in rows))
    return name


@pytest.mark.parametrize("name", ["t.tsv", "t.csv", "t.xlsx"])
def test_two_rows_that_could_be_the_header_are_refused_until_told(name):
    save(
        name,
        [("Source", "English", "Target", "German"), (), ("id", "source", "target", ""), ("7", "a", "b", "")],
    )
    with pytest.raises(UserError, match=r"s 1 and 3 could each be the header.*--header"):
        pairs(name)
    assert pairs(name, header=3) == [("a", "b")]


def test_data_that_resembles_a_header_is_data_and_a_repeated_header_is_not():
    rows = [("source", "mt", "kind", "by"), *((*pair, "original", "target") for pair in PAIRS)]
    assert pairs(save("t.tsv", rows + rows)) == PAIRS * 2
    save("t.tsv", [("source", "note"), ("Source", "a menu"), ("File", "another")])
    assert len(list(read_table(Path("t.tsv"), Columns(("source",)), Dialect()))) == 2


@pytest.mark.parametrize("name", ["t.tsv", "t.csv", "t.xlsx"])
def test_columns_can_be_numbered(name):
    named = {"source": ["1"], "translation": ["2"]}
    assert pairs(save(name, PAIRS), named=named) == PAIRS
    assert pairs(save(name, [("src", "mt"), *PAIRS]), named=named) == PAIRS
    assert pairs(save(name, [("English", "German"), *PAIRS]), named=named, header=1) == PAIRS
    assert pairs(save(name, [("2", "1"), *PAIRS]), named=named) == [pair[::-1] for pair in PAIRS]
    with pytest.raises(UserError, match=r"no column 3\. Its columns count from 1 to 2"):
        pairs(save(name, PAIRS), named={"source": ["1"], "translation": ["3"]})


def test_a_merged_cell_holds_its_value_in_each_of_its_rows():
    rows = [
        ("Review",),
        ("source", "mt"),
        ("Bread", "Brot"),
        (None, "Laib"),
        ("Milk", "Milch"),
        (),
        ("a", None),
    ]
    found = pairs(save("t.xlsx", rows, ["A1:B1", "A3:A4", "A5:A6", "B5:B6"]))
    assert found == [("Bread", "Brot"), ("Bread", "Laib"), ("Milk", "Milch"), ("a", None)]


def test_a_formula_gives_its_saved_result_or_is_named():
    assert pairs(save("t.xlsx", [("source", "mt", "length"), ("a", "b", "=LEN(A2)")])) == [("a", "b")]
    with pytest.raises(UserError, match="cell B3 is a formula with no saved result"):
        pairs(save("t.xlsx", [("source", "mt"), ("a", "b"), ("c", "=UPPER(A3)")]))
    for result, expected in ("C", "C"), ("", None):
        with zipfile.ZipFile("t.xlsx") as book, zipfile.ZipFile("saved.xlsx", "w") as saved:
            for part in book.namelist():
                content = book.read(part).replace(b'<c r="B3">', b'<c r="B3" t="str">')
                saved.writestr(part, content.replace(b"</f>", f"</f><v>{result}</v>".encode()))
        assert pairs("saved.xlsx")[1] == ("c", expected)
