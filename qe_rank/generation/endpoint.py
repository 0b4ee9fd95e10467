"""A chat endpoint that speaks OpenAI's protocol."""

import os
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from multiprocessing.pool import ThreadPool
from typing import Any

import httpx
from more_itertools import chunked
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from qe_rank.errors import ItemError, UserError
from qe_rank.formats.text import valid_unicode
from qe_rank.generation.base import Outputs
from qe_rank.generation.chat import Chat, ChatParaphraser, ChatTranslator

PASSING_STATUSES = (408, 409, 429, 500, 502, 503, 504, 529)  # worth another try
CONTENT_STATUSES = (400, 413, 422)  # which one prompt may be the cause of
FINISHED = (None, "", "stop", "eos", "eos_token", "end_turn", "stop_sequence")
LONGEST_WAIT = 300  # seconds

# What takes the place of an option that a reasoning model refuses, if anything does.
SUBSTITUTES = {"max_tokens": "max_completion_tokens", "temperature": None, "seed": None}


@dataclass
class Endpoint(Chat):
    """Sends each prompt as one request, several at a time.

    Args:
        url: Up to `/chat/completions`. Its only query may be Azure's `?api-version=`.
        model: The server's name for it.
        options: These go into each request.
        sample_temperature: Replaces the temperature when samples are asked for.
        key_variable: The environment variable that holds the key, which is kept nowhere.
        timeout: Seconds to wait for an answer.
        retries: Further tries after a time-out, a rate limit or a passing server error.
        concurrency: Requests at one time.
        accept_cut: Whether a reply that hit the limit on tokens counts as an answer.
    """

    url: str
    model: str
    options: dict[str, Any] = field(default_factory=dict)
    sample_temperature: PositiveFloat = 0.7
    key_variable: str = "QE_RANK_API_KEY"
    timeout: PositiveFloat = 60
    retries: NonNegativeInt = 5
    concurrency: PositiveInt = 8
    accept_cut: bool = False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.key_variable):
            raise UserError("endpoint.key_variable takes the name of an environment variable, not the key.")
        if not re.fullmatch(r"https?://[^@?#\s]+(\?api-version=[\w.-]+)?", self.url):
            raise UserError(
                f"endpoint.url must look like https://HOST/v1. A key goes in ${self.key_variable}."
            )
        if not re.fullmatch(r"[!-~]*", self._key()):
            raise UserError(f"${self.key_variable} holds spaces or other characters that no key has.")
        self._not_before = 0.0  # one thread's rate limit holds back all of them
        self._refused_options: set[str] = set()
        self._has_answered = False

    @property
    def settings(self) -> dict[str, Any]:
        names = ("url", "model", "options", "sample_temperature", "accept_cut")
        return {name: getattr(self, name) for name in names}

    def complete(self, prompts: list[str], samples: int = 0) -> list[Outputs]:
        """A failure that is not one prompt's own stops the rest, but the replies so far are returned."""
        draws = [{"temperature": self.sample_temperature, "seed": seed} for seed in range(samples)] or [{}]
        base, _, query = self.url.partition("?")
        headers = {"Authorization": f"Bearer {self._key()}"} if self._key() else {}
        headers |= {"api-key": self._key()} if self._key() and query else {}  # as Azure wants it
        # Unlike an executor's, this pool's threads are not waited for, so Ctrl-C stops a stalled job at once.
        with (
            httpx.Client(base_url=base, params=query, headers=headers, timeout=self.timeout) as client,
            ThreadPool(self.concurrency) as pool,
        ):
            batch = _Batch(client)
            try:
                answers = pool.starmap(
                    self._answer, [(batch, prompt, draw) for prompt in prompts for draw in draws], 1
                )
            finally:
                batch.stopped.set()
        return [_merge(group) for group in chunked(answers, len(draws))]

    def _answer(self, batch: "_Batch", prompt: str, draw: dict[str, Any]) -> str | UserError:
        try:
            response = self._post(batch, prompt, draw)
            if response.is_success:
                self._has_answered = True
                return self._reply(response)
            # If the server refuses even a greeting, the fault is in the settings and not in this prompt.
            is_the_prompts = response.status_code in CONTENT_STATUSES and (
                self._has_answered or self._post(batch, "Hello", draw).is_success
            )
            raise (ItemError if is_the_prompts else UserError)(self._complaint(response))
        except ItemError as error:
            return error
        except UserError as error:
            batch.failure = batch.failure or error
            batch.stopped.set()
            return batch.failure

    def _post(self, batch: "_Batch", prompt: str, draw: dict[str, Any]) -> httpx.Response:
        """Return the first answer that another try would not change."""
        problem, pause = f"{self.url} was interrupted", 0.0
        for attempt in range(self.retries + 1):
            if batch.stopped.wait(max(pause, self._not_before - time.monotonic())):
                break
            pause, body = min(0.5 * 2**attempt, 30), self._body(prompt, draw)
            try:
                response = batch.client.post("chat/completions", json=body)
            except httpx.RequestError as error:
                problem = f"{self.url} gave no answer ({type(error).__name__})"
                continue
            if refused := _refused_options(response, body):
                self._refused_options |= refused
                return self._post(batch, prompt, draw)
            if response.status_code not in PASSING_STATUSES:
                return response
            problem = self._complaint(response)
            if (wait := _retry_after(response)) > LONGEST_WAIT:
                raise UserError(f"{problem} It asks for a wait of {wait:.0f} s.")
            self._not_before = max(self._not_before, time.monotonic() + wait)
        raise UserError(problem)

    def _body(self, prompt: str, draw: dict[str, Any]) -> dict[str, Any]:
        options = {name: value for name, value in (self.options | draw).items() if value is not None}
        for name in self._refused_options & options.keys():
            value = options.pop(name)
            if substitute := SUBSTITUTES[name]:
                options.setdefault(substitute, value)
        return {**options, "model": self.model, "messages": [{"role": "user", "content": prompt}]}

    def _reply(self, response: httpx.Response) -> str:
        try:
            choice = response.json()["choices"][0]
            text, ending = (choice["message"]["content"] or "").strip(), choice.get("finish_reason")
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise UserError(f"{self.url} did not answer with a chat completion.") from error
        if ending == "length" and not self.accept_cut:
            advice = "Raise endpoint.options.max_tokens, or set endpoint.accept_cut."
            raise ItemError(f"{self.url} cut its reply short. {advice}")
        if not text or ending not in (*FINISHED, "length"):
            raise ItemError(f"{self.url} gave no reply, or no whole one (finish_reason {ending}).")
        try:
            return valid_unicode(text, f"A reply from {self.url}")
        except UserError as error:
            raise ItemError(str(error)) from error

    def _complaint(self, response: httpx.Response) -> str:
        text = response.text.replace(self._key(), "***") if self._key() else response.text
        return f"{self.url} answered {response.status_code}: {' '.join(text.split())[:200]}"

    def _key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()


