"""Check the lists that a Python caller gives in place of files."""

from collections.abc import Mapping, Sequence
from typing import Any

from qe_rank.errors import UserError
from qe_rank.formats.text import segment


def check_lengths(lists: Mapping[str, Sequence[Any]]) -> None:
    """Refuse named lists that differ in length, and a text given in place of a list."""
    for name, values in lists.items():
        if isinstance(values, str):
            raise UserError(f"The {name} must be a list of texts, not one text.")
    if len({len(values) for values in lists.values()}) > 1:
        counts = ", ".join(f"{len(values)} {name}" for name, values in lists.items())
        raise UserError(f"The lists differ in length: {counts}.")


def check_texts(lists: Mapping[str, Sequence[Any]]) -> None:
    """Refuse named lists unless they hold equally many valid texts."""
    check_lengths(lists)
    for number, row in enumerate(zip(*lists.values(), strict=True), 1):
        for text in row:
            if not isinstance(text, str):
                raise UserError(f"Row {number} holds something other than text: {text!r}.")
            segment(text, f"Row {number}")
