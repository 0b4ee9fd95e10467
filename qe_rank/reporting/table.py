"""A table, and its forms in Markdown, CSV and LaTeX. Text stays text in each."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from qe_rank.formats.writers import defuse

LATEX_WORDS = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "±": r"$\pm$",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    **{character: "\\" + character for character in "%_&#${}"},
}


@dataclass(frozen=True)
class Number:
    """A value, with its standard deviation over seeds where there are several."""

    value: float
    style: str = ".3f"
    spread: float | None = None

    def __str__(self) -> str:
        spread = "" if self.spread is None else f" ± {self.spread:{self.style.lstrip('+')}}"
        return f"{self.value:{self.style}}{spread}"


Cell = str | Number | None


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    header: list[str]
    rows: list[list[Cell]]

    @property
    def numeric(self) -> list[bool]:
        return [not any(isinstance(row[at], str) for row in self.rows) for at in range(len(self.header))]

    def texts(self) -> list[list[str]]:
        """The header, then the rows, each cell on one line."""
        rows: list[Sequence[Cell]] = [self.header, *self.rows]
        return [["-" if cell is None else " ".join(str(cell).split()) for cell in row] for row in rows]

    def markdown(self, escape: bool = True) -> str:
        show = _markdown if escape else str
        rows = [list(map(show, row)) for row in self.texts()]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        layout = list(zip(widths, self.numeric, strict=True))
        rows.insert(1, ["-" * (width - 1) + (":" if right else "-") for width, right in layout])
        lines = [
            " | ".join(
                text.rjust(w) if right else text.ljust(w)
                for text, (w, right) in zip(row, layout, strict=True)
            )
            for row in rows
        ]
        sentences = re.sub(r"(?<=\.) (?=[A-Z])", "\n", show(self.caption))
        return f"{sentences}\n\n" + "".join(f"| {line} |\n" for line in lines)

    _repr_markdown_ = markdown  # for notebooks

    def csv(self) -> str:
        """Numbers are unrounded, and spreads get columns of their own."""
        columns: list[list[object]] = []
        for at, title in enumerate(self.header):
            cells = [row[at] for row in self.rows]
            columns.append([_csv(cell) for cell in (title, *cells)])
            spreads = [cell.spread if isinstance(cell, Number) else None for cell in cells]
            if any(spread is not None for spread in spreads):
                columns.append([_csv(f"{title} sd"), *spreads])
        output = io.StringIO()
        csv.writer(output).writerows(zip(*columns, strict=True))
        return output.getvalue()

    def latex(self) -> str:
        """Needs the booktabs package."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in self.texts())
        columns = "".join("r" if right else "l" for right in self.numeric)
        start = [r"\begin{table}", r"\centering", rf"\caption{{{_latex(self.caption)}}}"]
        body = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        return "\n".join([*start, *body, r"\end{tabular}", r"\end{table}", ""])


def _markdown(text: str) -> str:
    """An underscore inside a word is harmless, and common in our own names."""
    return re.sub(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def _csv(cell: Cell) -> object:
    if isinstance(cell, Number):
        return cell.value
    return cell and defuse(cell)


def _latex(text: str) -> str:
    return text.translate(str.maketrans(LATEX_WORDS))
