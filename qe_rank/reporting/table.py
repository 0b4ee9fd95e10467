"""A table, and its forms in Markdown, CSV and LaTeX. Text stays text in each."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tabulate import LATEX_ESCAPE_RULES, tabulate

from qe_rank.formats.writers import defuse

# What tabulate leaves as it is, and LaTeX would misread.
LATEX_WORDS = str.maketrans({"±": r"$\pm$", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"})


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
        """Return the header, then the rows, each cell on one line."""
        rows: list[Sequence[Cell]] = [self.header, *self.rows]
        return [["-" if cell is None else " ".join(str(cell).split()) for cell in row] for row in rows]

    def markdown(self, escape: bool = True) -> str:
        show = _markdown if escape else str
        sentences = re.sub(r"(?<=\.) (?=[A-Z])", "\n", show(self.caption))
        return f"{sentences}\n\n{self._lay_out('pipe', show)}\n"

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
        """Return a table environment, which needs the booktabs package."""
        caption = self.caption.translate(str.maketrans(LATEX_ESCAPE_RULES))
        body = f"\\caption{{{caption}}}\n{self._lay_out('latex_booktabs', str)}".translate(LATEX_WORDS)
        return f"\\begin{{table}}\n\\centering\n{body}\n\\end{{table}}\n"

    def _lay_out(self, form: str, show: Callable[[str], str]) -> str:
        header, *rows = (list(map(show, row)) for row in self.texts())
        alignments = ["right" if is_numeric else "left" for is_numeric in self.numeric] if rows else None
        return tabulate(rows, header, form, disable_numparse=True, colalign=alignments)


def _markdown(text: str) -> str:
    """An underscore inside a word is harmless, and common in our own names."""
    return re.sub(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def _csv(cell: Cell) -> object:
    if isinstance(cell, Number):
        return cell.value
    return cell and defuse(cell)
