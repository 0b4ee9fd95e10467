"""Write a translation job back as it came, with a note on each segment."""

import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple
from xml.parsers import expat

from more_itertools import peekable

from qe_rank.errors import UserError
from qe_rank.formats.notes import is_ours
from qe_rank.formats.po import po_encoding, split_entries
from qe_rank.formats.text import open_input
from qe_rank.formats.xliff import UNITS
from qe_rank.formats.xml_notes import SPACE, UnitText
from qe_rank.formats.xml_units import find_units

JOB_FORMATS = ("xliff", "tmx", "po")
DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
TRANSLATORS_COMMENT = re.compile(r"#(?![.:,|~])|\s*$")


class Verdict(NamedTuple):
    """What becomes of one unit: its number from 1, its new notes, and whether it is written at all."""

    unit: int
    notes: list[str]
    is_kept: bool = True


class Original:
    """A copy of a job, taken before the work, so that saving the file meanwhile cannot misplace a note.

    Args:
        path: The job.
        form: One of `JOB_FORMATS`.
        encoding: The one given for a PO file. XML declares its own.
    """

    def __init__(self, path: Path, form: str, encoding: str) -> None:
        self.path, self.form = path, form
        self._copy = tempfile.TemporaryFile()  # noqa: SIM115 (closed with this object)
        with open_input(path, seekable=True) as file:
            self.encoding = _encoding(file, form, encoding)
            try:
                with io.TextIOWrapper(file, self.encoding, newline="") as text:
                    self._copy.writelines(block.encode() for block in iter(lambda: text.read(1 << 20), ""))
            except (UnicodeError, LookupError) as error:
                raise UserError(f"{path} is not valid {self.encoding}. Save it as UTF-8.") from error

    def write(self, destination: Path, verdicts: Iterable[Verdict], *, keep_others: bool = True) -> None:
        """Write the job. `verdicts` are in the file's order, and `keep_others` is for the units with none."""
        pieces = self._po_pieces if self.form == "po" else self._xml_pieces
        errors = "replace" if self.form == "po" else "xmlcharrefreplace"
        with destination.open("w", encoding=self.encoding, errors=errors, newline="") as output:
            output.writelines(pieces(_for_each_unit(verdicts, keep_others)))

    def _xml_pieces(self, verdicts: Iterator[Verdict]) -> Iterator[str]:
        done = 0
        try:
            for unit in find_units(self._copy, ("tu",) if self.form == "tmx" else UNITS):
                verdict, text = next(verdicts), UnitText(self._copy, unit)
                self._copy.seek(done)
                before = self._copy.read(unit.start - done)
                if unit.start < done:
                    raise ValueError("a unit is inside another")
                yield (
                    before + text.with_notes(verdict.notes) if verdict.is_kept else before.rstrip(SPACE)
                ).decode()
                done = unit.start + len(text.content)
        except (ValueError, expat.ExpatError) as error:
            raise UserError(
                f"Cannot write notes into {self.path}: {error}. Choose a table for -o."
            ) from error
        self._copy.seek(done)
        yield self._copy.read().decode()

    def _po_pieces(self, verdicts: Iterator[Verdict]) -> Iterator[str]:
        self._copy.seek(0)
        if (mark := self._copy.read(3)) == "\ufeff".encode():
            yield mark.decode()
        else:
            self._copy.seek(0)
        for entry, verdict in zip(split_entries(map(bytes.decode, self._copy)), verdicts, strict=False):
            if verdict.is_kept or not verdict.notes:  # both the kept and the rejects need the header
                yield from _with_comments(entry.lines, verdict.notes)

    def __del__(self) -> None:
        self._copy.close()


def _encoding(file: IO[bytes], form: str, given: str) -> str:
    """Return a codec that reads a byte-order mark as a character, so that it is written back as it was."""
    start = file.read(1024)
    file.seek(0)
    if (wide := json.detect_encoding(start.lstrip(b"\xff\xfe"))) != "utf-8":
        return wide.removesuffix("-sig")
    if form == "po":
        return po_encoding(file, given)
    return declared[1].decode() if (declared := DECLARED_ENCODING.match(start)) else "utf-8"


def _for_each_unit(verdicts: Iterable[Verdict], keep_others: bool) -> Iterator[Verdict]:
    """Yield a verdict for unit 1, 2 and so on without end."""
    pending = peekable(verdicts)
    for unit in count(1):
        yield next(pending) if pending and pending.peek().unit == unit else Verdict(unit, [], keep_others)


def _with_comments(lines: list[str], notes: list[str]) -> list[str]:
    """Return a PO entry with our notes after the translator's own comments."""
    lines = [line for line in lines if not (line.startswith("# ") and is_ours(line[2:]))]
    place = next((n for n, line in enumerate(lines) if not TRANSLATORS_COMMENT.match(line)), len(lines))
    ending = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
    return [*lines[:place], *(f"# {note}{ending}" for note in notes), *lines[place:]]
