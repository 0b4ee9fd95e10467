"""What `score`, `rerank` and `translate` share: their input, and the order of their steps."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from more_itertools import always_iterable, chunked

from qe_rank.cli.console import show_messages
from qe_rank.cli.destination import Destination, Result
from qe_rank.cli.process import keep_freed_memory
from qe_rank.errors import UserError
from qe_rank.formats.columns import Columns, Record
from qe_rank.formats.formats import format_of
from qe_rank.formats.spool import Spool
from qe_rank.formats.tables import Dialect, read_parallel, read_table
from qe_rank.formats.text import segment
from qe_rank.formats.writers import check_fit
from qe_rank.runtime.batching import BLOCKS
from qe_rank.runtime.progress import progress

if TYPE_CHECKING:
    from qe_rank.experiments.services import ServiceBuilder

FLAGS = {"source": "-s", "translation": "-t", "reference": "-r", "log_probabilities": "--log-probabilities"}


class FileJob:
    """Reads and checks all the input, and checks the outputs, before any model is loaded."""

    def __init__(self, arguments: Namespace) -> None:
        show_messages()
        self.arguments = arguments
        given = {role: getattr(arguments, role, None) for role in FLAGS}
        self.named = {role: list(always_iterable(names)) for role, names in given.items() if names}
        self.files = {
            role: list(map(Path, names)) for role, names in self.named.items() if not arguments.input
        }
        inputs = [arguments.input, getattr(arguments, "nbest", None), *chain(*self.files.values())]
        self.destination = Destination(arguments, list(filter(None, inputs)))

    def records(self, required: tuple[str, ...], optional: tuple[str, ...] = ()) -> Iterator[Record]:
        arguments = self.arguments
        if arguments.input:
            dialect = Dialect(arguments.format, arguments.encoding, arguments.quoting, arguments.sheet)
            return read_table(arguments.input, Columns(required, optional, self.named), dialect)
        if missing := [FLAGS[role] for role in required if role not in self.files]:
            raise UserError(f"Give {' and '.join(missing)}, or a table with -i. See --help.")
        paths = list(chain(*self.files.values()))
        for path in filter(format_of, paths):
            if format_of(path) not in ("csv", "tsv") or len(paths) == 1:
                raise UserError(f"{path} looks like a table, not one segment a line. Give it with -i.")
        return read_parallel(self.files, arguments.encoding)

    def spool(self, records: Iterable[Record]) -> Spool[Record]:
        def checked(record: Record) -> Record:
            for role in "source", "translation", "reference":
                record.values(role, segment)
            return record

        self.spooled = Spool(map(checked, records))
        if self.destination.format == "xlsx":
            check_fit((record.fields for record in self.spooled), self.destination.paths[0])
        return self.spooled

    def blocks(self) -> Iterator[list[tuple[int, Record]]]:
        command = self.arguments.command
        with progress(command, len(self.spooled), "segments") as bar:
            for block in chunked(enumerate(self.spooled, 1), BLOCKS[command]):
                yield block
                bar.update(len(block))

    def service_builder(self) -> "ServiceBuilder":
        """This imports torch, so it comes after the input is checked."""
        from qe_rank.experiments.composing import search_path
        from qe_rank.experiments.services import ServiceBuilder

        keep_freed_memory()
        arguments = self.arguments
        return ServiceBuilder(
            arguments.model or [], [*search_path(arguments.config_dir), *arguments.overrides]
        )

    def write(self, results: Iterable[Result]) -> None:
        self.destination.write(results, next((list(record.fields) for record in self.spooled), []))
