"""A text, as some languages would read it."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property

import regex

from qe_rank.text.quantities import idioms
from qe_rank.text.quantities.lexicon import Lexicon
from qe_rank.text.quantities.phrases import ENDING, UNSPACED, Found, Phrases, as_words, fold, longest

WORD_START = regex.compile(rf"(?<![\p{{L}}\p{{M}}])\p{{L}}|{UNSPACED}")
INSIDE_WORD = regex.compile(rf"(?<=[\p{{L}}\p{{M}}--{UNSPACED}--\p{{Arabic}}--\p{{Hebrew}}])", regex.V1)
LARGEST_SPELLED = 10**15


class Passage:
    """Looks words up in a text. Its `folded` and `words` forms keep every character's place.

    Args:
        text: Without markup.
        lexicons: Those of the languages that it may be in.
        is_sure: Whether it is surely in the first of them.
    """

    def __init__(self, text: str, lexicons: Sequence[Lexicon], *, is_sure: bool) -> None:
        self.text, self.folded, self.lexicons, self.is_sure = text, fold(text), lexicons, is_sure
        self.words = as_words(self.folded)
        self.marks = lexicons[0].marks if is_sure else ("", "")
        self.is_readable = bool(lexicons[0].speller)  # whether a number that it spells out would be seen

    def look_up(self, part: Callable[[Lexicon], Phrases], start: int) -> Found | None:
        """Return the longest phrase of one `part` of the lexicons at a place, or after one space."""
        start += self.words.startswith(" ", start)
        found = [part(lexicon).at(self.words, start) for lexicon in self.lexicons]
        best = longest(found)
        return found[0] if self.is_sure and found[0] and best and found[0][:2] == best[:2] else best

    @cached_property
    def known_words(self) -> dict[int, Found]:
        """The words of `Lexicon.words` that it has, by their starts."""
        known, end = {}, 0
        for start in (word.start() for word in WORD_START.finditer(self.words)):
            if start >= end and (found := self.look_up(lambda lexicon: lexicon.words, start)):
                known[start], end = found, found.end
        return known

    def spells(self, value: Decimal) -> bool:
        """Return whether it says a value in words, even inflected or at the start of a compound."""
        if value >= LARGEST_SPELLED or len(str(value)) > 20:
            return False
        return any(self._has(form, value) for lexicon in self.lexicons for form in _forms(lexicon, value))

    def _has(self, form: str, value: Decimal) -> bool:
        stem = form[:-1] if len(form) > 4 else form
        start = self.words.find(stem)
        while start >= 0:
            is_whole = not ENDING.match(self.words, start + len(stem))[0]
            known = self.known_words.get(start)
            others = {number for kind, number in known.meanings if kind == "number"} if known else set()
            is_other_number = known and known.exact and known.end > start + len(form) and others - {value}
            if (is_whole or len(stem) > 2) and not (is_other_number or INSIDE_WORD.match(self.words, start)):
                return True
            start = self.words.find(stem, start + 1)
        return False


def _forms(lexicon: Lexicon, value: Decimal) -> Iterator[str]:
    listed = idioms.NUMBER_WORDS.get(lexicon.language, {})
    yield from listed.get(float(value), "").split()
    for form in lexicon.spellings(value):
        if not regex.match(r"\p{Han}", form):  # those are read as numerals
            yield form
        if value >= 100:  # `a hundred` and `hundert`, for `one hundred` and `einhundert`
            ones = (one for one in lexicon.spellings(Decimal(1)) if form.startswith(one))
            yield from (rest for one in ones if len(rest := form.removeprefix(one).strip()) > 3)
