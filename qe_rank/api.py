"""`score`, `compare`, `rerank` and `translate`, as the package offers them to Python.

`model` is a saved model's folder, a loaded model, or a list of those. `overrides` are the command line's.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from more_itertools import chunked

from qe_rank.errors import UserError
from qe_rank.experiments.components import Source
from qe_rank.experiments.tools import Tools
from qe_rank.inference.assessment import Assessment
from qe_rank.inference.comparison import Comparison, Summary
from qe_rank.models.scorer import Scorer, as_rows
from qe_rank.ranking.choices import Choice
from qe_rank.runtime.batching import BLOCKS

Models = Source | Sequence[Source] | None


def score(
    sources: Sequence[str],
    translations: Sequence[str],
    references: Sequence[str] | None = None,
    *,
    target: str | None = None,
    model: Models = None,
    overrides: Sequence[str] = (),
) -> list[Assessment]:
    """Each translation's score from 0 to 100 and its flags and, given references, its metrics."""
    _, segments = _compare(sources, {"translations": translations}, references, target, model, overrides)
    return [own for (own,) in segments]


def compare(
    sources: Sequence[str],
    systems: Mapping[str, Sequence[str]],
    references: Sequence[str] | None = None,
    *,
    target: str | None = None,
    model: Models = None,
    overrides: Sequence[str] = (),
) -> dict[str, Summary]:
    """Each system's corpus scores with their intervals, and its gains over the first system."""
    return _compare(sources, systems, references, target, model, overrides)[0].summaries()


def rerank(
    sources: Sequence[str],
    candidates: Sequence[Sequence[str]],
    *,
    model: Models = None,
    overrides: Sequence[str] = (),
) -> list[Choice]:
    """The best of each source's candidates."""
    rows = as_rows({"sources": sources}, {"lists of candidates": candidates})
    for number, own in enumerate(candidates, 1):
        if not as_rows({f"candidates of source {number}": own}) and rows[number - 1][0].strip():
            raise UserError(f"Source {number} has no candidates.")
    choose = _tools(model, overrides).reranker()
    return [
        choice for block in chunked(rows, BLOCKS["rerank"]) for choice in choose(*zip(*block, strict=True))
    ]


def translate(
    sources: Sequence[str],
    to: str,
    *,
    source: str = "en",
    model: Models = None,
    overrides: Sequence[str] = (),
) -> list[Choice]:
    """Each source's chosen translation, with every candidate and the reason that it won."""
    texts = [text for (text,) in as_rows({"sources": sources})]
    choose = _tools(model, overrides).translator(source, to)
    return [choice for block in chunked(texts, BLOCKS["translate"]) for choice in choose(block)]


def _tools(model: Models, overrides: Sequence[str]) -> Tools:
    models = [model] if isinstance(model, str | Path | Scorer) else model or []
    return Tools(models, [overrides] if isinstance(overrides, str) else overrides)


def _compare(
    sources: Sequence[str],
    systems: Mapping[str, Sequence[str]],
    references: Sequence[str] | None,
    target: str | None,
    model: Models,
    overrides: Sequence[str],
) -> tuple[Comparison, list[list[Assessment]]]:
    if not systems:
        raise UserError("There is no system to compare.")
    rows = {name: as_rows({"sources": sources, "translations": own}) for name, own in systems.items()}
    texts = None
    if references is not None:
        texts = [text for _, text in as_rows({"sources": sources, "references": references})]
    comparison = _tools(model, overrides).comparison(texts, target)
    segments = []
    for start in range(0, len(sources), BLOCKS["score"]):
        block = slice(start, start + BLOCKS["score"])
        segments += comparison.add({name: own[block] for name, own in rows.items()}, (texts or [])[block])
    return comparison, segments
