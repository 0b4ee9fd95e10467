"""Which columns of a table hold what."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from qe_rank.errors import UserError
from qe_rank.text.languages import language
from qe_rank.text.values import InlineCode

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

Value = TypeVar("Value")
Cells = tuple[int, Sequence[Any]]  # a row's number in its file, and its values


class UnitDetails(NamedTuple):
    """What an XLIFF, TMX or PO file says of a segment, beside its texts.

    Args:
        number: Which of the file's units holds it, from 1.
        part: Which of that unit's segments it is, if the unit has several.
        codes: Each column's inline codes.
        languages: Each column's language, as the file writes it.
    """

    number: int = 0
    part: str = ""
    codes: Mapping[str, tuple[InlineCode, ...]] = {}
    languages: Mapping[str, str] = {}


class Record(NamedTuple):
    """One row of a table. `columns` says which of its `fields` serve each role."""

    where: str
    fields: dict[str, Any]
    columns: Mapping[str, list[str]]
    unit: UnitDetails = UnitDetails()

    def values(self, role: str, parse: Callable[[Any, str], Value]) -> list[Value]:
        """Return the row's value in each column of a role, if it has any."""
        return [parse(self.fields[title], f"{self.where}: {title}") for title in self.columns.get(role, ())]

    def language(self, title: str) -> str | None:
        """Return the language that the file gives a column in this row, if that is a valid code."""
        return _valid_code(code) if (code := self.unit.languages.get(title)) else None


@lru_cache(maxsize=256)
def _valid_code(code: str) -> str | None:
    try:
        parsed = language(code)
    except UserError:
        return None
    return (
        None if parsed.language in (None, "mul", "zxx") or parsed.language.startswith("x-") else str(parsed)
    )


@dataclass(frozen=True)
class Columns:
    """The roles that a table must or may fill, by their usual names unless `named` gives others."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    named: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def are_numbered(self) -> bool:
        """Whether each required column is named by a number, which may be its place in the table."""
        names = [name for role in self.required for name in self.named.get(role) or [role]]
        return all(name.isdecimal() for name in names)

    def is_header(self, titles: Sequence[str]) -> bool:
        """Return whether these titles have a column for each required role."""
        return all(self._matches(role, titles) for role in self.required)

    def locate(self, header: Sequence[str], name: str) -> dict[str, list[str]]:
        """Return the titles that serve each role, or explain which is missing or doubtful."""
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
