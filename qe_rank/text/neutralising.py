"""Take markup and menu accelerators out of a text, so that they do not disturb whatever reads its words."""

import html
from collections.abc import Iterator
from functools import lru_cache

import regex

from qe_rank.text.markup import BLOCK_ELEMENTS, Markup, blank_markup, find_markup
from qe_rank.text.normalising import Excerpt, normalise

STAND_IN = "X"  # for a placeholder or an address, which takes a word's place in the sentence

ESCAPE = regex.compile(r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});|(?<![\\:])\\[nt](?![a-z])")
ACCELERATOR = regex.compile(
    r"""\x20?[(（][&_~][A-Za-z0-9][)）]  # as East Asian menus add one: (&F)
    | (?<![&\p{Lu}])&(?=\p{L}) | (?<!&)&(?=\p{Ll})  # but not R&D
    | (?<!\w)[_~](?=\p{L}++(?![\w~]))
    | _(?<=(?<!\w)\p{Lu}\p{Ll}{0,20}_)(?=\p{Ll}++(?!\w))  # but not user_name""",
    regex.VERBOSE,
)

Edit = tuple[int, int, str]  # a start, an end, and what replaces those characters


@lru_cache(256)
def neutralise(original: str, stand_in: str = STAND_IN) -> Excerpt:
    """Return a text as a reader would see it, in NFC, with `stand_in` for each placeholder and address."""
    composed = normalise(original)
    edits = sorted(_edits(composed.text, stand_in))
    if not edits:
        return composed
    unchanged = list(zip(composed.text, composed.starts, composed.ends, strict=True))
    characters, position = [], 0
    for start, end, replacement in edits:
        characters += unchanged[position:start]
        characters += [(character, *composed.locate(start, end)) for character in replacement]
        position = end
    characters += unchanged[position:]
    text = "".join(character for character, _, _ in characters)
    return Excerpt(text, original, [start for _, start, _ in characters], [end for _, _, end in characters])


def prose(original: str) -> Excerpt:
    """Return a text's own words, with a space for each placeholder and address."""
    return neutralise(original, " ")


def _edits(text: str, stand_in: str) -> Iterator[Edit]:
    for markup in find_markup(text):
        yield markup.start, markup.end, _replacement(markup, text, stand_in)
    rest = blank_markup(text)
    for match in ESCAPE.finditer(rest):
        yield match.start(), match.end(), " " if match[0].startswith("\\") else html.unescape(match[0])
    rest = ESCAPE.sub(lambda match: " " * len(match[0]), rest)
    accelerators = [match.span() for match in ACCELERATOR.finditer(rest)]
    if len(accelerators) == 1:  # a label has no more
        start, end = accelerators[0]
        yield start + (rest[start] != text[start]), end, ""


def _replacement(markup: Markup, text: str, stand_in: str) -> str:
    if markup.kind == "tag":
        return " " if markup.element in BLOCK_ELEMENTS else ""
    if markup.kind == "syntax":
        return "%" if text[markup.start] == "%" else " "
    return stand_in
