"""Choose among candidates as users bring them: blank, missing, or split into subwords."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from qe_rank.inference.signature import Signature
from qe_rank.ranking.pool import Candidate, Choice, Pool
from qe_rank.ranking.resources import Resources
from qe_rank.ranking.selector import Selector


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

    def rerank(self, sources: Sequence[str], candidates: Sequence[Sequence[str]]) -> list[Choice]:
        """Return the best of each source's candidates. Their subwords are joined only for the judging."""
        pools = [Pool(join_subwords(source)) for source in sources]
        for pool, texts in zip(pools, candidates, strict=True):
            pool.add(
                Candidate(join_subwords(text), f"candidate {n}", pool.source)
                for n, text in enumerate(texts, 1)
            )
            if not pool.candidates:
                pool.add([Candidate("", "no candidate", pool.source)])
        with self._lock:
            choices = self.selector.rerank(pools, self.resources)
        for choice, source, texts in zip(choices, sources, candidates, strict=True):
            for candidate, text in zip(choice.candidates, texts, strict=False):
                candidate.text = text
            choice.source, choice.translation = source, choice.candidates[choice.index or 0].text
        return choices


def join_subwords(text: str) -> str:
    """Undo BPE's `@@ ` or SentencePiece's `▁`."""
    if text.lstrip().startswith("▁"):
        return text.replace(" ", "").replace("▁", " ").strip()
    return regex.sub(r"(?<=\S)@@(?: |$)", "", text).strip()
