"""Choose among candidates as users bring them: blank, missing, or split into subwords."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import regex

from qe_rank.inference.signature import Signature
from qe_rank.ranking.pool import Candidate, Choice, Pool
from qe_rank.ranking.resources import Resources
from qe_rank.ranking.selector import Selector
from qe_rank.text.normalising import Excerpt
from qe_rank.text.values import Segment, Span


@dataclass
class Reranker:
    """What `rerank` runs.

    Args:
        selector: Chooses.
        resources: The models that vote.
        signature: Identifies both.
    """

    selector: Selector
    resources: Resources
    signature: Signature

    def __post_init__(self) -> None:
        self._lock = threading.Lock()

    def rerank(
        self,
        sources: Sequence[str],
        candidates: Sequence[Sequence[str]],
        *,
        source_language: str | None = None,
        target_language: str | None = None,
    ) -> list[Choice]:
        """Return the best of each source's candidates. Their subwords are joined only for the judging."""
        pair = partial(Segment, source_language=source_language, target_language=target_language)
        rows = zip(sources, candidates, strict=True)
        return self.choose([[pair(source, text) for text in list(texts) or [""]] for source, texts in rows])

    def choose(self, rows: Sequence[Sequence[Segment]]) -> list[Choice]:
        """Do as `rerank` does, where each row has its own languages and inline codes.

        A row holds one source's candidates: at least one, which may be blank.
        """
        pools = [self._pool(row) for row in rows]
        with self._lock:
            choices = self.selector.rerank(pools, self.resources)
        for choice, row in zip(choices, rows, strict=True):
            for candidate, segment in zip(choice.candidates, row, strict=True):
                candidate.text = segment.translation
                candidate.errors = [_as_given(error, segment) for error in candidate.errors]
            choice.source, choice.translation = row[0].source, row[choice.index or 0].translation
        return choices

    def _pool(self, row: Sequence[Segment]) -> Pool:
        origins = {f"candidate {number}": segment for number, segment in enumerate(row, 1)}
        codes = {origin: segment.translation_codes for origin, segment in origins.items()}
        source = join_subwords(row[0].source).text
        pool = Pool(source, checks=self.resources.checks, context=row[0], codes=codes)
        pool.add(
            Candidate(join_subwords(each.translation).text, origin, source)
            for origin, each in origins.items()
        )
        return pool


def join_subwords(original: str) -> Excerpt:
    """Undo BPE's `@@ ` or SentencePiece's `▁`, and take off the spaces at either end."""
    is_sentencepiece = original.lstrip().startswith("▁")
    joints = regex.finditer(" " if is_sentencepiece else r"(?<=\S)@@(?: |$)", original)
    dropped = {place for joint in joints for place in range(*joint.span())}
    kept = [place for place in range(len(original)) if place not in dropped]
    text = "".join(original[place] for place in kept)
    text = text.replace("▁", " ") if is_sentencepiece else text
    return Excerpt(text, original, kept, [place + 1 for place in kept]).stripped()


def _as_given(error: Span, segment: Segment) -> Span:
    return join_subwords(getattr(segment, error.side)).relocate(error)
