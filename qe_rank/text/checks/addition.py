"""The translation must not hold text that its source gives no ground for."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex
from pydantic import PositiveFloat

from qe_rank.text.checks.base import Check
from qe_rank.text.neutralising import neutralise, prose
from qe_rank.text.values import Segment, Span
from qe_rank.text.words import SIGN, letter_count

LETTERS_PER_SIGN = 15  # a digit, a symbol or a placeholder may rightly become a word or two
SPARE_LETTERS = 40  # a short source may need an explanation

# The stem of `translation`, by which a chat model's lead-in gives itself away.
TRANSLATION = regex.compile(
    "translat|übersetz|tradu[cçzit]|tradus|vertal|översätt|oversæt|oversett|käänn|tłumacz|překlad|preklad"
    "|fordít|çevir|terjemah|bản dịch|перевод|переклад|превод|μετάφρασ|ترجم|תרגום|अनुवाद|แปล"
    "|翻译|翻譯|译文|譯文|翻訳|번역",
    regex.IGNORECASE,
)
COLON = regex.compile("[:：]")
LEAD_IN = regex.compile(r"[^:：]{1,100}[:：]")


@dataclass
class AdditionCheck(Check):
    """Marks words for a source that has none, a chat model's lead-in, and a translation that is far too long.

    Args:
        ratio: A translation is too long above this many times its source's length, and 40 letters more.
    """

    flag = "addition"

    ratio: PositiveFloat = 2.5

    def find(self, segment: Segment) -> Iterator[Span]:
        source, translation = prose(segment.source).text, prose(segment.translation)
        given, written = letter_count(source), letter_count(translation.text)
        signs = len(SIGN.findall(source if given else neutralise(segment.source).text))
        most = self.ratio * max(given, signs) + SPARE_LETTERS if given else LETTERS_PER_SIGN * signs
        lead_in = LEAD_IN.match(translation.text)
        if lead_in and _is_remark(lead_in[0], source, translation.text):
            yield self.span_in(translation, "translation", *lead_in.span())
        elif written > most:
            yield self.span(segment, "translation")


def _is_remark(lead_in: str, source: str, translation: str) -> bool:
    has_more_colons = len(COLON.findall(translation)) > len(COLON.findall(source))
    is_extra = has_more_colons or not LEAD_IN.match(source)
    return bool(is_extra and TRANSLATION.search(lead_in) and not TRANSLATION.search(source))
