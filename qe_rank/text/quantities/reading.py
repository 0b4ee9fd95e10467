"""Find the quantities in a passage: numerals with their scales, signs and units, and the words for them."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

import regex

from qe_rank.text.quantities import units
from qe_rank.text.quantities.numerals import NUMERAL, ROMAN, readings_of, roman_value
from qe_rank.text.quantities.passage import Passage
from qe_rank.text.quantities.phrases import Found
from qe_rank.text.quantities.quantity import Quantity, Value, Weight
from qe_rank.text.quantities.times import read_as_time, read_as_year

# The text before a numeral, matched backwards from it.
CODE_BEFORE = regex.compile(
    r"(?r)[\p{L}\p{M}--\p{Han}--\p{Hiragana}--\p{Arabic}--\p{Thai}]-?|\p{Arabic}-", regex.V1
)
MINUS_BEFORE = regex.compile(r"(?r)(?:(?<![\w%°)\]]|[\d%]\s)[-–]|(?<!\d\s?)−)\p{Sc}?")
DASH_BEFORE = regex.compile(
    r"(?r)[\p{Pd}−±负]\s?\p{Sc}?\s?|\(\p{Sc}|(?:minus|negative|moins|menos|meno|минус|零下|マイナス|영하)\s?"
)
CURRENCY_BEFORE = regex.compile(r"(?r)(?<!\d\s?)(?P<symbol>\p{Sc}|(?<!\p{L})(?:usd|eur|gbp|chf|rmb))\s?")
ROUGHLY = regex.compile("[多余餘]?")  # 100多万
NUMBERED_MONTH = regex.compile(r"(?<!\d)0?(?P<number>1[0-2]|[1-9])\s?[月월]")
TENTHS = ("成", "割", "折")  # 三成 is 30%, and 八折 is 20% off
CURRENCY_SYMBOLS = {code: symbols.split() for code, (_, symbols) in units.CURRENCIES.items()}


def read_quantities(passage: Passage) -> list[Quantity]:
    """Return a passage's quantities."""
    numbers = sorted([*_numerals(passage), *_number_words(passage)], key=lambda number: number.start)
    for number in numbers:
        _read_scale_and_unit(number, passage)
        read_as_time(number, passage)
        read_as_year(number, passage)
    for first, second in pairwise(numbers):
        _read_together(first, second, passage)
    romans = [
        Quantity(roman.start(), roman.end(), [(roman_value(roman[0]),)], "witness")
        for roman in ROMAN.finditer(passage.text.replace("\N{CYRILLIC CAPITAL LETTER HA}", "X"))
    ]
    return [*numbers, *romans, *_calendar_words(passage, numbers)]


def _numerals(passage: Passage) -> Iterator[Quantity]:
    text = passage.folded
    for numeral in NUMERAL.finditer(text):
        number = Quantity(numeral.start(), numeral.end(), list(readings_of(numeral, passage.marks)), "firm")
        is_code = not numeral["han"] and CODE_BEFORE.match(text, 0, number.start)
        if is_code:  # COVID-19 and IPv4 have other names
            number.weight = "soft"
        elif numeral["han"]:  # alone, these are in many words that are not numbers
            number.weight = "witness" if numeral[0] in "零一十百千" or numeral[0] == "千万" else "soft"
        if not is_code and (minus := MINUS_BEFORE.match(text, 0, number.start)):
            number.sign, number.start = "-", minus.start()
        elif not is_code and DASH_BEFORE.match(text, 0, number.start):
            number.sign = ""
        if currency := CURRENCY_BEFORE.match(text, 0, numeral.start()):
            number.units = frozenset(
                c for c, symbols in CURRENCY_SYMBOLS.items() if currency["symbol"] in symbols
            )
            number.start = min(number.start, currency.start())
        yield number


