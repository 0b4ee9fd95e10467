"""Placeholders, tags, inline codes and addresses must all be kept, in any order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from qe_rank.text.checks.base import Check
from qe_rank.text.markup import Markup, find_markup
from qe_rank.text.values import InlineCode, Segment, Span

POSITION = regex.compile(r"\d+\$")  # as in %2$s


class MarkupCheck(Check):
    """Marks lost markup in the source, and changed, added or misnested markup in the translation."""

    flag = "markup"

    def find(self, segment: Segment) -> Iterator[Span]:
        given = _pieces(segment.source, segment.source_codes)
        kept = _pieces(segment.translation, segment.translation_codes)
        if not any(piece.kind == "numbered" for piece in given):  # then %1 is a Turkish percentage
            kept = [piece for piece in kept if piece.kind != "numbered"]
        if any(map(_is_anonymous, given + kept)):
            given, kept = list(map(_without_position, given)), list(map(_without_position, kept))
        lost, added = _surplus(given, kept), _surplus(kept, given)
        added = [
            piece for piece in added if piece.element not in ("sup", "sub")
        ]  # as in French 1<sup>er</sup>
        if not (lost or added or _closed_too_early(given)):
            added = _closed_too_early(kept)
        yield from (self.span(segment, "source", piece.start, piece.end) for piece in lost)
        yield from (self.span(segment, "translation", piece.start, piece.end) for piece in added)


def _pieces(text: str, codes: Sequence[InlineCode]) -> list[Markup]:
    """An inline code has no characters, so it is shown by the word after it, or else the one before."""
    pieces = [markup for markup in find_markup(text) if markup.name]
    for code in codes:
        word = regex.search(r"\S{1,30}", text, pos=code.position, endpos=code.position + 60)
        word = word or regex.search(r"(?r)\S{1,30}", text)
        pieces.append(Markup("tag", f"code {code.name}", *(word.span() if word else (0, 0))))
    return pieces


def _is_anonymous(piece: Markup) -> bool:
    return piece.name == "{}" or (piece.kind == "printf" and not POSITION.search(piece.name))


def _without_position(piece: Markup) -> Markup:
    """A translator may number `%s %d` as `%2$d %1$s`, or `{} {}` as `{1} {0}`, to reorder them."""
    if piece.kind == "printf":
        return replace(piece, name=POSITION.sub("", piece.name))
    return replace(piece, name="{}") if regex.fullmatch(r"\{\d+\}", piece.name) else piece


def _surplus(pieces: Sequence[Markup], others: Sequence[Markup]) -> list[Markup]:
    """Return the pieces that the others lack. One with a name of its own may be used any number of times."""
    remaining = Counter(other.name for other in others)
    surplus = []
    for piece in pieces:
        if not remaining[piece.name]:
            surplus.append(piece)
        elif piece.kind == "tag" or _is_anonymous(piece):
            remaining[piece.name] -= 1
    return surplus


def _closed_too_early(pieces: Sequence[Markup]) -> list[Markup]:
    """Return the first closing tag that is not for the innermost open element, if there is one."""
    paired = {piece.element for piece in pieces if piece.name.startswith("</")}
    open_elements: list[str] = []
    for piece in pieces:
        if piece.name.startswith("</"):
            if not open_elements or open_elements.pop() != piece.element:
                return [piece]
        elif piece.element in paired and not piece.name.endswith("/>"):
            open_elements.append(piece.element)
    return []
