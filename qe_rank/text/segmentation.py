"""Cut texts at their most natural places."""

from collections.abc import Sequence

import regex

# Where a piece may end, best first: after a sentence, a clause, a word, and anything visible.
SENTENCE = regex.compile(r"\p{STerm}+[\p{Pe}\p{Pf}\"']*\s+|[。！？]+[\p{Pe}\p{Pf}]*|\n\s*")
CLAUSE = regex.compile(rf"{SENTENCE.pattern}|(?:[,;:،]| --| [–—])\s+|[，；：]")
BOUNDARIES = (SENTENCE, CLAUSE, regex.compile(r"\s+"), regex.compile(r"\X"))

CLAUSE_WORDS = 4  # fewer do not stand alone


def halving_points(texts: Sequence[str]) -> list[int]:
    """Return where to cut each of some texts that say the same, so that their halves are likely to match."""
    longest = max(texts, key=len)
    point, longest_ends = _cut_near(longest, 0.5, 0.3), _ends(SENTENCE, longest)
    points = []
    for text in texts:
        if point in longest_ends and len(ends := _ends(SENTENCE, text)) == len(longest_ends):
            points.append(ends[longest_ends.index(point)])
        else:
            points.append(point if text is longest else _cut_near(text, point / len(longest), 0.1))
    return points


def passages(text: str, size: int) -> list[str]:
    """Return a text whole or, if it has over `size` bytes, its sentences, halved until they fit."""
    if len(text.encode()) <= size:
        return [text]
    parts = _split(text, _ends(SENTENCE, text))
    if len(parts) == 1:
        parts = _split(text, halving_points([text]))
    return [passage for part in parts for passage in passages(part, size)]


def clauses(text: str) -> list[str]:
    """Return the clauses that are long enough to translate apart. Shorter ones join a neighbour."""
    cuts = [0]
    for end in _ends(CLAUSE, text):
        if min(_words(text[cuts[-1] : end]), _words(text[end:])) >= CLAUSE_WORDS:
            cuts.append(end)
    return [part.strip() for part in _split(text, cuts[1:])]


def join(texts: Sequence[str]) -> str:
    """Join texts with a space between each two, except where a script does without."""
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
    """Return the best kind of boundary within `tolerance` of a `share` of the text's length."""
    aim = share * len(text)
    for boundary in BOUNDARIES:
        if near := [end for end in _ends(boundary, text) if abs(end - aim) <= tolerance * len(text)]:
            return min(near, key=lambda end: abs(end - aim))
    return round(aim)
