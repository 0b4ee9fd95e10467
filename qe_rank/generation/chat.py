"""Translate and paraphrase with a chat model, whether it runs here or behind an endpoint."""

from abc import ABC, abstractmethod
from typing import Any

from pydantic import PositiveInt

from qe_rank.errors import ItemError, UserError
from qe_rank.generation import replies
from qe_rank.generation.base import Outputs, Paraphraser, Translator
from qe_rank.generation.prompts import fill, name_languages
from qe_rank.storage.fingerprints import fingerprint_code
from qe_rank.text.languages import main_language


class Chat(ABC):
    """A model that answers a user's message."""

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Everything that changes a reply. It keys the cache, so it must hold no secret."""

    @abstractmethod
    def complete(self, prompts: list[str], samples: int = 0) -> list[Outputs]:
        """Return each prompt's likeliest reply or, if `samples` is above 0, up to that many sampled ones."""


class ChatTranslator(Translator):
    """Asks a chat model for each text's translation, and keeps only that of its reply."""

    can_sample, chunk_size = True, 64

    def __init__(self, chat: Chat, prompt: str, source: str, target: str) -> None:
        self.chat, self.prompt = chat, name_languages(prompt, source=source, target=target)
        self.into_english = main_language(target) == "en"

    @property
    def settings(self) -> dict[str, Any]:
        return {**self.chat.settings, "prompt": self.prompt, "replies": fingerprint_code(replies)}

    def translate(self, texts: list[str], beams: int) -> list[Outputs]:
        return list(map(self._translations, texts, self.chat.complete(fill(self.prompt, texts))))

    def sample(self, texts: list[str], count: int) -> list[Outputs]:
        return list(map(self._translations, texts, self.chat.complete(fill(self.prompt, texts), count)))

    def _translations(self, text: str, answers: Outputs) -> Outputs:
        if isinstance(answers, UserError):
            return answers
        found = [replies.translation_in(answer, text, into_english=self.into_english) for answer in answers]
        return list(filter(None, found)) or ItemError(f"The reply holds no translation: {answers[0][:80]!r}")


class ChatParaphraser(Paraphraser):
    """Asks a chat model for `count` paraphrases in one reply, a line each."""

    def __init__(self, chat: Chat, prompt: str, count: PositiveInt, source: str) -> None:
        self.chat, self.count = chat, count
        self.prompt = name_languages(prompt.replace("{count}", str(count)), source=source)

    @property
    def settings(self) -> dict[str, Any]:
        cleaning = fingerprint_code(replies)
        return {**self.chat.settings, "prompt": self.prompt, "count": self.count, "replies": cleaning}

    def paraphrase(self, texts: list[str]) -> list[Outputs]:
        return [
            answers
            if isinstance(answers, UserError)
            else replies.paraphrases_in(answers[0], text)[: self.count]
            for text, answers in zip(texts, self.chat.complete(fill(self.prompt, texts)), strict=True)
        ]
