"""The values that a written numeral can have."""

import unicodedata
from collections.abc import Iterator
from decimal import Decimal

import regex

Reading = tuple[Decimal, ...]  # one value, or the several that make a date, a time or a list

NUMERAL = regex.compile(
    r"""(?P<clock>[012]?\d:[0-5]\d(?::[0-5]\d)?(?!\d|\x20000))
    | (?P<fraction>(?:\d{1,3}\x20?)?[¼-¾⅐-⅞] | (?:\d{1,2}\x20)?(?<![\d/])[1-9]/[2-9](?![\d/]|[.,]\d))
    | (?P<spaced>[1-9]\d{0,2}(?:[\x20']\d{3}(?!\d)){1,9}(?:[.,]\d{1,24})?)
    | (?P<digits>(?:(?<![^\s(=<>-])\.)?\d{1,24}(?:[.,]\d{1,24}){0,9})
    | (?P<han>[零一二三四五六七八九十百千][零一二三四五六七八九十百千万亿]{0,20}
        (?:点[零一二三四五六七八九]{1,9}(?!十))?)""",
    regex.VERBOSE,
)
GROUPED = regex.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,])(?:\d{2,3}\g<mark>)*\d{3})(?:[.,](?P<rest>\d+))?"
)
VERSION = regex.compile(r"(?!\d\d?\.\d\d?\.(?:\d\d){1,2}$|\d{4}\.)[1-9]\d{0,2}(?:\.\d+){2,3}")  # not a date
ROMAN = regex.compile(r"(?<![A-Za-z])(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})(?![A-Zf-z])(?<=[IVX])|[Ⅰ-Ⅻ]")
HAN_DIGITS = "零一二三四五六七八九"


def readings_of(numeral: regex.Match, marks: tuple[str, str]) -> list[Reading]:
    """Return what a match of `NUMERAL` may mean, the likeliest first.

    `marks` are the language's decimal mark and its mark between thousands, or blank if they are not known.
    """
    text = numeral[0]
    if numeral["clock"]:
        return [_time(text)]
    if numeral["fraction"]:
        *whole, above, below = _parts(regex.sub(r"\p{No}", lambda sign: f" {_decomposed(sign[0])}", text))
        return [(sum(whole) + above / below,), (*whole, above, below)]
    if numeral["spaced"]:
        parts = tuple(Decimal(part.replace(",", ".")) for part in regex.split("[ ']", text))
        return [(Decimal(regex.sub("[ ']", "", text).replace(",", ".")),), parts]
    if numeral["han"]:
        return [(_han_value(text),)]
    return list(_digit_readings(text, *marks, before_stop=numeral.string.startswith(".", numeral.end())))


def roman_value(numeral: str) -> Decimal:
    """Return the value of a match of `ROMAN`."""
    letters = _decomposed(numeral)
    subtracted = 2 * letters.endswith(("IV", "IX"))
    return Decimal(10 * letters.count("X") + 5 * letters.count("V") + letters.count("I") - subtracted)


def _digit_readings(text: str, decimal_mark: str, group_mark: str, *, before_stop: bool) -> Iterator[Reading]:
    marks = regex.findall("[.,]", text)
    if not marks:
        yield (Decimal(text),)
        return
    grouped = GROUPED.fullmatch(text)
    if grouped and (len(marks) > 1 or marks[0] != decimal_mark):
        yield (Decimal(f"{grouped['whole'].replace(marks[0], '')}.{grouped['rest'] or 0}"),)
    if len(marks) == 1 and not (grouped and marks[0] == group_mark):
        yield (Decimal(text.replace(",", ".")),)
    if regex.fullmatch(r"(?!0\.)[012]?\d\.[0-5]\d", text):
        yield _time(text)
    if not grouped and VERSION.fullmatch(text):  # its order counts, so it is one value
        first, *rest = text.split(".")
        yield (Decimal(f"{first}.{''.join(part.zfill(4) for part in rest)}"),)
        return
    is_date = regex.fullmatch(r"(?!0\.)[0-3]?\d\.(?:0?[1-9]|1[0-2])", text) and (before_stop or ".0" in text)
    is_list = marks[0] == "," and decimal_mark == "." and not grouped
    if len(marks) > 1 or is_date or is_list or regex.fullmatch(r"\d\d?\.\d{4}|(?:19|20)\d\d[.,]\d+", text):
        yield _parts(text)


def _parts(text: str) -> Reading:
    return tuple(map(Decimal, regex.findall(r"\d+", text)))


def _time(text: str) -> Reading:
    hour, *rest = _parts(text)
    return (hour, *filter(None, rest))


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _han_value(text: str) -> Decimal:
    whole, _, decimals = text.partition("点")
    total = myriad = digits = 0
    for character in whole:
        size = int(unicodedata.numeric(character))
        if size < 10:
            digits = 10 * digits + size
        elif size < 10_000:
            myriad, digits = myriad + (digits or 1) * size, 0
        else:
            smaller = total % size  # the 万 of 一万亿
            total, myriad, digits = total - smaller + (smaller + myriad + digits) * size, 0, 0
    return Decimal(f"{total + myriad + digits}.{''.join(str(HAN_DIGITS.index(c)) for c in decimals) or 0}")
