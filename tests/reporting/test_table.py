import csv
import io

import pytest

from qe_rank.reporting.table import Number, Table


def table(*cells):
    return Table("name", "Caption", ["text", "gain"], [[cell, Number(-1.25, "+.1f", 0.5)] for cell in cells])


@pytest.mark.parametrize("formula", ["=SUM(A1)", "+1+1", "-A1", "@cmd", "\t=A1"])
def test_a_formula_stays_text_in_csv_and_a_number_a_number(formula):
    rows = list(csv.reader(io.StringIO(table(formula, 'a,"b"\nc').csv())))
    assert rows == [
        ["text", "gain", "gain sd"],
        [f"'{formula}", "-1.25", "0.5"],
        ['a,"b"\nc', "-1.25", "0.5"],
    ]


def test_latex_is_escaped():
    assert r"\%\_\& \textbackslash{}input\{x\} & -1.2 $\pm$ 0.5 \\" in table(r"%_& \input{x}").latex()
    assert r"{[}a{]}\textbar{}" in table("[a]|").latex()


def test_markdown_is_escaped_and_aligned():
    assert table("<b>|\n_x_", "a_b").markdown().splitlines()[2:] == [
        r"| text          |       gain |",
        r"|:--------------|-----------:|",
        r"| \<b\>\| \_x\_ | -1.2 ± 0.5 |",
        r"| a_b           | -1.2 ± 0.5 |",
    ]
