"""What `score`, `rerank` and `translate` share: their input, and where their results go."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from qe_rank.batching import BLOCKS, chunks
from qe_rank.commands.console import show_messages
from qe_rank.errors import UserError
from qe_rank.files.columns import Columns, Record
from qe_rank.files.formats import format_of
from qe_rank.files.localisation import copy_tmx
from qe_rank.files.output import check_outputs, replacing
from qe_rank.files.spool import Spool
from qe_rank.files.tables import Dialect, read_parallel, read_table
from qe_rank.files.text import STDIN, segment
from qe_rank.files.writers import TABLES, check_fit, json_line, write_delimited, write_table
from qe_rank.progress import progress
from qe_rank.startup import starting_up

FLAGS = {"source": "-s", "translation": "-t", "reference": "-r", "log_probabilities": "--log-probabilities"}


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


class FileJob:
    """Reads and checks all the input, and checks the outputs, before any model is loaded."""

    def __init__(self, arguments: Namespace) -> None:
        show_messages()
        self.arguments = arguments
        given = {role: getattr(arguments, role, None) for role in FLAGS}
        self.named = {role: [own] if isinstance(own, str) else own for role, own in given.items() if own}
        self.files = (
            {} if arguments.input else {role: list(map(Path, own)) for role, own in self.named.items()}
        )
        self.outputs: list[Path] = [path for path in arguments.output or [] if path != STDIN]
        self.format = format_of(self.outputs[0]) if len(self.outputs) == 1 else None
        inputs = [
            arguments.input,
            getattr(arguments, "nbest", None),
            *(p for own in self.files.values() for p in own),
        ]
        check_outputs(
            [*self.outputs, *filter(None, [getattr(arguments, "html", None)])], filter(None, inputs)
        )
        self._check_format()

    def records(self, required: tuple[str, ...], optional: tuple[str, ...] = ()) -> Iterator[Record]:
        arguments = self.arguments
        if arguments.input:
            dialect = Dialect(arguments.format, arguments.encoding, arguments.quoting, arguments.sheet)
            return read_table(arguments.input, Columns(required, optional, self.named), dialect)
        if missing := [FLAGS[role] for role in required if role not in self.files]:
            raise UserError(f"Give {' and '.join(missing)}, or a table with -i. See --help.")
        for path in (path for own in self.files.values() for path in own if format_of(path)):
            if format_of(path) not in ("csv", "tsv") or "translation" not in required:
                raise UserError(f"{path} looks like a table, not one segment a line. Give it with -i.")
        return read_parallel(self.files, arguments.encoding)

    def spool(self, records: Iterable[Record]) -> Spool[Record]:
        def checked(record: Record) -> Record:
            for role in "source", "translation", "reference":
                record.values(role, segment)
            return record

        self.spooled = Spool(map(checked, records))
        if self.format == "xlsx":
            check_fit((record.fields for record in self.spooled), self.outputs[0])
        return self.spooled

    def blocks(self) -> Iterator[list[tuple[int, Record]]]:
        command = self.arguments.command
        with progress(command, len(self.spooled), "segments") as bar:
            for block in chunks(enumerate(self.spooled, 1), BLOCKS[command]):
                yield block
                bar.update(len(block))

    def tools(self) -> Any:
        with starting_up():
            from qe_rank.commands.composing import search_path
            from qe_rank.commands.tools import Tools  # torch loads only now, after bad input would have shown
            from qe_rank.hardware import keep_freed_memory

            keep_freed_memory()
            arguments = self.arguments
            return Tools(arguments.model or [], [*search_path(arguments.config_dir), *arguments.overrides])

    def write(self, results: Iterable[Result], as_table: bool = False) -> None:
        """`as_table` makes TSV of what would be bare lines."""
        if not self.outputs:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
            self._write_text(sys.stdout, results, as_table)
            return
        with ExitStack() as stack:
            drafts = [stack.enter_context(replacing(path)) for path in self.outputs]
            if self.format == "tmx":
                copy_tmx(self.arguments.input, drafts[0], (result.number for result in results))
            elif self.format and not self.arguments.json:
                write_table(drafts[0], self.format, self._header, Spool(result.row for result in results))
            else:
                files = [
                    stack.enter_context(draft.open("w", encoding="utf-8", newline="")) for draft in drafts
                ]
                if len(files) == 1:
                    self._write_text(files[0], results, as_table)
                else:
                    _write_parallel(files, results)

    @property
    def _header(self) -> list[str]:
        return next((list(record.fields) for record in self.spooled), [])

    def _write_text(self, file: Any, results: Iterable[Result], as_table: bool) -> None:
        if as_table and not self.arguments.json:
            rows = Spool(result.row for result in results)
            write_delimited(
                file, "tsv", list(dict.fromkeys([*self._header, *(t for row in rows for t in row)])), rows
            )
        else:
            for result in results:
                print(result.json if self.arguments.json else one_line(result.line), file=file)

    def _check_format(self) -> None:
        arguments, inputs = self.arguments, sum(map(len, self.files.values()))
        filtering = getattr(arguments, "min_score", None) is not None
        if len(self.outputs) > 1 and not (filtering and len(self.outputs) == inputs and not arguments.json):
            raise UserError(
                "-o takes one file or, to filter parallel text with --min-score, one for each input."
            )
        if arguments.json and self.format not in (None, "jsonl"):
            raise UserError(f"--json cannot go to {self.outputs[0]}. Name a .jsonl file.")
        is_tmx = (
            arguments.input
            and arguments.input.is_file()
            and (arguments.format or format_of(arguments.input)) == "tmx"
        )
        if self.format not in (None, *TABLES) and not (self.format == "tmx" and is_tmx and filtering):
            raise UserError(
                f"-o writes {', '.join(TABLES)} or plain text; and TMX when it filters a TMX file."
            )


def one_line(text: str) -> str:
    return " ".join(text.split("\n"))


def _write_parallel(files: Sequence[Any], results: Iterable[Result]) -> None:
    for result in results:
        for file, text in zip(files, result.record.fields.values(), strict=True):
            print(text, file=file)
