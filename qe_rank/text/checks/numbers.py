"""Numbers, dates, times and units must keep their values."""

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

import langcodes
import regex

from qe_rank.text.checks.base import Check
from qe_rank.text.languages import identify, known_language
from qe_rank.text.neutralising import prose
from qe_rank.text.quantities.comparing import Inventory
from qe_rank.text.quantities.lexicon import lexicon, neutral_lexicon
from qe_rank.text.quantities.passage import Passage
from qe_rank.text.quantities.quantity import Quantity
from qe_rank.text.values import Segment, Span
from qe_rank.text.words import letter_count

# A text too short to identify is read in all the common languages of its script before it is faulted.
COMMON_LANGUAGES = {
    "Latin": "en de fr es it pt nl pl cs sv da no fi ro hu tr id vi",
    "Cyrillic": "ru uk bg",
    "Arabic": "ar fa",
    "Han": "zh ja zh_Hant",
}
LIKELIEST = 4  # of those are tried first
SURE_LETTERS = 40
DUAL_LANGUAGES = ("ar", "he")  # where a noun's ending can say `two`
SMALL = 12  # a word often becomes such a number, as `quarterly` and `March` do


class NumbersCheck(Check):
    """Marks lost quantities in the source, and those that the source lacks in the translation."""

    flag = "numbers"
    severity = "critical"

    def find(self, segment: Segment) -> Iterator[Span]:
        source, translation = prose(segment.source), prose(segment.translation)
        for broadly in (False, True):
            given = _inventory(source.text, segment.source_language, broadly)
            if not (given.quantities or regex.search(r"\d", translation.text)):
                return
            lost, added = _faults(given, _inventory(translation.text, segment.target_language, broadly))
            if not (lost or added):
                return
        yield from (self.span_in(source, "source", each.start, each.end) for each in lost)
        yield from (self.span_in(translation, "translation", each.start, each.end) for each in added)


def _faults(given: Inventory, kept: Inventory) -> tuple[list[Quantity], list[Quantity]]:
    """Return the faulty quantities of the source, and those of the translation."""
    lost, added = given.missing_from(kept), kept.missing_from(given)
    if not lost and any(each.weight == "firm" for each in added):
        lost = given.perhaps_missing_from(kept)[:1]
    elif not (lost or added):  # a number may be there twice, and kept only once
        lost = [each for each in given.perhaps_missing_from(kept) if kept.counts[each.value]]
        added = [each for each in kept.perhaps_missing_from(given) if lost and given.counts[each.value]]
    replaced = {each.family for each in lost} & {each.family for each in added}
    return (
        [each for each in lost if each.family in replaced or _is_fault(each, given, kept, least=2)],
        [each for each in added if each.family in replaced or _is_fault(each, kept, given, least=SMALL + 1)]
        or kept.moved_in(given),
    )


def _is_fault(quantity: Quantity, inventory: Inventory, other: Inventory, *, least: int) -> bool:
    """Return whether a quantity is a fault although the other text has none in its place.

    Whole numbers under `least` may come and go with the wording.
    """
    value = quantity.value
    if quantity.weight != "firm" or not isinstance(value, Decimal):
        return False
    if value != value.to_integral() or (value in other.by_value and quantity.sign == "-"):
        return True
    if not other.passage.is_readable:  # it may spell out what we cannot read
        return value > 100 and len(value.normalize().as_tuple().digits) > 2
    if value == 2 and other.passage.lexicons[0].language in DUAL_LANGUAGES:
        return False
    # `1 file` and `0 files` may become `a file` and `no files`.
    counts_something = regex.match(r"[\s-]?\p{L}", inventory.passage.text, pos=quantity.end)
    return value >= least or (least == 2 and not (counts_something or (quantity.units and value)))


@lru_cache(64)
def _inventory(text: str, code: str | None, broadly: bool) -> Inventory:
    """Read a text in the language of a `code`, or else in its likely ones: a few or, `broadly`, many."""
    sure = known_language(code) or identify(text)
    is_short = not known_language(code) and letter_count(text) < SURE_LETTERS  # so the detector may err
    codes = [_locale_code(code), sure or identify(text, guess=True)]
    common = [
        each
        for script, row in COMMON_LANGUAGES.items()
        if regex.search(rf"\p{{{script}}}", text)
        for each in row.split()
    ]
    if is_short and sure not in common:
        sure = None
    if not sure:
        codes += common if broadly else common[: LIKELIEST if regex.search(r"\d", text) else 1]
    elif is_short and broadly:
        codes += common[:LIKELIEST]
    if sure == "zh":
        codes.append("zh_Hant")
    lexicons = [found for each in dict.fromkeys(codes) if each and (found := lexicon(each))]
    return Inventory(Passage(text, lexicons or [neutral_lexicon()], is_sure=bool(sure and lexicons)))


def _locale_code(code: str | None) -> str | None:
    """Return Babel's name for a code with a region, which may decide the decimal mark: `es_MX`."""
    if code and known_language(code) and (region := langcodes.Language.get(code).territory):
        return f"{known_language(code)}_{region}"
    return None
