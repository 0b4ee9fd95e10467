"""Paraphrasing and translating, through the cache."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TypedDict

import pyarrow as pa

from qe_rank.generation.base import Paraphraser, Translator
from qe_rank.storage.cache import Cache

TEXTS = pa.list_(pa.string())


class Group(TypedDict):
    """One source's candidates. The first paraphrase is the source itself. No two generated ones are equal."""

    row: int
    source: str
    reference: str
    paraphrases: list[str]
    translations: list[list[str]]  # [paraphrase][beam]
    scores: list[list[float]]  # the metric of each translation


class Stages:
    """The paraphraser is made only if it is needed. `calls` counts the texts asked of the translator."""

    def __init__(self, paraphraser: Callable[[], Paraphraser], translator: Translator) -> None:
        self._make_paraphraser, self.translator, self.calls = paraphraser, translator, 0
        self._caches: dict[tuple[str, int], Cache] = {}

    @cached_property
    def paraphraser(self) -> Paraphraser:
        return self._make_paraphraser()

    @cached_property
    def _paraphrase_cache(self) -> Cache:
        return Cache("paraphrase", self.paraphraser.settings, TEXTS)

    def translation_cache(self, count: int, kind: str = "beams") -> Cache:
        if (kind, count) not in self._caches:
            self._caches[kind, count] = Cache("translate", {**self.translator.settings, kind: count}, TEXTS)
        return self._caches[kind, count]

    def paraphrase(self, sources: Sequence[str]) -> list[list[str]]:
        """Each source, then its distinct paraphrases. A blank source has none."""
        texts, paraphraser = [source for source in sources if source], self.paraphraser
        values = self._paraphrase_cache.map(paraphraser.paraphrase, texts, paraphraser.chunk_size, size=len)
        found = dict(zip(texts, (value.as_py() for value in values), strict=True))
        return [
            list(dict.fromkeys([source, *filter(None, map(str.strip, found.get(source, [])))]))
            for source in sources
        ]

    def translate(self, texts: Sequence[str], beams: int) -> dict[str, list[str]]:
        return self._ask(partial(self.translator.translate, beams=beams), texts, beams, "beams")

    def sample(self, texts: Sequence[str], count: int) -> dict[str, list[str]]:
        return self._ask(partial(self.translator.sample, count=count), texts, count, "samples")

    def _ask(self, compute: partial, texts: Sequence[str], count: int, kind: str) -> dict[str, list[str]]:
        """A blank text stays blank: a translator would invent something."""
        texts = [text for text in dict.fromkeys(texts) if text]
        self.calls += len(texts)
        chunk_size = max(1, self.translator.chunk_size // count)
        values = self.translation_cache(count, kind).map(compute, texts, chunk_size, size=len)
        return {"": [""], **dict(zip(texts, (value.as_py() for value in values), strict=True))}
