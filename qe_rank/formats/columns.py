"""Which columns of a table hold what."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from qe_rank.errors import UserError

USUAL_NAMES = {
    "source": ("source", "src", "original"),
    "paraphrase": ("paraphrase",),
    "translation": ("translation", "mt", "target", "tgt", "hypothesis", "hyp"),
    "reference": ("reference", "ref"),
    "label": ("label", "score", "rating", "mean"),
    "log_probabilities": ("log_probabilities", "logprobs", "word_probas"),
    "pair": ("pair", "lp"),
    "candidates": ("candidates", "translations", "hypotheses", "nbest"),
}
TITLE_ROWS = 20  # how far down a header may be

Value = TypeVar("Value")
Cells = tuple[int, Sequence[Any]]  # a row's number in its file, and its values


class Record(NamedTuple):
    """One row of a table. `columns` says which of its `fields` serve each role."""

    where: str
    fields: dict[str, Any]
    columns: Mapping[str, list[str]]

    def values(self, role: str, parse: Callable[[Any, str], Value]) -> list[Value]:
        """Return the row's value in each column of a role, if it has any."""
        return [parse(self.fields[title], f"{self.where}: {title}") for title in self.columns.get(role, ())]


@dataclass(frozen=True)
class Columns:
    """The roles that a table must or may fill, by their usual names unless `named` gives others."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    named: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def is_header(self, cells: Sequence[Any]) -> bool:
        return all(self._matches(role, _titles(cells)) for role in self.required)

    def locate(self, header: Sequence[str], name: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for role in (*self.required, *self.optional):
            matches, named = self._matches(role, header), self.named.get(role)
            if len(matches) > len(named or [role]):
                raise UserError(
                    f"{name}: {' and '.join(map(repr, matches))} could each be the {role}. Name one."
                )
            if matches:
                found[role] = matches
            elif named or role in self.required:
                raise UserError(
                    f"{name} has no {role} column ({', '.join(named or USUAL_NAMES[role])}) among "
                    f"{', '.join(map(repr, header))[:200]}. Name the right one."
                )
        return found

    def _matches(self, role: str, header: Sequence[str]) -> list[str]:
        def called(word: str) -> list[str]:
            return [title for title in header if title.strip().casefold() == word.strip().casefold()]

        if named := self.named.get(role):
            each = [[word] if word in header else called(word) for word in named]
            return [title for titles in each for title in titles] if all(each) else []
        taken = {word.casefold() for words in self.named.values() for word in words or ()}
        usual = [title for word in USUAL_NAMES[role] if word not in taken for title in called(word)]
        if not usual and role == "reference" and "translation" not in self.required and role in self.required:
            return called("target") + called("tgt")  # as a parallel corpus calls it
        return usual


def filled(rows: Iterable[Cells]) -> Iterator[Cells]:
    return (row for row in rows if not all(map(_is_blank, row[1])))


def find_header(rows: Iterator[Cells], columns: Columns) -> tuple[Cells | None, bool]:
    """The header, and True; or else the row that looks most like one, if any, and False."""
    seen = []
    for row in islice(rows, TITLE_ROWS):
        if columns.is_header(row[1]):
            return row, True
        seen.append(row)
    return max(seen, key=lambda row: sum(not _is_blank(cell) for cell in row[1]), default=None), False


def grid_records(rows: Iterable[Cells], columns: Columns, name: str, ragged: bool) -> Iterator[Record]:
    """The rows under a header, past any title and empty rows. Only a `ragged` grid's may vary in length."""
    rows, unit = filled(rows), "row" if ragged else "line"
    header, _ = find_header(rows, columns)
    if not header:
        raise UserError(f"{name} is empty: it has no header.")
    titles = _titles(header[1])
    found = columns.locate(titles, name)
    if repeated := [title for title in titles if title and titles.count(title) > 1]:
        raise UserError(f"{name} has two columns called {repeated[0]!r}. Rename one.")
    least = max(place for place, title in enumerate(titles, 1) if title)
    for position, cells in rows:
        where = f"{name}, {unit} {position}"
        if not ragged and (len(cells) < least or not all(map(_is_blank, cells[len(titles) :]))):
            raise UserError(f"{where}: {len(cells)} fields, but the header has {len(titles)}.")
        fields = dict.fromkeys(filter(None, titles))
        for place, cell in enumerate(cells):
            if title := titles[place] if place < len(titles) else "":
                fields[title] = cell
            elif not _is_blank(cell):
                fields[f"column {place + 1}"] = cell
        yield Record(where, fields, found)


def _titles(cells: Sequence[Any]) -> list[str]:
    return ["" if cell is None else str(cell).strip() for cell in cells]


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def number(cell: Any, where: str) -> float:
    """Parse a finite number, written with a decimal point or a decimal comma."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-") if isinstance(cell, str) else cell)
    except (TypeError, ValueError):
        value = math.nan
    if not math.isfinite(value):
        raise UserError(f"{where} is {cell!r}, which is not a number.")
    return value


def numbers(cell: Any, where: str) -> tuple[float, ...]:
    """Parse a list of numbers, or a text of them with spaces between."""
    values = cell if isinstance(cell, list) else str(cell or "").split()
    return tuple(number(value, where) for value in values)
