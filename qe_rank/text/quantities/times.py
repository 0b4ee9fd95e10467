"""The other ways to write an hour or a year."""

from decimal import Decimal

import regex

from qe_rank.text.quantities.idioms import CLOCK_WORDS
from qe_rank.text.quantities.passage import Passage
from qe_rank.text.quantities.quantity import Quantity

CLOCK_WORD = regex.compile(rf"\s?(?:(?:{'|'.join(CLOCK_WORDS.split())})(?:s|а|ов)?(?![a-zа-я]))")
# `am` is a word in German, so after a space it needs stops or capitals there.
MERIDIEM = regex.compile(
    r"\s?(?P<half>[aApP])\.\s?[mM]\b\.?|(?:\s?(?P<half>[AP])M|\s?(?P<half>p)m|(?P<half>a)m)\b"
)
NEAR = 12  # characters between an hour and a word such as `evening`
DECADE_ENDINGS = ("s", "'s", "er", " х", " е", "代", "年代")
SHORT_YEAR = regex.compile(r"(?<='|\d{4}[/–-]|\d/|\d-\d\d?-|fy\s?)\d\d(?!\d)|\d\d[年년]")
BUDDHIST_ERA = 543


def read_as_time(number: Quantity, passage: Passage) -> None:
    """If a number is a time of day, add its hour on the other clock, and note the half of the day."""
    times = [reading for reading in number.readings if _is_hour(reading[0])]
    if not times or number.units - {"duration-hour"}:
        return
    (hour, *rest), written = times[-1], passage.folded[number.start : number.end]
    meridiem, clock_word = (
        MERIDIEM.match(passage.text, number.end),
        CLOCK_WORD.match(passage.folded, number.end),
    )
    is_clock = bool(meridiem or clock_word or ":" in written or CLOCK_WORD.search(written))
    end = clock_word.end() if clock_word else number.end
    half = f"{meridiem['half'].lower()}m" if meridiem else _half_nearby(passage, number.start, end)
    if not (is_clock or half) or not isinstance(hour, Decimal):
        return
    others = [hour - 12] if hour > 12 else [hour + 12, *([Decimal(0)] if hour == 12 else [])]
    number.readings += [(other, *rest) for other in others]
    if is_clock and hour % 12:
        number.half = "pm" if hour > 12 else half.replace("night", "")
        number.end = meridiem.end() if meridiem else end


def read_as_year(number: Quantity, passage: Passage) -> None:
    """If a number may be a year or a decade, add its other forms: '19, the 90s, 20世纪90年代, a Thai year."""
    *before, year = number.readings[0]
    if not isinstance(year, Decimal) or year >= 2700 or year % 1:
        return
    is_decade = year % 10 == 0 and passage.words.startswith(DECADE_ENDINGS, number.end)
    if passage.lexicons[0].language == "th" and year > 2300:
        number.readings.append((*before, year - BUDDHIST_ERA))
    elif year >= 1000 and is_decade:
        number.readings += [(year % 100,), (year // 100 + 1, year % 100)]
    elif year < 100 and (is_decade or len(before) == 2 or SHORT_YEAR.match(passage.folded, number.start)):
        number.readings += [(*before, century + year) for century in (1900, 2000)]


def _is_hour(value: Decimal | str) -> bool:
    return isinstance(value, Decimal) and value <= 24 and value % 1 == 0


def _half_nearby(passage: Passage, start: int, end: int) -> str:
    """Return `am` or `pm` for a word that touches the time, `night` for a vaguer one, or else a blank."""
    half = ""
    for place in range(max(0, start - NEAR), end + NEAR):
        found = passage.known_words.get(place)
        if found and (halves := {value for kind, value in found.meanings if kind == "half"}):
            touches = 0 <= place - end <= 1 or 0 <= start - found.end <= 1
            is_english = passage.is_sure and passage.lexicons[0].language == "en"
            if passage.words[place : found.end] != "am" or is_english:
                half = halves.pop() if touches and len(halves) == 1 else half or "night"
    return half
