"""What `score`, `rerank` and `translate` share: their input, and the order of their steps."""

import re
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from more_itertools import always_iterable, chunked

from qe_rank.cli.console import show_messages
from qe_rank.cli.destination import Destination
from qe_rank.cli.process import keep_freed_memory
from qe_rank.cli.result import Result
from qe_rank.errors import UserError
from qe_rank.formats.columns import Columns, Record
from qe_rank.formats.formats import format_of, refusal_of
from qe_rank.formats.spool import Spool
from qe_rank.formats.tables import Dialect, read_parallel, read_table
from qe_rank.formats.text import segment
from qe_rank.formats.writers import check_fit
from qe_rank.runtime.batching import BLOCKS
from qe_rank.runtime.progress import progress
from qe_rank.text.languages import language
from qe_rank.text.values import Segment

if TYPE_CHECKING:
    from qe_rank.experiments.services import ServiceBuilder

FLAGS = {"source": "-s", "translation": "-t", "reference": "-r", "log_probabilities": "--log-probabilities"}
SUBTITLE_TIMES = re.compile(r"[\d:]+[.,]\d+ --> [\d:]+[.,]\d+")


class FileJob:
    """Reads and checks all the input, and checks the outputs, before any model is loaded."""

    def __init__(self, arguments: Namespace) -> None:
        show_messages()
        self.arguments = arguments
        codes = getattr(arguments, "from"), arguments.to
        self.source_language, self.target_language = (code and str(language(code)) for code in codes)
        given = {role: getattr(arguments, role, None) for role in FLAGS}
        self.named = {role: list(always_iterable(names)) for role, names in given.items() if names}
        self.files = {
            role: list(map(Path, names)) for role, names in self.named.items() if not arguments.input
        }
        if arguments.format != "text":
            self._check_plain_text()
        elif arguments.input:
            raise UserError("Give plain text with -s, not with -i.")
        inputs = [arguments.input, getattr(arguments, "nbest", None), *chain(*self.files.values())]
        self.destination = Destination(arguments, list(filter(None, inputs)))

    def records(self, required: tuple[str, ...], optional: tuple[str, ...] = ()) -> Iterator[Record]:
        """Return the rows of the table, or of the parallel files, with these roles."""
        arguments = self.arguments
        if arguments.input:
            dialect = Dialect(
                arguments.format, arguments.encoding, arguments.quoting, arguments.sheet, arguments.header
            )
            return read_table(arguments.input, Columns(required, optional, self.named), dialect)
        if missing := [FLAGS[role] for role in required if role not in self.files]:
            raise UserError(f"Give {' and '.join(missing)}, or a table with -i. See --help.")
        records = read_parallel(self.files, arguments.encoding)
        return records if arguments.format == "text" else _without_subtitles(records)

    def _check_plain_text(self) -> None:
        """Refuse a file that should hold one segment a line, but whose name says otherwise."""
        paths = list(chain(*self.files.values()))
        is_alone = len(paths) == 1 and not getattr(self.arguments, "nbest", None)
        for path in paths:
            if refusal := refusal_of(path):
                raise UserError(f"{refusal} If it is plain text, add --format text.")
            if (form := format_of(path)) and (form not in ("csv", "tsv") or is_alone):
                raise UserError(
                    f"{path} looks like a table, not one segment a line. Give it with -i, "
                    "or add --format text."
                )

    def spool(self, records: Iterable[Record]) -> Spool[Record]:
        """Read and check all the records, and hold them on disk."""

        def checked(record: Record) -> Record:
            for role in "source", "translation", "reference":
                record.values(role, segment)
            return record

        self.spooled = Spool(map(checked, records))
        for path in *self.destination.paths, *self.destination.rejects:
            if format_of(path) == "xlsx":
                check_fit((record.fields for record in self.spooled), path)
        return self.spooled

    def blocks(self) -> Iterator[list[tuple[int, Record]]]:
        """Yield the numbered records in blocks, and show the progress."""
        command = self.arguments.command
        with progress(command, len(self.spooled), "segments") as bar:
            for block in chunked(enumerate(self.spooled, 1), BLOCKS[command]):
                yield block
                bar.update(len(block))

    def pair(self, record: Record, translation: str, title: str) -> Segment:
        """Return a row's source with a translation from the column `title`, and what is known of the two."""
        source_title = record.columns["source"][0]
        return Segment(
            record.values("source", segment)[0],
            translation,
            source_language=self.source_language or record.language(source_title),
            target_language=self.target_language or record.language(title),
            source_codes=record.unit.codes.get(source_title, ()),
            translation_codes=record.unit.codes.get(title, ()),
        )

    def pairs(self, record: Record) -> list[Segment]:
        """Return a row's `pair` for each of its translation columns."""
        columns = zip(record.values("translation", segment), record.columns["translation"], strict=True)
        return [self.pair(record, translation, title) for translation, title in columns]

    def service_builder(self) -> "ServiceBuilder":
        """Return what builds the models. It imports torch, so it comes after the input is checked."""
        from qe_rank.experiments.composing import search_path
        from qe_rank.experiments.services import ServiceBuilder

        keep_freed_memory()
        arguments = self.arguments
        return ServiceBuilder(
            arguments.model or [], [*search_path(arguments.config_dir), *arguments.overrides]
        )

    def write(self, results: Iterable[Result]) -> None:
        """Send the results where the flags say."""
        self.destination.write(results, next((list(record.fields) for record in self.spooled), []))


def _without_subtitles(records: Iterator[Record]) -> Iterator[Record]:
    """Refuse subtitles that came through a pipe or under another name. Their first times are near the top."""
    for number, record in enumerate(records):
        if number < 5 and any(SUBTITLE_TIMES.match(text) for text in record.fields.values()):
            raise UserError(
                f"{record.where} has the times of subtitles (SRT or WebVTT), a format that cannot be read. "
                "Save the texts one to a line, or add --format text."
            )
        yield record
