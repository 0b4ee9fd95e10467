"""Names for inline codes, such that the same code has the same name in a source and in its translation."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable

from qe_rank.formats.inline import Code, MarkedText
from qe_rank.text.values import InlineCode

PLACEHOLDER = re.compile(r"[%$]|\{[^\\]")
LONGEST_NAME = 60


def named_codes(source: MarkedText, side: MarkedText) -> tuple[InlineCode, ...]:
    """Return the codes of `side`, each under the name of its counterpart in the source if it has one.

    Some tools number the codes of each side afresh, and some markup is translated, such as a link's address.
    So codes are paired by their markup first, and those that are left by their identifiers.
    """
    if not side.codes:
        return ()
    pairs: dict[int, int] = {}  # a code's place in `side`, to its counterpart's in the source
    for key in _by_markup, _by_identifier:
        _pair(source.codes, side.codes, key, pairs)
    return tuple(
        InlineCode(_name(source.codes[pairs[place]] if place in pairs else code), code.position)
        for place, code in enumerate(side.codes)
    )


def has_only_codes(source: MarkedText, translation: MarkedText) -> bool:
    """Return whether there is nothing to judge: no text, and the translation has all the codes or none."""
    if source.text or translation.text:
        return False
    given, kept = (sorted(code.name for code in named_codes(source, side)) for side in (source, translation))
    return kept in (given, [])


def _pair(
    given: list[Code], kept: list[Code], key: Callable[[Code], Hashable], pairs: dict[int, int]
) -> None:
    taken, free = set(pairs.values()), defaultdict[Hashable, deque[int]](deque)
    for place, code in enumerate(given):
        if place not in taken and key(code):
            free[key(code)].append(place)
    for place, code in enumerate(kept):
        counterparts = free[key(code)]
        if place not in pairs and counterparts and not _are_other_placeholders(given[counterparts[0]], code):
            pairs[place] = counterparts.popleft()


def _by_markup(code: Code) -> Hashable:
    return code.content and (code.kind, code.content)


def _by_identifier(code: Code) -> Hashable:
    return code.kind, code.identifier


def _are_other_placeholders(first: Code, second: Code) -> bool:
    """Return whether one number stands for two different values, such as `%d` and `%s`."""
    return first.content != second.content and all(
        PLACEHOLDER.match(code.content) for code in (first, second)
    )


def _name(code: Code) -> str:
    """Return its markup if that is short, and otherwise its number in a tag: `<1>`, `</1>` or `<2/>`."""
    if code.content.strip() and len(code.content) <= LONGEST_NAME:
        return code.content
    return {"start": "<{}>", "end": "</{}>", "alone": "<{}/>"}[code.kind].format(code.identifier or "code")
