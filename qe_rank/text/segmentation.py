"""Cut texts at their most natural places."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise

import regex

from qe_rank.text.normalising import GRAPHEME

# Where a piece may end, best first: after a sentence, a clause, a word, and anything visible.
# A run of stops is tried only from its first, so that time is linear in its length.
SENTENCE = regex.compile(r"(?<!\p{STerm})\p{STerm}++[\p{Pe}\p{Pf}\"']*+\s+|[。！？]+[\p{Pe}\p{Pf}]*|\n\s*")
CLAUSE = regex.compile(rf"{SENTENCE.pattern}|(?:[,;:،]| --| [–—])\s+|[，；：]")
BOUNDARIES = (SENTENCE, CLAUSE, regex.compile(r"\s+"), GRAPHEME)

# A full stop that ends no sentence: after an initial, a title or a day's number, or before a small letter.
INNER_STOP = regex.compile(
    r"""(?<=(?<![\w'’])(?:\p{LC}|Mrs?|Ms|Dr|Prof|St|Sra?|Mme|Hr|Fr|Nr|Gen|Gov|Sen|Rep|vs|bzw|ca))\.\s
    | (?<=(?:^|\b(?i:[ai]m|vom|zum|ab|bis|de[mnrs]|die|das)\s)\d\d?)\.\s
    | \.\s++[\p{Ll}\d]""",
    regex.VERBOSE,
)

TRIMMED = regex.compile(r"(?s)\S(?:.*\S)?")
COUNTED_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[^\s，；：。！？]+[，；：。！？]*|\S")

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


def sentence_ranges(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each sentence that has a letter, without the spaces around it."""
    cuts = [0, *_sentence_ends(text), len(text)]
    trimmed = (TRIMMED.search(text, start, end) for start, end in pairwise(cuts))
    return [part.span() for part in trimmed if part and any(map(str.isalpha, part[0]))]


def passages(text: str, size: int) -> list[str]:
    """Return a text whole or, if it has over `size` bytes, its sentences, halved until they fit."""
    if len(text.encode()) <= size:
        return [text]
    parts = _split(text, _sentence_ends(text))
    if len(parts) == 1:
        parts = _split(text, halving_points([text]))
    return [passage for part in parts for passage in passages(part, size)]


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _split(text, _sentence_ends(text))]


def clauses(text: str, fewest_words: int = CLAUSE_WORDS, joints: Sequence[int] = ()) -> list[str]:
    """Return the clauses that are long enough to translate apart. Shorter ones join a neighbour.

    A clause may end at punctuation, and at any of the places in `joints`.
    """
    cuts, word_ends = [0], [word.end() for word in COUNTED_WORD.finditer(text)]
    for end in sorted({*_ends(CLAUSE, text), *joints}):
        before = bisect(word_ends, end)
        if min(before - bisect(word_ends, cuts[-1]), len(word_ends) - before) >= fewest_words:
            cuts.append(end)
    return [part.strip() for part in _split(text, cuts[1:])]


def join(texts: Sequence[str]) -> str:
    """Join texts with a space between each two, except where a script does without."""
    joined = ""
    for text in filter(None, map(str.strip, texts)):
        unspaced = regex.match(r"[\p{Han}\p{Hiragana}\p{Katakana}。！？，；：、]", joined[-1:])
        joined += ("" if unspaced or not joined else " ") + text
    return joined


def as_clause(translation: str, clause: str) -> str:
    """A translator ends a lone clause as if it were a sentence. Give it back the clause's mark."""
    mark = regex.search(r"(?:[,;:]| --)$", clause)
    if mark and translation and translation[-1].isascii():
        return regex.sub(r"[\s.,;:-]*$", "", translation) + mark[0]
    return translation


def _sentence_ends(text: str) -> list[int]:
    stops = (stop for stop in SENTENCE.finditer(text) if stop.end() < len(text))
    return [stop.end() for stop in stops if "\n" in stop[0] or not INNER_STOP.match(text, stop.start())]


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
