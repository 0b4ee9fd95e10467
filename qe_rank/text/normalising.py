"""Put text in the form that models read, and keep the way back to the text as it was given."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from qe_rank.text.values import Span

GRAPHEME = regex.compile(r"\p{Regional_Indicator}{1,2}|\X")  # \X alone is quadratic in a run of flags


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A `text` made from `original`. Its nth character comes from `original[starts[n] : ends[n]]`."""

    text: str
    original: str
    starts: Sequence[int]
    ends: Sequence[int]

    def cut(self, start: int, end: int) -> "Excerpt":
        """Return the part from `start` to `end`."""
        return Excerpt(self.text[start:end], self.original, self.starts[start:end], self.ends[start:end])

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Return the start and end in the original of some of the text's characters, at least one."""
        return self.starts[start], self.ends[end - 1]

    def relocate(self, span: Span) -> Span:
        """Return a span of the text as a span of the original."""
        start, end = self.locate(span.start, span.end)
        return replace(span, start=start, end=end, text=self.original[start:end])

    def stripped(self) -> "Excerpt":
        """Return it without the spaces at either end."""
        return self.cut(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))


def normalise(original: str) -> Excerpt:
    """Return the text in Unicode's composed form (NFC), without spaces at either end."""
    if unicodedata.is_normalized("NFC", original):
        composed = Excerpt(original, original, range(len(original)), range(1, len(original) + 1))
    else:
        characters = [
            (character, *cluster.span())
            for cluster in GRAPHEME.finditer(original)
            for character in unicodedata.normalize("NFC", cluster[0])
        ]
        text, starts, ends = zip(*characters, strict=True)
        composed = Excerpt("".join(text), original, starts, ends)
    return composed.stripped()


def fold_capitals(text: str) -> str:
    """Return a text that is all in capitals with only its first one. Every character keeps its place."""
    if not text.isupper() or regex.search(r"[\p{Lo}]", text):
        return text
    return text[0] + "".join(letter.lower()[0] for letter in text[1:])
