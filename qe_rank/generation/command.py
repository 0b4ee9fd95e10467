"""A translator that is any program which reads and writes lines."""

import os
import shlex
import shutil
import signal
import subprocess
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import PositiveFloat, PositiveInt

from qe_rank.errors import UserError
from qe_rank.formats.text import split_lines
from qe_rank.generation.base import Translator
from qe_rank.storage.files import cache_root, files_under
from qe_rank.storage.fingerprints import fingerprint, fingerprint_file_states, fingerprint_files

SHORTEST_KEY = 8  # an argument this long is kept out of the message when the program repeats it


class CommandTranslator(Translator):
    """Runs a program with no shell. Texts go to its stdin alone, as UTF-8.

    Args:
        command: The program and its arguments. The cache notices a change in any file or folder they name.
        beams: How many lines it writes for each text, best first.
        version: Change this when something else about the program changes.
        timeout: Seconds for one run.
        chunk_size: Texts in one run.
    """

    def __init__(
        self, command: str, beams: PositiveInt, version: str, timeout: PositiveFloat, chunk_size: PositiveInt
    ) -> None:
        self.command, self.words = command, split_command(command)
        if not self.words or not (program := shutil.which(self.words[0])):
            raise UserError(f"translator.command: there is no program to run in {hide_arguments(command)!r}.")
        self.program, self.version = program, version
        self.beams, self.timeout, self.chunk_size = beams, timeout, chunk_size

    @property
    def settings(self) -> dict[str, Any]:
        arguments = [part for word in self.words[1:] for part in (word, *word.split("=")[1:])]
        paths = tuple(Path(word) for word in (self.program, *arguments) if _is_input(word))
        files = _fingerprint_contents(paths, fingerprint_file_states(paths))
        return {
            "command": hide_arguments(self.command),
            "files": files,
            "n": self.beams,
            "version": self.version,
        }

    def translate(self, texts: list[str], beams: int) -> list[list[str]]:
        name = self.words[0]
        output = self._run("".join(" ".join(text.splitlines()) + "\n" for text in texts).encode())
        lines = split_lines(output, f"The output of {name}")
        if len(lines) != self.beams * len(texts):
            raise UserError(
                f"{name} wrote {len(lines)} lines for {len(texts)} texts, not {self.beams} for each."
            )
        return [lines[start : start + beams] for start in range(0, len(lines), self.beams)]

    def _run(self, content: bytes) -> bytes:
        name, pipe = self.words[0], subprocess.PIPE
        with subprocess.Popen(
            self.words, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        ) as child:
            try:
                output, complaints = child.communicate(content, self.timeout)
            except subprocess.TimeoutExpired:  # whose message would repeat the arguments
                raise UserError(f"{name} took over {self.timeout:g} s. Raise translator.timeout.") from None
            finally:
                if child.returncode is None:
                    _kill_with_its_children(child)
        if child.returncode:
            reason = complaints.decode(errors="replace").strip().rpartition("\n")[2]
            for value in (word.rpartition("=")[2] for word in self.words[1:]):
                if len(value) >= SHORTEST_KEY and not value.startswith("-") and not _is_input(value):
                    reason = reason.replace(value, "***")
            raise UserError(f"{name} failed with status {child.returncode}: {reason}")
        return output


def split_command(command: str) -> list[str]:
    """Split as a shell would, except that a backslash stays, as Windows paths need."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return list(lexer)
    except ValueError as error:
        raise UserError(f"translator.command: {error}.") from error


def hide_arguments(command: str) -> str:
    """Return a command as it may be stored. Any argument could be a key, so they become a hash."""
    program, _, arguments = command.strip().partition(" ")
    return f"{program} (arguments {fingerprint(arguments)[:16]})" if arguments else program


def _is_input(word: str) -> bool:
    """A folder around the working folder or the cache changes with every run, and is no model."""
    if not os.path.isdir(word):  # noqa: PTH112 (Path's raises on a word too long to be a name)
        return os.path.isfile(word)  # noqa: PTH113
    return not any(
        place.is_relative_to(Path(word).resolve()) for place in (Path.cwd(), cache_root().resolve())
    )


@lru_cache(8)
def _fingerprint_contents(paths: tuple[Path, ...], file_states: str) -> str:
    return fingerprint_files(file for path in paths for file in files_under(path))


def _kill_with_its_children(child: subprocess.Popen) -> None:
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
