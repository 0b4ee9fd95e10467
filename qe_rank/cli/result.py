"""A segment's result, in each form that it can be written in."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from qe_rank.formats.columns import Record
from qe_rank.formats.writers import json_line


class Result(NamedTuple):
    """What a command says of one segment.

    Args:
        number: The segment's, from 1.
        record: Its row of the input.
        line: What plain output shows.
        details: What `--json` shows.
        columns: What a table gains.
        notes: What a translation job gains.
        passes: Whether it reaches `--min-score`, if that is given.
    """

    number: int
    record: Record
    line: str
    details: dict[str, Any]
    columns: dict[str, Any]
    notes: Sequence[str] = ()
    passes: bool = True

    @property
    def row(self) -> dict[str, Any]:
        """The input's columns and then ours, which overwrite none of them."""
        row = dict(self.record.fields)
        for title, value in self.columns.items():
            while title in row:
                title += "_new"
            row[title] = value
        return row

    @property
    def json(self) -> str:
        """The details, with the input's other columns, on one line."""
        shown = {title for titles in self.record.columns.values() for title in titles}
        others = {title: value for title, value in self.record.fields.items() if title not in shown}
        return json_line({"segment": self.number, **self.details} | ({"columns": others} if others else {}))
