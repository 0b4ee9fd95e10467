"""A translator that is any program which reads and writes lines."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

from pydantic import PositiveFloat, PositiveInt

from qe_rank.errors import UserError
from qe_rank.formats.text import split_lines
from qe_rank.generation.base import Translator
from qe_rank.storage.fingerprints import fingerprint_files


class CommandTranslator(Translator):
    """Runs `command`, with no shell, once per `chunk_size` texts. Texts go to its stdin alone, as UTF-8.

    With `beams` above 1 the program must write that many lines for each text, best first. The cache notices
    a change in any file that the command names; change `version` when something else about it changes.
    """

    def __init__(
        self, command: str, beams: PositiveInt, version: str, timeout: PositiveFloat, chunk_size: PositiveInt
    ) -> None:
        try:
            self.words = shlex.split(command)
        except ValueError as error:
            raise UserError(f"translator.command: {error}.") from error
        if not self.words or not (program := shutil.which(self.words[0])):
            raise UserError(f"translator.command: there is no program to run in {command!r}.")
        files = [Path(word) for word in (program, *self.words[1:]) if os.path.isfile(word)]  # noqa: PTH113
        self._settings = {
            "command": command,
            "files": fingerprint_files(files),
            "n": beams,
            "version": version,
        }
        self.beams, self.timeout, self.chunk_size = beams, timeout, chunk_size

    @property
    def settings(self) -> dict[str, Any]:
        return self._settings

    def translate(self, texts: list[str], beams: int) -> list[list[str]]:
        name = self.words[0]
        content = "".join(" ".join(text.splitlines()) + "\n" for text in texts).encode()
        try:
            result = subprocess.run(self.words, input=content, capture_output=True, timeout=self.timeout)
        except subprocess.TimeoutExpired as error:
            raise UserError(f"{name} took over {self.timeout:g} s. Raise translator.timeout.") from error
        if result.returncode:
            reason = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise UserError(f"{name} failed with status {result.returncode}: {reason}")
        lines = split_lines(result.stdout, f"The output of {name}")
        if len(lines) != self.beams * len(texts):
            raise UserError(
                f"{name} wrote {len(lines)} lines for {len(texts)} texts, not {self.beams} for each."
            )
        return [lines[start : start + beams] for start in range(0, len(lines), self.beams)]
