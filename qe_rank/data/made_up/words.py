"""Split sentences into words, and count what a language's words do."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import regex

from qe_rank.data.spans import Range

WORD = regex.compile(
    r"(?P<markup>%\(\w+\)\w|%\w|\{\w*\}|<[^<>]*>|&\w+;)|(?P<han>\p{Han}+)|\p{Hiragana}+|[\p{Katakana}ー]+"
    r"|\d+(?:[.,]\d+)*|[\p{L}\p{M}\u200c--\p{Han}--\p{Hiragana}--\p{Katakana}]+(?:['’](?:[tsmd]|ll|re|ve)\b)?",
    regex.V1,
)
UNSPACED = ("zh", "ja")
EDGE = ""  # stands for the word before a sentence, and the one after it
FUNCTION_WORDS = 70  # this many of a language's commonest words are taken to carry little meaning
STEM_LETTERS = 5
COMPOUND_STRENGTH = 2.5  # the pointwise mutual information at which two Chinese characters make a word


def stem(word: str) -> str:
    return word[:STEM_LETTERS]


def shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    """How many letters two words begin with alike, or how many words two sentences do."""
    differences = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differences, min(len(first), len(second)))


class Sentence:
    """A text, the character range of each of its words, and those words in lower case."""

    __slots__ = ("ranges", "text", "words")

    def __init__(self, text: str, ranges: list[Range]) -> None:
        self.text, self.ranges = text, ranges
        self.words = [text[start:end].lower() for start, end in ranges]

    def written(self, index: int) -> str:
        """A word with its capitals."""
        return self.text[slice(*self.ranges[index])]

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else EDGE

    def cover(self, indices: Sequence[int]) -> Range:
        """The characters from the first of some words to the last."""
        return self.ranges[min(indices)][0], self.ranges[max(indices)][1]

    def gap(self, index: int) -> str:
        """The spaces and punctuation before a word, or after the last one."""
        start = self.ranges[index - 1][1] if index else 0
        return self.text[start : self.ranges[index][0] if index < len(self.ranges) else None]


class Language:
    """What a sample of texts shows of a language: its words, and which of them fit where.

    Args:
        code: Such as `en`.
        texts: The sample.
    """

    def __init__(self, code: str, texts: Sequence[str]) -> None:
        self.code, self.space = code, "" if code in UNSPACED else " "
        self._compounds = _compounds(texts) if code in UNSPACED else {}
        self.sentences = {text: self.split(text) for text in texts}
        self.counts = Counter(word for sentence in self.sentences.values() for word in sentence.words)
        self.size = self.counts.total()
        self.function_words = {word for word, _ in self.counts.most_common(FUNCTION_WORDS)}
        self.fillers: dict[tuple[str, str], list[str]] = defaultdict(
            list
        )  # the words seen between two others
        self.slots: dict[str, list[tuple[str, str]]] = defaultdict(list)  # and the pairs seen around a word
        spellings: Counter[str] = Counter()
        for sentence in self.sentences.values():
            padded = [EDGE, *sentence.words, EDGE]
            for before, word, after in zip(padded, padded[1:], padded[2:], strict=False):
                self.fillers[before, after].append(word)
                self.slots[word].append((before, after))
            spellings.update(sentence.text[start:end] for start, end in sentence.ranges[1:])
        # Each word as it is most often written inside a sentence.
        self.spellings = {written.lower(): written for written, _ in reversed(spellings.most_common())}
        self._company: dict[str, set[str]] = {}

    def split(self, text: str) -> Sentence:
        ranges: list[Range] = []
        for match in WORD.finditer(text):
            if match.lastgroup == "han":
                ranges += self._split_han(text, *match.span())
            elif not match.lastgroup:
                ranges.append(match.span())
        return Sentence(text, ranges)

    def is_content(self, word: str) -> bool:
        return word not in self.function_words and not word[0].isdigit() and "'" not in word

    def spelling(self, word: str) -> str:
        return self.spellings.get(word, word)

    def follows(self, before: str, word: str) -> bool:
        """Whether the sample has these two words side by side."""
        return f"<{before}" in self.company(word) if word else f">{EDGE}" in self.company(before)

    def fits(self, word: str, before: str, after: str) -> bool:
        """Whether the sample has a word after one neighbour, and before the other."""
        return self.follows(before, word) and self.follows(word, after)

    def company(self, word: str) -> set[str]:
        """The words seen just before a word, marked `<`, and just after it, marked `>`."""
        if word not in self._company:
            slots = self.slots.get(word, [])
            self._company[word] = {f"<{slot[0]}" for slot in slots} | {f">{slot[1]}" for slot in slots}
        return self._company[word]

    def likeness(self, first: str, second: str) -> float:
        """How far two words keep the same company, from 0 to 1."""
        one, other = self.company(first), self.company(second)
        return len(one & other) / math.sqrt(len(one) * len(other) + 1)

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        """The words that begin with each four letters."""
        forms = defaultdict(list)
        for word in self.counts:
            forms[word[:4]].append(word)
        return forms

    @cached_property
    def names(self) -> list[str]:
        return [written for written in self.spellings.values() if written.istitle() and len(written) > 2]

    def _split_han(self, text: str, start: int, end: int) -> Iterator[Range]:
        """Words of two characters, the most strongly bound first, and single characters between them."""
        strengths = {at: self._compounds.get(text[at : at + 2], 0) for at in range(start, end - 1)}
        best = max(strengths, key=strengths.__getitem__, default=None)
        if best is None or strengths[best] < COMPOUND_STRENGTH:
            yield from pairwise(range(start, end + 1))
        else:
            yield from self._split_han(text, start, best)
            yield best, best + 2
            yield from self._split_han(text, best + 2, end)


def _compounds(texts: Sequence[str]) -> dict[str, float]:
    """The pointwise mutual information of each two characters that occur together more than once."""
    singles = Counter("".join(texts))
    doubles = Counter(text[at : at + 2] for text in texts for at in range(len(text) - 1))
    total = singles.total()
    return {
        double: math.log((count - 1) * total / singles[double[0]] / singles[double[1]])
        for double, count in doubles.items()
        if count > 1
    }