def _number_words(passage: Passage) -> Iterator[Quantity]:
    for start, found in passage.known_words.items():
        values = sorted(value for kind, value in found.meanings if kind == "number")
        word = passage.words[start : found.end]
        if values and found.exact and not NUMERAL.match(word):
            is_doubtful = len(word) < 3 or (values[0] < 2 and word != "one")  # most words for 1 are articles
            sign = "" if DASH_BEFORE.match(passage.folded, 0, start) else "+"
            readings: list[tuple[Value, ...]] = [(Decimal(value),) for value in values]
            yield Quantity(start, found.end, readings, "witness" if is_doubtful else "soft", sign=sign)


def _read_scale_and_unit(number: Quantity, passage: Passage) -> None:
    """Take in the words after a number. A short scale such as `m` or `千` may be something else."""
    for _ in range(3):  # as in `5 hundred thousand euros`
        start = ROUGHLY.match(passage.words, number.end).end()
        scale = passage.look_up(lambda lexicon: lexicon.scales, start)
        unit = passage.look_up(lambda lexicon: lexicon.units, start)
        if not scale or (unit and unit[:2] > scale[:2]):
            break
        word = passage.words[start : scale.end].strip()
        scaled: list[tuple[Value, ...]] = [
            (value * size,) for value in number.single_values for size in sorted(scale.meanings)
        ]
        is_sure = scaled and (len(word) > 1 or word in "万亿")
        number.readings = scaled if is_sure else scaled + number.readings
        if unit and unit.end == scale.end:
            break
        number.end = scale.end
    if unit and not number.units:
        number.units, number.end = unit.meanings, unit.end
    elif passage.words.startswith(TENTHS, number.end):
        for value in number.single_values:
            number.readings += [(value * 10,), (100 - value * 10,), (100 - value,)]


def _read_together(first: Quantity, second: Quantity, passage: Passage) -> None:
    """Add the readings that neighbours give each other, as in `1億2000万` and `3 to 5 million`."""
    if second.start - first.end > 8 or not (first.single_values and second.single_values):
        return
    gap = passage.words[first.end : second.start]
    value, next_value = first.single_values[0], second.single_values[0]
    if gap.strip() in ("", "and") and value > next_value and str(value).endswith("0"):
        whole = (max(first.single_values) + next_value,)
        first.readings.append(whole)
        second.readings.append(whole)
    written = NUMERAL.search(passage.folded, second.start, second.end)
    if written and not first.units and (unscaled := readings_of(written, passage.marks)[0][0]):
        first.readings.append((value * (next_value / unscaled),))
    if not (written or NUMERAL.search(passage.folded, first.start, first.end)) and len(gap) < 6:
        first.weight = second.weight = "witness"  # parts of one longer number


def _calendar_words(passage: Passage, numbers: list[Quantity]) -> Iterator[Quantity]:
    """A period such as `day` counts only beside numbers, as in `2 tablets a day`."""
    unit_ends = {number.end for number in numbers}
    has_digits = any(number.weight == "firm" for number in numbers)
    for month in NUMBERED_MONTH.finditer(passage.folded):
        yield Quantity(month.start(), month.end(), [(f"month {month['number']}",)], "soft", "month")
    for start, found in passage.known_words.items():
        for kind, value in found.meanings:
            weight: Weight = "witness"
            if kind == "hour":
                yield Quantity(start, found.end, [(Decimal(value),)], weight)
            elif kind.endswith("month"):  # it may become a number, but March is not May even on the 5th
                weight = "soft" if _is_date(passage, start, found) else weight
                yield Quantity(start, found.end, [(Decimal(value),)], weight)
                yield Quantity(start, found.end, [(f"month {value}",)], weight, "month")
            elif kind in ("weekday", "period"):
                counts = kind == "weekday" or (has_digits and found.end not in unit_ends)
                weight = "soft" if counts and found.exact and found.end - start > 2 else weight
                yield Quantity(start, found.end, [(f"{kind} {value}",)], weight, kind)


def _is_date(passage: Passage, start: int, found: Found) -> bool:
    """`May`, `march` and `mar` are other words too, but not beside digits."""
    around = passage.words[max(0, start - 5) : found.end + 5]
    return found.exact and (found.end - start > 5 or any(map(str.isdigit, around)))