@dataclass
class _Batch:
    """What the requests of one call share."""

    client: httpx.Client
    stopped: threading.Event = field(default_factory=threading.Event)
    failure: UserError | None = None


def _merge(answers: list[str | UserError]) -> Outputs:
    """Return one prompt's replies. A sample that failed for its own sake is left out."""
    errors = [answer for answer in answers if isinstance(answer, UserError)]
    fatal = [error for error in errors if not isinstance(error, ItemError)]
    texts = [answer for answer in answers if isinstance(answer, str)]
    return fatal[0] if fatal else texts or errors[0]


def _refused_options(response: httpx.Response, body: dict[str, Any]) -> set[str]:
    is_refusal = response.status_code in CONTENT_STATUSES and re.search(
        r"unsupported|not support|not permitted|unknown|unrecogni", response.text, re.IGNORECASE
    )
    return {name for name in SUBSTITUTES if is_refusal and name in body and name in response.text}


def _retry_after(response: httpx.Response) -> float:
    """The header gives seconds or a date."""
    value = response.headers.get("retry-after", "")
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0


class EndpointTranslator(ChatTranslator):
    def __init__(self, endpoint: Endpoint, prompt: str, source: str, target: str) -> None:
        super().__init__(endpoint, prompt, source, target)

    def calls_for_samples(self, count: int) -> int:
        return count


class EndpointParaphraser(ChatParaphraser):
    def __init__(self, endpoint: Endpoint, prompt: str, count: PositiveInt, source: str) -> None:
        super().__init__(endpoint, prompt, count, source)
