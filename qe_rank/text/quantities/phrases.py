"""Look up the words that stand at a place in a text."""

import unicodedata
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

import regex

Meaning = TypeVar("Meaning", bound=Hashable)

# Scripts in which a word may run straight on into the next, or into a particle.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
ENDING = regex.compile(
    rf"(?<={UNSPACED})|(?<![\p{{L}}\p{{M}}])|[\p{{L}}\p{{M}}--{UNSPACED}]{{0,9}}", regex.V1
)
VARIANTS = dict(
    zip("·．：／％＄￥－＋٫٬،٪’‐‑ёşţأإ两兩萬億點〇", "..:/%$¥-+.',%'--еșțاا二二万亿点零", strict=True)
)


def fold(text: str) -> str:
    """Return a text in small letters, with plain digits, spaces and marks. Each character keeps its place."""
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


@lru_cache(8192)
def _fold_character(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    return " " if character.isspace() else VARIANTS.get(character) or character.lower()[0]


class Found(NamedTuple):
    """A phrase that ends at `end`. It is not `exact` if the text has it with another ending."""

    end: int
    exact: bool
    meanings: frozenset


class Phrases(Generic[Meaning]):
    """Phrases and their meanings. Case does not count, a hyphen is a space, and a long word may inflect."""

    def __init__(self, entries: Iterable[tuple[str, Meaning]]) -> None:
        self._phrases: dict[str, set[Meaning]] = {}
        self._stems: dict[str, set[Meaning]] = {}
        self._lengths: dict[str, set[int]] = {}  # by first letter
        for written, meaning in entries:
            if phrase := as_words(fold(unicodedata.normalize("NFC", written))).strip(" ."):
                stem = phrase[:-1] if len(phrase) > 5 else phrase
                self._phrases.setdefault(phrase, set()).add(meaning)
                self._stems.setdefault(stem, set()).add(meaning)
                self._lengths.setdefault(phrase[0], set()).update((len(phrase), len(stem)))

    def at(self, words: str, start: int) -> Found | None:
        """Return the longest phrase at a place in a text that has been through `fold` and `as_words`."""
        found = []
        for length in self._lengths.get(words[start : start + 1], ()):
            part = words[start : start + length]
            if len(part) == length and (part in self._phrases or part in self._stems):
                ending = len(ENDING.match(words, start + length)[0])
                if not ending and part in self._phrases:
                    found.append(Found(start + length, True, frozenset(self._phrases[part])))
                elif part in self._stems and length >= 4 and ending <= min(4, length - 2):
                    found.append(Found(start + length + ending, False, frozenset(self._stems[part])))
        return longest(found)


def as_words(folded: str) -> str:
    """Return a text with spaces for its hyphens."""
    return folded.replace("-", " ")


def longest(candidates: Iterable[Found | None]) -> Found | None:
    """Return the longest of some phrases, with the meanings of all that are as long and as exact."""
    found = [candidate for candidate in candidates if candidate]
    if len(found) < 2:
        return found[0] if found else None
    end, exact = max(each[:2] for each in found)
    return Found(
        end, exact, frozenset().union(*(each.meanings for each in found if each[:2] == (end, exact)))
    )
