"""Translators whose weights run in this process."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from qe_rank.errors import UserError
from qe_rank.generation.base import Translator
from qe_rank.generation.prompts import fill, name_languages
from qe_rank.generation.search import Search
from qe_rank.generation.seq2seq import Precision, Seq2Seq
from qe_rank.text.languages import language


class Seq2SeqTranslator(Translator):
    """Any encoder-decoder model that takes its task from a prompt, or knows only one."""

    can_sample, chunk_size = True, 1024

    def __init__(
        self,
        name: str,
        prompt: str,
        search: Search,
        source: str,
        target: str,
        precision: Precision = "float32",
        device: str = "cpu",
    ) -> None:
        if search.groups > 1:
            raise UserError("A translator runs plain beam search: leave search.groups at 1.")
        self.prompt = name_languages(prompt, source=source, target=target)
        self.search, self.beams = search, search.beams
        self.generator = Seq2Seq(name, precision, device)
        self.options: dict[str, Any] = {}

    @property
    def settings(self) -> dict[str, Any]:
        search = asdict(replace(self.search, beams=1))
        return {**self.generator.settings, "prompt": self.prompt, **search, **self.options}

    def translate(self, texts: list[str], beams: int) -> list[list[str]]:
        search = replace(self.search, beams=beams)
        return self.generator.generate(fill(self.prompt, texts), search, **self.options)

    def sample(self, texts: list[str], count: int) -> list[list[str]]:
        search = replace(self.search, beams=count)
        return self.generator.generate(fill(self.prompt, texts), search, sampling=True, **self.options)

    def unknown_share(self, texts: Sequence[str]) -> float:
        return self.generator.unknown_share(texts)


class NllbTranslator(Seq2SeqTranslator):
    """NLLB-200. Languages are its own codes (`deu_Latn`), or ordinary ones (`de`) that spell out to them."""

    def __init__(
        self,
        name: str,
        search: Search,
        source: str,
        target: str,
        precision: Precision = "float32",
        device: str = "cpu",
    ) -> None:
        super().__init__(name, "{text}", search, source, target, precision, device)
        tokenizer = self.generator.tokenizer
        tokenizer.src_lang = self._code(source)
        self.options = {"forced_bos_token_id": tokenizer.convert_tokens_to_ids(self._code(target))}

    @property
    def settings(self) -> dict[str, Any]:
        return {**super().settings, "source": self.generator.tokenizer.src_lang}

    def _code(self, code: str) -> str:
        """NLLB would read a code that it lacks as <unk>, and translate on regardless."""
        known = self.generator.tokenizer.get_added_vocab()
        if code in known:
            return code
        spelled = f"{language(code).to_alpha3()}_{language(code).maximize().script}"
        if spelled not in known:
            raise UserError(
                f"{self.generator.files.name} knows neither {code} nor {spelled}. Give its own code for the "
                "language, such as npi_Deva, as translator.source or translator.target."
            )
        return spelled
