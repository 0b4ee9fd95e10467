"""Cut texts at their most natural places."""

from collections.abc import Sequence

import regex

# Where a piece may end, best first: after a sentence, a clause, a word, and anything visible.
SENTENCE = regex.compile(r"\p{STerm}+[\p{Pe}\p{Pf}\"']*\s+|[。！？]+[\p{Pe}\p{Pf}]*|\n\s*")
CLAUSE = regex.compile(rf"{SENTENCE.pattern}|(?:[,;:،]| --| [–—])\s+|[，；：]")
BOUNDARIES = (SENTENCE, CLAUSE, regex.compile(r"\s+"), regex.compile(r"\X"))

CLAUSE_WORDS = 4  # fewer do not stand alone


def halve(texts: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Cut texts that say the same in two, at places that are likely to match."""
    longest = max(texts, key=len)
    cut, sentences = _cut_near(longest, 0.5, 0.3), _ends(SENTENCE, longest)
    cuts = []
    for text in texts:
        if cut in sentences and len(own := _ends(SENTENCE, text)) == len(sentences):
            cuts.append(own[sentences.index(cut)])
        else:
            cuts.append(cut if text is longest else _cut_near(text, cut / len(longest), 0.1))
    pairs = list(zip(texts, cuts, strict=True))
    return tuple(text[:at] for text, at in pairs), tuple(text[at:] for text, at in pairs)


def passages(text: str, size: int) -> list[str]:
    """A text whole or, if it has over `size` bytes, its sentences, halved until they fit."""
    if len(text.encode()) <= size:
        return [text]
    parts = _split(text, _ends(SENTENCE, text))
    if len(parts) == 1:
        parts = [part for (part,) in halve([text])]
    return [passage for part in parts for passage in passages(part, size)]


def clauses(text: str) -> list[str]:
    """The clauses that are long enough to translate apart. Shorter ones join a neighbour."""
    cuts = [0]
    for end in _ends(CLAUSE, text):
        if min(_words(text[cuts[-1] : end]), _words(text[end:])) >= CLAUSE_WORDS:
            cuts.append(end)
    return [part.strip() for part in _split(text, cuts[1:])]


def join(texts: Sequence[str]) -> str:
    """With a space between each two, except where a script does without."""
    joined = ""
    for text in filter(None, map(str.strip, texts)):
        unspaced = regex.match(r"[\p{Han}\p{Hiragana}\p{Katakana}。！？，；：、]", joined[-1:])
        joined += ("" if unspaced or not joined else " ") + text
    return joined


def _words(text: str) -> int:
    return len(regex.findall(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\S+", text))


def _ends(boundary: regex.Pattern, text: str) -> list[int]:
    return [match.end() for match in boundary.finditer(text) if match.end() < len(text)]


def _split(text: str, cuts: list[int]) -> list[str]:
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def _cut_near(text: str, share: float, tolerance: float) -> int:
    """The best kind of boundary within `tolerance` of a `share` of the text's length."""
    aim = share * len(text)
    for boundary in BOUNDARIES:
        if near := [end for end in _ends(boundary, text) if abs(end - aim) <= tolerance * len(text)]:
            return min(near, key=lambda end: abs(end - aim))
    return round(aim)
