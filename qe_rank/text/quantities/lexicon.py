"""One language's words for numbers, dates and units, from Unicode's CLDR by Babel and unicode-rbnf."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from typing import Literal

import regex
from babel import Locale, UnknownLocaleError
from babel.numbers import get_currency_name, get_decimal_symbol, get_group_symbol
from babel.units import format_unit
from unicode_rbnf import RbnfEngine
from unicode_rbnf.engine import RbnfError

from qe_rank.text.quantities import idioms, units
from qe_rank.text.quantities.phrases import Phrases, as_words, fold

PLURAL_SAMPLES = (1, 2, 3, 5, 11, 1.5)  # enough to meet each plural form
SMALL_NUMBERS = (*range(21), *range(30, 101, 10))
MIXED_DECIMAL_MARKS = {"es", "ar", "fa", "ms"}  # their countries differ
DAY_HALVES = {"am": "am", "morning": "am", "pm": "pm", "afternoon": "pm", "evening": "pm", "night": "night"}

Word = tuple[str, int | str]  # a kind, such as `number` or `month`, and which one


class Lexicon:
    """Each part is built when it is first needed.

    Args:
        locale: The language, as Babel knows it.
    """

    def __init__(self, locale: Locale) -> None:
        self.locale, self.language = locale, locale.language
        self.spellings = lru_cache(1024)(self._spellings)

    @cached_property
    def marks(self) -> tuple[str, str]:
        """The decimal mark and the mark between thousands. They are blank if writers differ."""
        if self.language in MIXED_DECIMAL_MARKS and not self.locale.territory:
            return "", ""
        return get_decimal_symbol(self.locale), get_group_symbol(self.locale)

    @cached_property
    def scales(self) -> Phrases[int]:
        """Words that multiply the number before them: `million`, `Mrd.`, `万`."""
        entries = list(_listed(idioms.SCALES.get(self.language, {})))
        for by_plural in self.locale.compact_decimal_formats.values():
            for patterns in by_plural.values():
                for size, pattern in patterns.items():
                    if zeros := pattern.pattern.partition(";")[0].count("0"):
                        entries.append((pattern.suffix[0].replace("'", ""), int(size) // 10 ** (zeros - 1)))
        return Phrases(entries)

    @cached_property
    def units(self) -> Phrases[str]:
        """The names and symbols of units and currencies."""
        entries = list(_listed(units.SYMBOLS))
        for unit in units.SIZES:
            entries += [
                (name, unit) for name in self._unit_names(unit, "long") | self._unit_names(unit, "short")
            ]
        for code, (kin, _) in units.CURRENCIES.items():
            for count in PLURAL_SAMPLES:
                name, kin_name = (get_currency_name(each, count, self.locale) for each in (code, kin))
                shared = set(as_words(name).split()) & set(as_words(kin_name).split())
                entries += [(word, code) for word in (name, *(shared if len(shared) == 1 else ()))]
        return Phrases((name, unit) for name, unit in entries if name not in ("in", "s", "d", "a", "c", "y"))

    @cached_property
    def words(self) -> Phrases[Word]:
        """What counts wherever it stands: small numbers, months, weekdays, periods and halves of the day."""
        return Phrases([*self._number_words(), *self._calendar_words()])

    @cached_property
    def speller(self) -> RbnfEngine | None:
        """The rules that spell numbers out, if the language has any."""
        with suppress(ValueError):
            return RbnfEngine.for_language({"nb": "no"}.get(self.language, self.language))
        return None

    def _spellings(self, value: Decimal, kinds: tuple[str, ...] = ("spellout",)) -> set[str]:
        """Return the ways to say a value, in every gender and case, by the rule sets of some `kinds`."""
        if not self.speller:
            return set()
        rule_sets = self.speller.rulesets.items()
        names = [name for name, rules in rule_sets if name.startswith(kinds) and not rules.is_private]
        number = int(value) if value == int(value) else value
        try:
            spelled = self.speller.format_number(number, ruleset_names=names).text_by_ruleset.values()
        except (RbnfError, ValueError, RecursionError):
            return set()
        return {as_words(fold(text)) for text in spelled if text and not regex.search(r"\d", text)}

    def _unit_names(self, unit: str, length: Literal["long", "short"]) -> set[str]:
        written = {format_unit(count, unit, length, locale=self.locale) for count in PLURAL_SAMPLES}
        names = {regex.sub(r"[\d.,٫]*\d", "", text).strip() for text in written}
        return names | {name.replace("meter", "metre").replace("liter", "litre") for name in names}

    def _number_words(self) -> Iterator[tuple[str, Word]]:
        for number in SMALL_NUMBERS:
            cardinals = self.spellings(Decimal(number), ("spellout-cardinal", "spellout-numbering"))
            yield from ((text, ("number", number)) for text in cardinals)
        for number in range(21, 100):
            cardinals = self.spellings(Decimal(number), ("spellout-numbering",))
            yield from ((text, ("number", number)) for text in cardinals)

    def _calendar_words(self) -> Iterator[tuple[str, Word]]:
        for context in ("format", "stand-alone"):
            for width, kind in (("wide", "month"), ("abbreviated", "short month")):
                names = self.locale.months[context][width].items()
                yield from ((name, (kind, number)) for number, name in names if not name[0].isdigit())
            yield from ((name, ("weekday", day)) for day, name in self.locale.days[context]["wide"].items())
            for width in ("wide", "abbreviated"):
                for period, name in self.locale.day_periods[context][width].items():
                    if half := DAY_HALVES.get(period.rstrip("12")):
                        yield name, ("half", half)
                    elif period in ("noon", "midnight"):
                        yield from (
                            (name, ("hour", hour)) for hour in ((12,) if period == "noon" else (0, 12, 24))
                        )
        for unit in units.PERIODS:
            yield from ((name, ("period", unit)) for name in self._unit_names(unit, "long"))


@lru_cache(128)
def lexicon(code: str) -> Lexicon | None:
    """Return the lexicon for a code such as `de` or `es_MX`, if CLDR has that locale."""
    with suppress(UnknownLocaleError, ValueError):
        return Lexicon(Locale.parse(code))
    return None


@cache
def neutral_lexicon() -> Lexicon:
    """Return the lexicon for a language that CLDR lacks, which has symbols and no words."""
    return Lexicon(Locale("root"))


def _listed(table: dict) -> Iterator[tuple]:
    return ((word, meaning) for meaning, words in table.items() for word in words.split())
