"""Paraphrasing and translating, through the cache."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa

from qe_rank.errors import ItemError
from qe_rank.generation.base import Paraphraser, Translator
from qe_rank.runtime.cached import cached_map
from qe_rank.storage.cache import Cache
from qe_rank.text.segmentation import as_clause, join

TEXTS = pa.list_(pa.string())


class Stages:
    """A translator and a paraphraser, neither of which is asked twice for the same thing.

    Args:
        make_paraphraser: Called once, and only if paraphrases are needed.
        translator: The system under study. `calls` counts the texts that are asked of it, cached or not.
        skip_failures: Whether a text that fails for its own sake is noted in `failures` and left blank.
            Otherwise it stops the job.
    """

    def __init__(
        self,
        make_paraphraser: Callable[[], Paraphraser],
        translator: Translator,
        *,
        skip_failures: bool = False,
    ) -> None:
        self.skip_failures = skip_failures
        self.failures: dict[str, ItemError] = {}
        self._make_paraphraser, self.translator = make_paraphraser, translator
        self.beams, self.calls = translator.beams, 0
        self._caches: dict[Path, Cache] = {}

    @cached_property
    def paraphraser(self) -> Paraphraser:
        return self._make_paraphraser()

    def paraphrase(self, sources: Sequence[str]) -> list[list[str]]:
        """Return each source, followed by its distinct paraphrases. A blank source has none."""
        found = self._ask_paraphraser(sources)
        return [
            list(dict.fromkeys([source, *filter(None, map(str.strip, found[source]))])) for source in sources
        ]

    def first_paraphrases(self, sources: Sequence[str]) -> list[str]:
        """Return what the paraphraser puts first for each source, which may be the source itself."""
        found = self._ask_paraphraser(sources)
        return [found[source][0].strip() or source for source in sources]

    def translate(self, texts: Sequence[str], beams: int) -> dict[str, list[str]]:
        """Return each text's `beams` translations, best first."""
        return self._ask_translator(partial(self.translator.translate, beams=beams), texts, beams, "beams")

    def sample(self, texts: Sequence[str], count: int) -> dict[str, list[str]]:
        """Return `count` sampled translations of each text."""
        return self._ask_translator(partial(self.translator.sample, count=count), texts, count, "samples")

    def translation_cache(self, count: int, kind: str = "beams") -> Cache:
        return self._cache("translate", {**self.translator.settings, kind: count})

    def _ask_paraphraser(self, sources: Sequence[str]) -> dict[str, list[str]]:
        cache = self._cache("paraphrase", self.paraphraser.settings)
        return self._ask(self.paraphraser.paraphrase, sources, cache, self.paraphraser.chunk_size)

    def _ask_translator(
        self, compute: partial, texts: Sequence[str], count: int, kind: str
    ) -> dict[str, list[str]]:
        """Each line of a text is translated apart, which is how a paraphrase splits its source."""
        lines = {text: [line.strip() for line in text.split("\n") if line.strip()] for text in texts}
        lines = {text: parts if len(parts) > 1 else [text] for text, parts in lines.items()}
        asked = list(dict.fromkeys(filter(None, chain(*lines.values()))))
        self.calls += len(asked) * (self.translator.calls_for_samples(count) if kind == "samples" else 1)
        chunk_size = max(1, self.translator.chunk_size // count)
        found = self._ask(compute, asked, self.translation_cache(count, kind), chunk_size)
        return {text: self._joined(parts, found) for text, parts in lines.items()}

    def _joined(self, lines: list[str], found: Mapping[str, list[str]]) -> list[str]:
        """Join each line's best translation, then each one's second best, and so on."""
        if len(lines) == 1:
            return found[lines[0]]
        if not self.failures.keys().isdisjoint(lines):
            return [""]
        ranks = zip(*(found[line] for line in lines), strict=False)
        return [join(list(map(as_clause, texts, lines))) for texts in ranks]

    def _cache(self, stage: str, settings: Mapping[str, Any]) -> Cache:
        """Settings are read anew each time, since a file that they describe may have changed."""
        cache = Cache(stage, settings, TEXTS)
        return self._caches.setdefault(cache.folder, cache)

    def _ask(
        self, compute: Callable, texts: Sequence[str], cache: Cache, chunk_size: int
    ) -> dict[str, list[str]]:
        """A blank text stays blank: a model would invent something."""
        texts = [text for text in dict.fromkeys(texts) if text]
        on_failure = self.failures.setdefault if self.skip_failures else None
        values = cached_map(compute, texts, cache, chunk_size=chunk_size, size=len, on_failure=on_failure)
        return {"": [""]} | {text: value.as_py() or [""] for text, value in zip(texts, values, strict=True)}
