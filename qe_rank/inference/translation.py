"""Translate texts as users bring them: blank, very long, in several lines, or with nothing to translate."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import regex

from qe_rank.inference.signature import Signature
from qe_rank.ranking.pool import Choice
from qe_rank.ranking.resources import Resources
from qe_rank.ranking.selector import Selector
from qe_rank.text.segmentation import join, passages
from qe_rank.text.verbatim import cover_verbatim, has_words

PASSAGE_BYTES = 500  # a longer line is translated sentence by sentence, well within any model's limits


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
        self.stages = self.resources.require_stages()

    def count_calls(self, sources: Iterable[str]) -> int:
        """Return about how many calls to the translator some sources take, if none is cached or repeated."""
        texts = (text for source in sources for text in _texts_to_translate(_lines(source)))
        return sum(self.selector.count_calls(text, self.stages) for text in texts)

    def translate(self, sources: Sequence[str]) -> list[Choice]:
        """Return each source's chosen translation. One that the translator failed on is blank and flagged."""
        layouts = list(map(_lines, sources))
        texts = list(dict.fromkeys(chain.from_iterable(map(_texts_to_translate, layouts))))
        with self._lock:
            self.stages.failures.clear()
            choices = self.selector.select(texts, self.resources)
            chosen = {text: self._flagged(choice) for text, choice in zip(texts, choices, strict=True)}
        return [_whole(source, lines, chosen) for source, lines in zip(sources, layouts, strict=True)]

    def _flagged(self, choice: Choice) -> Choice:
        failure = self.stages.failures.get(choice.source)
        if failure and not choice.translation.strip():
            return Choice(choice.source, "", None, str(failure), [], ["failed"])
        if self.stages.translator.unknown_share([choice.source]) and "unknown_characters" not in choice.flags:
            choice.flags.append("unknown_characters")
        return choice


def _lines(source: str) -> list[list[str]]:
    """Return the passages of each line, and of the spaces around the lines. They add up to the source."""
    lines, start = [], 0
    covered = cover_verbatim(source, "0")  # so that no cut falls inside a tag or an address
    for found in regex.finditer(r"\s++|[^\r\n]*[^\s]", covered):
        parts = []
        for passage in passages(found[0], PASSAGE_BYTES):
            parts.append(source[start : start + len(passage)])
            start += len(passage)
        lines.append(parts)
    return lines


def _texts_to_translate(lines: list[list[str]]) -> list[str]:
    return [passage.strip() for passage in chain(*lines) if has_words(passage)]


def _whole(source: str, lines: list[list[str]], chosen: Mapping[str, Choice]) -> Choice:
    pieces = [chosen[text] for text in _texts_to_translate(lines)]
    if not source.strip():
        return Choice(source, "", None, "the source is blank", [], ["empty"])
    if not pieces:
        return Choice(source, source, None, "the source has nothing to translate", [])
    if failed := [piece for piece in pieces if "failed" in piece.flags]:
        return replace(failed[0], source=source)
    translation = "".join(_translated(line, chosen) for line in lines)
    if len(pieces) == 1:
        return replace(pieces[0], source=source, translation=translation)
    flags = list(dict.fromkeys(["pieces", *(flag for piece in pieces for flag in piece.flags)]))
    return Choice(source, translation, None, "it was translated in pieces", [], flags, pieces)


def _translated(line: list[str], chosen: Mapping[str, Choice]) -> str:
    if not any(map(has_words, line)):
        return "".join(line)
    return join([chosen[passage.strip()].translation if has_words(passage) else passage for passage in line])
