"""Where the results of `score`, `rerank` and `translate` go, and in what form."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, NamedTuple

from qe_rank.errors import UserError
from qe_rank.formats.columns import Record
from qe_rank.formats.formats import format_of
from qe_rank.formats.localisation import copy_tmx
from qe_rank.formats.output import check_outputs, replacing
from qe_rank.formats.spool import Spool
from qe_rank.formats.text import STDIN
from qe_rank.formats.writers import TABLES, json_line, titles_of, write_delimited, write_table


class Result(NamedTuple):
    """A segment's result in each form: a line, the details for JSON, and the columns that a table gains."""

    number: int
    record: Record
    line: str
    details: dict[str, Any]
    columns: dict[str, Any]

    @property
    def row(self) -> dict[str, Any]:
        """No column of the input is overwritten."""
        row = dict(self.record.fields)
        for title, value in self.columns.items():
            while title in row:
                title += "_new"
            row[title] = value
        return row

    @property
    def json(self) -> str:
        shown = {title for titles in self.record.columns.values() for title in titles}
        others = {title: value for title, value in self.record.fields.items() if title not in shown}
        return json_line({"segment": self.number, **self.details} | ({"columns": others} if others else {}))


class Destination:
    """Making one checks the flags against each other, and against the `inputs`."""

    def __init__(self, arguments: Namespace, inputs: Sequence[Path]) -> None:
        self.table, self.json = arguments.input, arguments.json
        self.filtering = getattr(arguments, "min_score", None) is not None
        self.paths: list[Path] = [path for path in arguments.output or [] if path != STDIN]
        self.format = format_of(self.paths[0]) if len(self.paths) == 1 else None
        check_outputs([*self.paths, *filter(None, [getattr(arguments, "html", None)])], inputs)

        if len(self.paths) > 1 and (len(self.paths) != len(inputs) or self.json or not self.filtering):
            raise UserError("-o takes one file or, with --min-score, one for each of -s, -t and -r in turn.")
        if self.json and self.format not in (None, "jsonl"):
            raise UserError(f"--json cannot go to {self.paths[0]}. Name a .jsonl file.")
        from_tmx = (
            self.table and self.table.is_file() and (arguments.format or format_of(self.table)) == "tmx"
        )
        if self.format not in (None, *TABLES, *["tmx"] * bool(from_tmx and self.filtering)):
            raise UserError(
                f"-o writes {', '.join(TABLES)} or plain text; and TMX when it filters a TMX file."
            )

    def write(self, results: Iterable[Result], header: list[str]) -> None:
        """A table has the `header` even if it has no rows."""
        if not self.paths:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
            self._write_text([sys.stdout], results, header)
            return
        with ExitStack() as stack:
            drafts = [stack.enter_context(replacing(path)) for path in self.paths]
            if self.format == "tmx":
                copy_tmx(self.table, drafts[0], (result.number for result in results))
            elif self.format and not self.json:
                write_table(drafts[0], self.format, header, Spool(result.row for result in results))
            else:
                files = [
                    stack.enter_context(draft.open("w", encoding="utf-8", newline="")) for draft in drafts
                ]
                self._write_text(files, results, header)

    def _write_text(self, files: Sequence[IO[str]], results: Iterable[Result], header: list[str]) -> None:
        if len(files) > 1:
            for result in results:
                for file, text in zip(files, result.record.fields.values(), strict=True):
                    print(text, file=file)
        elif self.filtering and not self.json:  # bare scores would not show which pairs were kept
            rows = Spool(result.row for result in results)
            write_delimited(files[0], "tsv", titles_of(header, rows), rows)
        else:
            for result in results:
                print(result.json if self.json else result.line.replace("\n", " "), file=files[0])
