"""The source's words must not come back as they were."""

from collections.abc import Iterator

import regex

from qe_rank.text.checks.base import Check
from qe_rank.text.copies import judge_copy
from qe_rank.text.neutralising import prose
from qe_rank.text.segmentation import sentence_ranges
from qe_rank.text.values import Segment, Span
from qe_rank.text.words import WORD

SENTENCE_WORDS = 5  # in small letters. A copied sentence with fewer may be a title or a citation
SMALL_WORD = regex.compile(r"(?<!\S)\p{Ll}+(?![^\s,.!?])")


class UntranslatedCheck(Check):
    """Marks a copy of the source, or of one of its sentences. Names, codes and units may stay."""

    flag = "untranslated"
    severity = "critical"

    def find(self, segment: Segment) -> Iterator[Span]:
        verdict = judge_copy(segment)
        if verdict == "untranslated":
            yield self.span(segment, "translation")
        elif verdict == "changed":
            source, translation = prose(segment.source).text, prose(segment.translation)
            given = {tuple(WORD.findall(source[start:end])) for start, end in sentence_ranges(source)}
            for start, end in sentence_ranges(translation.text):
                sentence = translation.text[start:end]
                if (
                    len(SMALL_WORD.findall(sentence)) >= SENTENCE_WORDS
                    and tuple(WORD.findall(sentence)) in given
                ):
                    yield self.span_in(translation, "translation", start, end)
