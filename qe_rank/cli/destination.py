"""Where the results of `score`, `rerank` and `translate` go, and in what form."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import IO

from qe_rank.cli.result import Result
from qe_rank.errors import UserError
from qe_rank.formats.formats import extension_of, format_of, refusal_of
from qe_rank.formats.output import check_outputs, replacing
from qe_rank.formats.spool import Spool
from qe_rank.formats.text import STDIN
from qe_rank.formats.write_back import JOB_FORMATS, Original, Verdict
from qe_rank.formats.writers import TABLES, titles_of, write_delimited, write_table


class Destination:
    """The files of `-o` and `--rejects`, or stdout. Making one checks them before any work is done.

    Args:
        arguments: The command's flags.
        inputs: The files that it reads.
    """

    def __init__(self, arguments: Namespace, inputs: Sequence[Path]) -> None:
        self.json = arguments.json
        self.filtering = getattr(arguments, "min_score", None) is not None
        self.paths: list[Path] = [path for path in arguments.output or [] if path != STDIN]
        self.rejects: list[Path] = getattr(arguments, "rejects", None) or []
        if self.rejects and (not self.filtering or STDIN in self.rejects):
            raise UserError("--rejects takes a file, for the pairs that --min-score leaves out.")
        check_outputs([*self.paths, *self.rejects, *filter(None, [getattr(arguments, "html", None)])], inputs)

        self.original: Original | None = None  # the job to write back, if an output is in its format
        for flag, paths in ("-o", self.paths), ("--rejects", self.rejects):
            self._check(flag, paths, len(inputs) if not arguments.input else 1)
            if (form := _format_of(paths)) in JOB_FORMATS:
                self.original = self.original or self._copy_job(arguments, paths[0], str(form))

    def _check(self, flag: str, paths: list[Path], input_count: int) -> None:
        if len(paths) > 1 and (len(paths) != input_count or self.json or not self.filtering):
            raise UserError(
                f"{flag} takes one file or, with --min-score, one for each of -s, -t and -r in turn."
            )
        for path in paths:
            if refusal_of(path):
                raise UserError(
                    f"Cannot write {extension_of(path)[1:].upper()} to {path}. {flag} writes plain text, "
                    f"{', '.join(TABLES)}, or the input's own XLIFF, TMX or PO."
                )
            if len(paths) > 1 and format_of(path) not in (None, "tsv", "csv"):
                raise UserError(f"Several files for {flag} hold one segment a line, so {path} cannot be one.")
        if self.json and _format_of(paths) not in (None, "jsonl", "json"):
            raise UserError(f"--json cannot go to {paths[0]}. Name a .jsonl file.")

    def _copy_job(self, arguments: Namespace, output: Path, form: str) -> Original:
        job = arguments.input
        is_file = job and job != STDIN and (job.is_file() or not job.exists())
        if not (arguments.command == "score" and is_file and (arguments.format or format_of(job)) == form):
            raise UserError(
                f"-o writes {form.upper()} only when `score` reads such a file with -i. Choose a table or "
                f"plain text in place of {output}."
            )
        if form == "xliff" and self.filtering:
            raise UserError("An XLIFF job must stay whole. Leave out --min-score, or write to a table.")
        return Original(job, form, arguments.encoding)

    def write(self, results: Iterable[Result], header: list[str]) -> None:
        """Write all the outputs, or none of them. A table has the `header` even if it has no rows."""
        with ExitStack() as stack:
            if self.rejects:
                results = Spool(results)
                self._write(stack, self.rejects, results, header, passing=False)
            self._write(stack, self.paths, results, header, passing=True)

    def _write(
        self,
        stack: ExitStack,
        paths: list[Path],
        results: Iterable[Result],
        header: list[str],
        *,
        passing: bool,
    ) -> None:
        """Write the results that pass `--min-score`, or the others."""
        drafts, form = [stack.enter_context(replacing(path)) for path in paths], _format_of(paths)
        chosen = (result for result in results if result.passes == passing)
        if self.original and form in JOB_FORMATS:
            self.original.write(drafts[0], _verdicts(results, passing), keep_others=passing)
        elif form and not self.json:
            write_table(drafts[0], form, header, Spool(result.row for result in chosen))
        elif drafts:
            files = [stack.enter_context(draft.open("w", encoding="utf-8", newline="")) for draft in drafts]
            self._write_text(files, chosen, header)
        else:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
            self._write_text([sys.stdout], chosen, header)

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


def _format_of(paths: list[Path]) -> str | None:
    return format_of(paths[0]) if len(paths) == 1 else None


def _verdicts(results: Iterable[Result], passing: bool) -> Iterator[Verdict]:
    """Yield each unit's notes. A unit passes only if all of its segments do."""
    for number, group in groupby(results, lambda result: result.record.unit.number):
        segments = list(group)
        notes = [note for result in segments for note in result.notes]
        yield Verdict(number, notes, all(result.passes for result in segments) == passing)
