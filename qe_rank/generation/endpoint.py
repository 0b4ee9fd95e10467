"""Translate and paraphrase through a chat endpoint that speaks OpenAI's protocol."""

import os
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from qe_rank.errors import UserError
from qe_rank.generation.base import Paraphraser, Translator
from qe_rank.generation.prompts import fill, name_languages

PASSING_STATUSES = (408, 409, 429, 500, 502, 503, 504, 529)
LONGEST_WAIT = 300  # seconds


@dataclass
class Endpoint:
    """`options` go into each request. The key is read from the variable `key_variable`, and kept nowhere."""

    url: str
    model: str
    options: dict[str, Any] = field(default_factory=dict)
    key_variable: str = "QE_RANK_API_KEY"
    timeout: PositiveFloat = 60
    retries: NonNegativeInt = 5
    concurrency: PositiveInt = 8
    accept_cut: bool = False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"https?://[^@?#\s]+", self.url):
            raise UserError(
                f"endpoint.url must look like https://HOST/v1. A key goes in ${self.key_variable}."
            )
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.key_variable):
            raise UserError("endpoint.key_variable takes the name of an environment variable, not the key.")
        if not re.fullmatch(r"[!-~]*", self._key()):
            raise UserError(f"${self.key_variable} holds spaces or other characters that no key has.")
        self._not_before = 0.0  # one thread's rate limit holds back all of them

    @property
    def settings(self) -> dict[str, Any]:
        return {"url": self.url, "model": self.model, "options": self.options, "accept_cut": self.accept_cut}

    def complete(self, prompts: list[str]) -> list[str]:
        """One reply for each prompt. The first failure stops the rest."""
        headers = {"Authorization": f"Bearer {self._key()}"} if self._key() else {}
        stop = threading.Event()
        with (
            httpx.Client(base_url=self.url, headers=headers, timeout=self.timeout) as client,
            ThreadPoolExecutor(self.concurrency) as pool,
        ):
            try:
                return list(pool.map(lambda prompt: self._ask(client, prompt, stop), prompts))
            finally:
                stop.set()

    def _ask(self, client: httpx.Client, prompt: str, stop: threading.Event) -> str:
        body = {**self.options, "model": self.model, "messages": [{"role": "user", "content": prompt}]}
        problem, pause = "was interrupted", 0.0
        for attempt in range(self.retries + 1):
            if stop.wait(max(pause, self._not_before - time.monotonic())):
                break
            pause = min(0.5 * 2**attempt, 30)
            try:
                response = client.post("chat/completions", json=body)
            except httpx.RequestError as error:
                problem = f"gave no answer ({type(error).__name__})"
                continue
            if response.is_success:
                return self._reply(response, prompt)
            text = response.text.replace(self._key(), "***") if self._key() else response.text
            problem = f"answered {response.status_code}: {' '.join(text.split())[:200]}"
            if response.status_code not in PASSING_STATUSES:
                break
            if (wait := _retry_after(response)) > LONGEST_WAIT:
                problem += f" It asks for a wait of {wait:.0f} s."
                break
            self._not_before = max(self._not_before, time.monotonic() + wait)
        raise UserError(f"{self.url} {problem}")

    def _reply(self, response: httpx.Response, prompt: str) -> str:
        try:
            choice = response.json()["choices"][0]
            text, ending = (choice["message"]["content"] or "").strip(), choice.get("finish_reason")
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise UserError(f"{self.url} did not answer with a chat completion.") from error
        if ending == "length" and not self.accept_cut:
            raise UserError(
                f"{self.url} cut its reply short. Raise endpoint.options.max_tokens, or set "
                f"endpoint.accept_cut. The prompt ended: {prompt[-60:]!r}"
            )
        if not text or ending == "content_filter":
            raise UserError(f"{self.url} gave no reply ({ending}) to the prompt ending: {prompt[-60:]!r}")
        return text

    def _key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()


def _retry_after(response: httpx.Response) -> float:
    """The header gives seconds or a date."""
    value = response.headers.get("retry-after", "")
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0


class EndpointTranslator(Translator):
    chunk_size = 64

    def __init__(self, endpoint: Endpoint, prompt: str, source: str, target: str) -> None:
        self.endpoint, self.prompt = endpoint, name_languages(prompt, source=source, target=target)

    @property
    def settings(self) -> dict[str, Any]:
        return {**self.endpoint.settings, "prompt": self.prompt}

    def translate(self, texts: list[str], beams: int) -> list[list[str]]:
        return [[reply] for reply in self.endpoint.complete(fill(self.prompt, texts))]


class EndpointParaphraser(Paraphraser):
    """Asks for `count` paraphrases in one reply, a line each."""

    def __init__(self, endpoint: Endpoint, prompt: str, count: PositiveInt, source: str) -> None:
        self.endpoint, self.count = endpoint, count
        self.prompt = name_languages(prompt.replace("{count}", str(count)), source=source)

    @property
    def settings(self) -> dict[str, Any]:
        return {**self.endpoint.settings, "prompt": self.prompt, "count": self.count}

    def paraphrase(self, texts: list[str]) -> list[list[str]]:
        return [
            _list_items(reply)[: self.count] for reply in self.endpoint.complete(fill(self.prompt, texts))
        ]


def _list_items(reply: str) -> list[str]:
    """Models number their lines, and introduce them, even when asked not to."""
    lines = [line.strip() for line in reply.split("\n") if line.strip()]
    items = [item[1] for line in lines if (item := re.fullmatch(r"(?:\d{1,2}[.)]|[-*•])\s+(.*)", line))]
    return items if 2 * len(items) > len(lines) else lines
