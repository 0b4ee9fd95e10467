"""What every kind of made-up error shares: edits to one side of a pair, and the spans that they leave."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from qe_rank.data.made_up.bitext import Bitext, Pair, capitalised
from qe_rank.data.made_up.words import Sentence
from qe_rank.data.spans import Range
from qe_rank.text.values import Severity, Side

RIGHT = 100  # the score of a right translation


class Edit(NamedTuple):
    """Put `text` in place of the characters `start` to `end` of a sentence.

    `partner` is the part of the counterpart that the old characters translated. An edit that `removes` that
    meaning leaves nothing wrong to point at in the sentence itself, whatever `text` it puts there.
    """

    start: int
    end: int
    text: str
    partner: Range | None = None
    removes: bool = False


class Kind(ABC):
    """One way to edit a right translation."""

    score: float = 30  # of the result
    severity: Severity | None = "critical"  # None if the edit is harmless
    sides: tuple[Side, ...] = ("source", "translation")  # those that it may edit

    @property
    def harmful(self) -> bool | None:
        """None for a minor error, of which that is unclear."""
        return None if self.severity == "minor" else self.severity is not None

    @abstractmethod
    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        """Edits of `pair.sentence` that do not overlap, or none if this kind does not fit it."""


def replace_word(pair: Pair, index: int, text: str) -> Edit:
    """The edit that puts `text` in a word's place, with a capital if the word opened a sentence."""
    opens = opens_sentence(pair.sentence, index) and pair.sentence.written(index)[0].isupper()
    return Edit(*pair.sentence.ranges[index], capitalised(text) if opens else text, pair.partner(index))


def opens_sentence(sentence: Sentence, index: int) -> bool:
    return index == 0 or any(mark in sentence.gap(index) for mark in '.!?"“')


def content_words(pair: Pair, bitext: Bitext) -> list[int]:
    """The indices of the words that carry meaning, and whose translation is known."""
    words = enumerate(pair.sentence.words)
    return [index for index, word in words if bitext.language.is_content(word) and pair.partner(index)]


def overlap(edits: Sequence[Edit]) -> bool:
    ordered = sorted(edit[:2] for edit in edits)
    return any(later[0] <= earlier[1] for earlier, later in pairwise(ordered))


def apply(pair: Pair, edits: Sequence[Edit], side: Side) -> tuple[str, list[tuple[Side, int, int]]]:
    """The edited sentence, which serves as `side`, and where its errors are.

    An error is marked in the translation if there is something wrong to see there, and else in the source.
    """
    text, done = "", 0
    places: list[tuple[Side, int, int]] = []
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        text += pair.sentence.text[done : edit.start]
        start = len(text) + len(edit.text) - len(edit.text.lstrip(" ,"))
        text, done = text + edit.text, edit.end
        written = None if edit.removes or not edit.text.strip(" ,") else (start, len(text.rstrip(" ,")))
        in_source, in_translation = (written, edit.partner) if side == "source" else (edit.partner, written)
        if in_translation:
            places.append(("translation", *in_translation))
        elif in_source:
            places.append(("source", *in_source))
    return text + pair.sentence.text[done:], places
