"""Encoder-decoder translators, whose weights run in this process."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from qe_rank.errors import UserError
from qe_rank.generation.base import Translator
from qe_rank.generation.language_codes import LanguageHints, language_hints
from qe_rank.generation.prompts import fill, name_languages
from qe_rank.generation.search import Search
from qe_rank.generation.seq2seq import Seq2Seq
from qe_rank.runtime.precision import Precision
from qe_rank.text.languages import language


class Seq2SeqTranslator(Translator):
    """Any encoder-decoder model.

    Args:
        name: A hub name or a folder. `{source}` and `{target}` in it become the languages' codes.
        search: How it decodes.
        source: The language of its input.
        target: The language of its output.
        prompt: What it reads. With the plain `{text}`, it is told the languages in its family's way.
        avoid_unknown: Whether beams avoid the unknown token, and other outputs show it as U+FFFD. Otherwise
            it is dropped, as in the papers, and a character that the vocabulary lacks goes with it.
        precision: int8 is faster on a CPU, and bfloat16 on a GPU. Both change the text.
        device: Where it runs.
    """

    can_sample, chunk_size = True, 1024

    def __init__(
        self,
        name: str,
        *,
        search: Search,
        source: str,
        target: str,
        prompt: str = "{text}",
        avoid_unknown: bool = False,
        precision: Precision = "float32",
        device: str = "cpu",
    ) -> None:
        if search.groups > 1:
            raise UserError("A translator runs plain beam search: leave search.groups at 1.")
        self.prompt = name_languages(prompt, source=source, target=target)
        self.search, self.beams = search, search.beams
        for field, code in {"{source}": source, "{target}": target}.items():
            name = name.replace(field, language(code).language or code) if field in name else name
        self.generator = Seq2Seq(name, precision, device, avoid_unknown=avoid_unknown)
        is_prompted = prompt != "{text}"
        self.hints = (
            LanguageHints()
            if is_prompted and self.generator.is_t5
            else language_hints(self.generator, source, target)
        )
        if not is_prompted:
            self.prompt = self.hints.prefix + self.prompt
        if self.hints.source_code:
            self.generator.tokenizer.src_lang = self.hints.source_code

    @property
    def settings(self) -> dict[str, Any]:
        search = asdict(replace(self.search, beams=1))
        return {**self.generator.settings, "prompt": self.prompt, **search, "languages": asdict(self.hints)}

    def translate(self, texts: list[str], beams: int) -> list[list[str]]:
        search = replace(self.search, beams=beams)
        return self.generator.generate(fill(self.prompt, texts), search, first_token=self.hints.first_token)

    def sample(self, texts: list[str], count: int) -> list[list[str]]:
        search, first_token = replace(self.search, beams=count), self.hints.first_token
        return self.generator.generate(
            fill(self.prompt, texts), search, sampling=True, first_token=first_token
        )

    def unknown_share(self, texts: Sequence[str]) -> float:
        return self.generator.unknown_share(texts)
