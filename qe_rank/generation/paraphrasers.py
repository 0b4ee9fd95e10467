"""Paraphrases from a T5 model, or from a file."""

from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from qe_rank.errors import UserError
from qe_rank.formats.text import lines
from qe_rank.generation.base import Paraphraser
from qe_rank.generation.prompts import fill, name_languages
from qe_rank.generation.search import Search
from qe_rank.generation.seq2seq import Seq2Seq
from qe_rank.runtime.precision import Precision
from qe_rank.storage.fingerprints import fingerprint_files


class T5Paraphraser(Paraphraser):
    """One paraphrase per beam of a diverse beam search."""

    def __init__(
        self,
        name: str,
        prompt: str,
        search: Search,
        source: str,
        precision: Precision = "float32",
        device: str = "cpu",
    ) -> None:
        self.prompt, self.search = name_languages(prompt, source=source), search
        self.generator = Seq2Seq(name, precision, device)
        if not self.generator.is_t5:
            raise UserError(f"Diverse beam search needs a T5 model, and {name} is not one.")

    @property
    def settings(self) -> dict[str, Any]:
        return {**self.generator.settings, "prompt": self.prompt, **asdict(self.search)}

    def paraphrase(self, texts: list[str]) -> list[list[str]]:
        return self.generator.generate(fill(self.prompt, texts), self.search)


class Entry(BaseModel):
    source: str
    paraphrases: list[str]


class FileParaphraser(Paraphraser):
    """Paraphrases made elsewhere: JSON Lines of {"source": "...", "paraphrases": ["...", ...]}."""

    chunk_size = 4096

    def __init__(self, path: Path) -> None:
        self.path = path
        _read_paraphrases(
            path, fingerprint_files([path]) if path.is_file() else ""
        )  # so that a mistake shows now

    @property
    def settings(self) -> dict[str, Any]:
        return {"file": fingerprint_files([self.path])}

    def paraphrase(self, texts: list[str]) -> list[list[str]]:
        paraphrases = _read_paraphrases(self.path, self.settings["file"])
        if missing := [text for text in texts if text not in paraphrases]:
            raise UserError(f"{self.path} has no line for the source {missing[0]!r}.")
        return [paraphrases[text] for text in texts]


@lru_cache(1)
def _read_paraphrases(path: Path, fingerprint: str) -> dict[str, list[str]]:
    """The file is read again only once its `fingerprint` has changed."""
    paraphrases: dict[str, list[str]] = {}
    for number, line in enumerate(lines(path), 1):
        if line.strip():
            try:
                entry = Entry.model_validate_json(line)
            except ValidationError as error:
                problem = error.errors()[0]
                where = "".join(f"{part}: " for part in problem["loc"])
                raise UserError(f"{path}, line {number}: {where}{problem['msg']}.") from error
            paraphrases.setdefault(entry.source.strip(), []).extend(entry.paraphrases)
    return paraphrases
