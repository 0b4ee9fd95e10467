"""The translation must not lack a large part of its source."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex
from pydantic import PositiveFloat

from qe_rank.text.checks.base import Check
from qe_rank.text.neutralising import neutralise, prose
from qe_rank.text.segmentation import sentence_ranges
from qe_rank.text.values import Segment, Span
from qe_rank.text.words import SIGN, letter_count

SHORT_WORD = 10  # letters. A word such as `and` or `two` may rightly become a sign or a digit
LONG_ENOUGH = 50  # letters, for two lengths to be compared
JOINING_SAVES = 0.15  # of a text's length, at most
JOINT = regex.compile(r"[,;:(，；：（、،؛–—]|\s-\s|\p{STerm}\S*\p{L}")
GLUED = regex.compile(r"[\p{Ll}\d)]\.\p{Lu}")  # two sentences with no space between
WITHOUT_STOPS = regex.compile(r"[\p{Thai}\p{Lao}]")


@dataclass
class OmissionCheck(Check):
    """Marks the source of a translation that has no words, has lost a sentence, or is far too short.

    Args:
        ratio: A translation is too short under this share of its source's length.
        ratio_with_fewer_sentences: The same, for one with fewer sentences and no sign of having joined them.
    """

    flag = "omission"

    ratio: PositiveFloat = 0.4
    ratio_with_fewer_sentences: PositiveFloat = 0.9

    def find(self, segment: Segment) -> Iterator[Span]:
        source, translation = prose(segment.source), prose(segment.translation).text
        given, kept = letter_count(source.text), letter_count(translation)
        if given and not kept:
            if given > SHORT_WORD or not SIGN.search(neutralise(segment.translation).text):
                yield self.span(segment, "source")
        elif given >= LONG_ENOUGH / 2 and kept < self._least_ratio(source.text, translation) * given:
            source = neutralise(segment.source)  # a sentence may open with a placeholder
            sentences = sentence_ranges(source.text)
            count = len(sentence_ranges(neutralise(segment.translation).text)) + len(
                GLUED.findall(translation)
            )
            if count < len(sentences) and not WITHOUT_STOPS.search(translation):
                yield self.span_in(source, "source", sentences[count][0], sentences[-1][1])
            elif given >= LONG_ENOUGH and kept < self.ratio * given:
                yield self.span(segment, "source")

    def _least_ratio(self, source: str, translation: str) -> float:
        """A translation with more commas and the like than its source has probably joined two sentences."""
        if len(JOINT.findall(translation)) > len(JOINT.findall(source)):
            return max(self.ratio, self.ratio_with_fewer_sentences - JOINING_SAVES)
        return max(self.ratio, self.ratio_with_fewer_sentences)
