"""`score`, `compare`, `rerank` and `translate`, as the package offers them to Python.

`model` is a saved model's folder, a loaded model, or a list of those. `overrides` are the command line's.
`source` and `target` are language codes, which make the checks surer.
What a call loads stays in memory for the next, and any thread may call.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from more_itertools import chunked

from qe_rank.errors import UserError
from qe_rank.experiments.services import ModelSource, ServiceBuilder
from qe_rank.formats.lists import check_lengths, check_texts
from qe_rank.inference.comparison import Comparison
from qe_rank.metrics.surface import language_by_script
from qe_rank.models.ensemble import members
from qe_rank.models.scorer import Scorer
from qe_rank.ranking.pool import Choice
from qe_rank.runtime.batching import BLOCKS
from qe_rank.runtime.imports import collector_paused
from qe_rank.stats.tally import Summary
from qe_rank.text.languages import language
from qe_rank.text.values import Assessment, Segment

Models = ModelSource | Sequence[ModelSource] | None

KEPT_SERVICES = 4

_lock = threading.Lock()


def score(
    sources: Sequence[str],
    translations: Sequence[str],
    references: Sequence[str] | None = None,
    *,
    source: str | None = None,
    target: str | None = None,
    model: Models = None,
    overrides: Sequence[str] = (),
) -> list[Assessment]:
    """Return each translation's score from 0 to 100, its errors, its flags and any metrics."""
    _, rows = _compare(
        sources, {"translations": translations}, references, _languages(source, target), model, overrides
    )
    return [row["translations"] for row in rows]


def compare(
    sources: Sequence[str],
    systems: Mapping[str, Sequence[str]],
    references: Sequence[str] | None = None,
    *,
    source: str | None = None,
    target: str | None = None,
    model: Models = None,
    overrides: Sequence[str] = (),
) -> dict[str, Summary]:
    """Return each system's corpus scores with their intervals, and its gains over the first system."""
    return _compare(sources, systems, references, _languages(source, target), model, overrides)[0].summaries()


def rerank(
    sources: Sequence[str],
    candidates: Sequence[Sequence[str]],
    *,
    source: str | None = None,
    target: str | None = None,
    model: Models = None,
    overrides: Sequence[str] = (),
) -> list[Choice]:
    """Return the best of each source's candidates."""
    check_texts({"sources": sources})
    check_lengths({"sources": sources, "lists of candidates": candidates})
    languages = _languages(source, target)
    rows = list(zip(sources, candidates, strict=True))
    for number, (text, texts) in enumerate(rows, 1):
        check_texts({f"candidates of source {number}": texts})
        if text.strip() and not len(texts):
            raise UserError(f"Source {number} has no candidates.")
    reranker = _service(ServiceBuilder.reranker, (), model, overrides)
    blocks = chunked(rows, BLOCKS["rerank"])
    return [choice for block in blocks for choice in reranker.rerank(*zip(*block, strict=True), **languages)]


def translate(
    sources: Sequence[str],
    to: str,
    *,
    source: str = "en",
    model: Models = None,
    overrides: Sequence[str] = (),
) -> list[Choice]:
    """Return each source's chosen translation, with every candidate and the reason that it won."""
    check_texts({"sources": sources})
    pipeline = _service(ServiceBuilder.translation_pipeline, (source, to), model, overrides)
    return [choice for block in chunked(sources, BLOCKS["translate"]) for choice in pipeline.translate(block)]


def _compare(
    sources: Sequence[str],
    systems: Mapping[str, Sequence[str]],
    references: Sequence[str] | None,
    languages: dict[str, Any],
    model: Models,
    overrides: Sequence[str],
) -> tuple[Comparison, list[dict[str, Assessment]]]:
    if not systems:
        raise UserError("There is no system to compare.")
    for translations in systems.values():
        check_texts({"sources": sources, "translations": translations})
    if references is None:
        references, reference_language = [""] * len(sources), None
    else:
        check_texts({"sources": sources, "references": references})
        reference_language = languages["target_language"] or language_by_script(list(references))
    comparison = Comparison(_service(ServiceBuilder.assessor, (reference_language,), model, overrides))
    rows = []
    for block in chunked(zip(sources, references, *systems.values(), strict=True), BLOCKS["score"]):
        rows += comparison.add(
            {
                system: [
                    Segment(source, texts[place], reference, **languages)
                    for source, reference, *texts in block
                ]
                for place, system in enumerate(systems)
            }
        )
    return comparison, rows


def _languages(source: str | None, target: str | None) -> dict[str, Any]:
    """Return the languages under a `Segment`'s names for them. A code that is not valid is refused."""
    codes = {"source_language": source, "target_language": target}
    return {name: str(language(code)) if code else None for name, code in codes.items()}


def _service(build: Callable, arguments: tuple, model: Models, overrides: Sequence[str]) -> Any:
    """Return what a method of `ServiceBuilder` builds, from an earlier call if its models are the same."""
    sources = [model] if isinstance(model, str | Path | Scorer) else model or []
    words = (overrides,) if isinstance(overrides, str) else tuple(overrides)
    with _lock, collector_paused():
        models = ServiceBuilder(sources, words).models
        scorers = tuple(scorer for loaded in models.values() for scorer in members(loaded))
        return _build(build, arguments, scorers, words, Path.cwd())


@lru_cache(KEPT_SERVICES)
def _build(
    build: Callable, arguments: tuple, scorers: tuple[Scorer, ...], overrides: tuple[str, ...], cwd: Path
) -> Any:
    """`cwd` is in the key because overrides may hold relative paths."""
    return build(ServiceBuilder(scorers, [*overrides, "model=null"]), *arguments)
