"""The parts of a source that must come through translation unchanged, and ways to shield them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise

import regex

from qe_rank.text.markup import find_markup
from qe_rank.text.normalising import fold_capitals

EMOJI = regex.compile(r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|[\d#*]\uFE0F?\u20E3)\X")
SENTENCE_END = regex.compile(r"(?r)\p{STerm}[\p{Pe}\p{Pf}\"']*\s*")
LONGEST_ACRONYM = 4  # letters. A text in capitals that is no longer keeps them for the translator


@dataclass(frozen=True)
class Verbatim:
    """Markup or emoji, in characters `start` to `end` of a text.

    Args:
        kind: That of `Markup`, or `emoji`.
        name: Equal for the same part in a source and its translation. Blank if they need not share it.
    """

    kind: str
    name: str
    start: int
    end: int

    @property
    def is_a_word(self) -> bool:
        """Whether it has a place in its sentence's grammar, as a placeholder or an address has."""
        return self.kind not in ("tag", "syntax", "emoji")


def find_verbatim(text: str) -> list[Verbatim]:
    """Return a text's markup and emoji, in order."""
    parts = [Verbatim(piece.kind, piece.name, piece.start, piece.end) for piece in find_markup(text)]
    parts += [
        Verbatim("emoji", found[0], *found.span()) for found in EMOJI.finditer(_cover(text, parts, " "))
    ]
    return sorted(parts, key=lambda part: part.start)


def cover_verbatim(text: str, filler: str) -> str:
    """Return a text with the character `filler` in place of each one of its verbatim parts."""
    return _cover(text, find_verbatim(text), filler)


def has_words(text: str) -> bool:
    """Return whether there is anything to translate: a letter outside the verbatim parts."""
    return any(map(str.isalpha, cover_verbatim(text, " ")))


def keeps_verbatim(source: str, translation: str) -> bool:
    """Return whether a translation has exactly its source's verbatim parts, in any order."""
    given, kept = (
        Counter(part.name for part in find_verbatim(text) if part.name) for text in (source, translation)
    )
    return given == kept


def split_outside_sentences(text: str) -> list[str]:
    """Cut around the verbatim parts that stand before, between or after sentences, and ICU's syntax."""
    parts = find_verbatim(text)
    covered = _cover(text, [part for part in parts if not part.is_a_word], " ")
    first, last = len(covered) - len(covered.lstrip()), len(covered.rstrip())

    def stands_apart(part: Verbatim) -> bool:
        is_outer = part.end <= first or part.start >= last
        follows_sentence = SENTENCE_END.match(covered, max(0, part.start - 40), part.start)
        is_syntax = part.kind == "syntax" and text[part.start] != "%"
        return is_syntax or (not part.is_a_word and (is_outer or bool(follows_sentence)))

    return _split(text, parts, stands_apart)


def split_at_verbatim(text: str) -> list[str]:
    """Cut around every verbatim part. The pieces are text and verbatim in turn, text first and last."""
    return _split(text, find_verbatim(text), lambda part: True)


@dataclass(frozen=True)
class Disguised:
    """A text as a translator can take it: short names such as X1 for its verbatim parts, and not in capitals.

    Args:
        original: The text, with no spaces at either end.
        fold: Whether capitals are folded, and restored in the translation.
    """

    original: str
    fold: bool

    @cached_property
    def stand_ins(self) -> dict[str, Verbatim]:
        taken = set(regex.findall(r"X\d+", self.original.upper()))
        names = (name for number in count(1) if (name := f"X{number}") not in taken)
        return dict(zip(names, find_verbatim(self.original), strict=False))

    @cached_property
    def is_folded(self) -> bool:
        words = cover_verbatim(self.original, " ")
        return self.fold and words.isupper() and sum(map(str.isalpha, words)) > LONGEST_ACRONYM

    @cached_property
    def text(self) -> str:
        shown = fold_capitals(cover_verbatim(self.original, "0")) if self.is_folded else self.original
        pieces, position = [], 0
        for name, part in self.stand_ins.items():
            before, after = self._added_spaces(part)
            pieces += [shown[position : part.start], " " * before + name + " " * after]
            position = part.end
        return "".join([*pieces, shown[position:]])

    def restore(self, translation: str) -> str | None:
        """Return a translation of `text` with the real parts, or None if it lost one or reordered tags."""
        found = [name for name in regex.findall(r"X\d+", translation) if name in self.stand_ins]
        tags = [
            [name for name in names if self.stand_ins[name].kind == "tag"]
            for names in (found, self.stand_ins)
        ]
        if sorted(found) != sorted(self.stand_ins) or tags[0] != tags[1]:
            return None

        def real_part(match: regex.Match) -> str:
            if not (part := self.stand_ins.get(match[2])):
                return match[0]
            # A tag hugs its text as it did. A placeholder's new neighbours may need the spaces.
            before, after = (False, False) if part.is_a_word else self._added_spaces(part)
            return match[1] * (not before) + self.original[part.start : part.end] + match[3] * (not after)

        return regex.sub(r"( *)(X\d+)( *)", real_part, translation.upper() if self.is_folded else translation)

    def _added_spaces(self, part: Verbatim) -> tuple[bool, bool]:
        """Return whether its stand-in needs a space before it and after it, to be a word of its own."""
        before, after = self.original[part.start - 1 : part.start], self.original[part.end : part.end + 1]
        return before.isalnum(), after.isalnum() or part.end in self._part_starts

    @cached_property
    def _part_starts(self) -> set[int]:
        return {part.start for part in self.stand_ins.values()}


def _cover(text: str, parts: list[Verbatim], filler: str) -> str:
    characters = list(text)
    for part in parts:
        characters[part.start : part.end] = filler * (part.end - part.start)
    return "".join(characters)


def _split(text: str, parts: list[Verbatim], is_cut: Callable[[Verbatim], bool]) -> list[str]:
    cuts = [0, *(place for part in parts if is_cut(part) for place in (part.start, part.end)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]
