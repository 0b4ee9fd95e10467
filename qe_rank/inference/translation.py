"""Translate texts as users bring them: blank, or very long."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from qe_rank.inference.signature import Signature
from qe_rank.ranking.pool import Choice
from qe_rank.ranking.resources import Resources
from qe_rank.ranking.selector import Selector
from qe_rank.text.segmentation import join, passages

PASSAGE_BYTES = 500  # a longer source is translated sentence by sentence, well within any model's limits


@dataclass
class TranslationPipeline:
    """What `translate` runs.

    Args:
        selector: Generates candidates and chooses.
        resources: The translator, and the models that vote.
        signature: Identifies both.
    """

    selector: Selector
    resources: Resources
    signature: Signature

    def __post_init__(self) -> None:
        self._lock = threading.Lock()

    def translate(self, sources: Sequence[str]) -> list[Choice]:
        """Return each source's chosen translation."""
        splits = [list(filter(None, map(str.strip, passages(source, PASSAGE_BYTES)))) for source in sources]
        texts = list(dict.fromkeys(chain(*splits)))
        with self._lock:
            chosen = dict(zip(texts, self.selector.select(texts, self.resources), strict=True))
            for text, choice in chosen.items():
                if self.resources.require_stages().translator.unknown_share([text]):
                    choice.flags.append("unknown_characters")
        return [
            _whole(source, [chosen[text] for text in parts])
            for source, parts in zip(sources, splits, strict=True)
        ]


def _whole(source: str, pieces: list[Choice]) -> Choice:
    if len(pieces) == 1:
        return replace(pieces[0], source=source)
    if not pieces:
        return Choice(source, "", None, "the source is blank", [], ["empty"])
    flags = list(dict.fromkeys(["pieces", *(flag for piece in pieces for flag in piece.flags)]))
    translation = join([piece.translation for piece in pieces])
    return Choice(source, translation, None, "it was translated in pieces", [], flags, pieces)
