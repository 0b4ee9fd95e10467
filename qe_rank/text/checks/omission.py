"""The translation must not lack a large part of its source."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex
from pydantic import PositiveFloat

from qe_rank.text.checks.base import Check
from qe_rank.text.neutralising import neutralise, prose
from qe_rank.text.segmentation import sentence_ranges
from qe_rank.text.values import Segment, Span
from qe_rank.text.words import letter_count

SHORT_WORD = 10  # letters. A word such as `and` or `two` may rightly become a sign or a digit
LONG_ENOUGH = 50  # letters, for two lengths to be compared


@dataclass
class OmissionCheck(Check):
    """Marks the source of a translation that has no words, has lost a sentence, or is far too short.

    Args:
        ratio: A translation is too short under this share of its source's length.
        ratio_with_fewer_sentences: The same, for one that also has fewer sentences.
    """

    flag = "omission"

    ratio: PositiveFloat = 0.4
    ratio_with_fewer_sentences: PositiveFloat = 0.7

    def find(self, segment: Segment) -> Iterator[Span]:
        source, translation = prose(segment.source), prose(segment.translation).text
        given, kept = letter_count(source.text), letter_count(translation)
        if given and not kept:
            has_sign = regex.search(r"[\w\p{S}&%#@§]", neutralise(segment.translation).text)
            if given > SHORT_WORD or not has_sign:
                yield self.span(segment, "source")
        elif given >= LONG_ENOUGH and kept < self.ratio_with_fewer_sentences * given:
            sentences, count = sentence_ranges(source.text), len(sentence_ranges(translation))
            if count < len(sentences) and not regex.search(r"[\p{Thai}\p{Lao}]", translation):  # no stops
                yield self.span_in(source, "source", sentences[count][0], sentences[-1][1])
            elif kept < self.ratio * given:
                yield self.span(segment, "source")
