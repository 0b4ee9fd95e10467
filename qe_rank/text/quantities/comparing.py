"""Which quantities of one text another lacks."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import islice, product

import regex

from qe_rank.text.quantities import idioms
from qe_rank.text.quantities.passage import Passage
from qe_rank.text.quantities.quantity import Quantity, Value
from qe_rank.text.quantities.reading import read_quantities
from qe_rank.text.quantities.units import PERIODS, is_converted

MOST_SEARCHES = 40  # for the words or conversions of one text's numbers, which keeps time linear
LONG_NUMBER = regex.compile(r"\d++(?:[ ()/-]{1,2}\d++)*+")  # such as a phone's, which is grouped at will
LONG_DIGITS = 7
HALF = Decimal(idioms.HALF)


class Inventory:
    """A passage's quantities, ready to be looked up by value."""

    def __init__(self, passage: Passage) -> None:
        self.passage, self.quantities = passage, read_quantities(passage)
        self.by_value: dict[Value, dict[tuple, Quantity]] = {}
        self.counts: Counter[Value] = Counter()
        for quantity in self.quantities:
            for value in {value for reading in quantity.readings for value in reading}:
                self.counts[value] += quantity.weight != "witness" or value != 1  # which may be an article
                self.by_value.setdefault(value, {})[quantity.units, quantity.sign, quantity.half] = quantity

    def missing_from(self, other: "Inventory") -> list[Quantity]:
        """Return the quantities that another text has in no form."""
        unmatched = (each for each in self.quantities if each.weight != "witness" and not other.has(each))
        return [each for each in islice(unmatched, MOST_SEARCHES) if not self._is_reworded(each, other)]

    def perhaps_missing_from(self, other: "Inventory") -> list[Quantity]:
        """Return the numerals that another text has less often, or only in words that may mean otherwise."""
        numerals = [quantity for quantity in self.quantities if quantity.weight == "firm"]
        seen: Counter[Value] = Counter()
        fewer = []
        for numeral in numerals:
            seen[numeral.value] += 1
            if other.counts[numeral.value] < seen[numeral.value]:
                fewer.append(numeral)
        return fewer[:MOST_SEARCHES]

    def moved_in(self, other: "Inventory") -> list[Quantity]:
        """Return the measures whose unit the other text gives to another number, or changes."""
        return [
            measure
            for measure in self.measures
            if measure.weight == "firm"
            and not other.has(measure, with_unit=True)
            and any(
                (theirs.units & measure.units or theirs.value == measure.value)
                and theirs.value in self.by_value
                and not self.has(theirs, with_unit=True)
                for theirs in other.measures
            )
        ]

    def has(self, quantity: Quantity, *, with_unit: bool = False) -> bool:
        """Return whether it has every value of some reading, with no other unit, sign or half of the day."""
        return any(
            all(
                any(
                    self._agrees(quantity, match, with_unit)
                    for match in self.by_value.get(value, {}).values()
                )
                for value in reading
            )
            for reading in quantity.readings
        )

    @cached_property
    def measures(self) -> list[Quantity]:
        """The first of the quantities that have a unit. A date such as 2019年 is none."""
        return [each for each in self.quantities if each.units and not _is_year(each)][:MOST_SEARCHES]

    @cached_property
    def long_numbers(self) -> dict[str, tuple[int, int]]:
        """Where the long runs of digits are, by their digits alone."""
        runs = {regex.sub(r"\D", "", run[0]): run for run in LONG_NUMBER.finditer(self.passage.folded)}
        return {digits: run.span() for digits, run in runs.items() if len(digits) >= LONG_DIGITS}

    def _agrees(self, quantity: Quantity, match: Quantity, with_unit: bool) -> bool:
        if (with_unit or (quantity.units and match.units)) and not quantity.units & match.units:
            return False
        return {quantity.half, match.half} != {"am", "pm"} and {quantity.sign, match.sign} != {"+", "-"}

    def _is_reworded(self, quantity: Quantity, other: "Inventory") -> bool:
        if quantity.family != "number":
            return False
        if any(_conversions(quantity, other)) or (_is_half(quantity) and other.passage.spells(HALF)):
            return True
        if quantity.value in other.by_value:  # with another unit, sign or half of the day
            is_below_zero = self._says_zero or other._says_zero
            return is_below_zero and other.has(
                Quantity(0, 0, quantity.readings, "soft", units=quantity.units, sign="")
            )
        regrouped = (span for digits, span in self.long_numbers.items() if digits in other.long_numbers)
        if not quantity.units and any(
            start <= quantity.start + 1 and quantity.end <= end for start, end in regrouped
        ):
            return True
        return any(
            all(
                value in other.by_value or (isinstance(value, Decimal) and other.passage.spells(abs(value)))
                for value in reading
            )
            for reading in quantity.readings
        )

    @cached_property
    def _says_zero(self) -> bool:
        """Whether it has the word for zero, as in `12 below zero`."""
        return any(("number", 0) in found.meanings for found in self.passage.known_words.values())


def _conversions(quantity: Quantity, other: Inventory) -> Iterator[bool]:
    """A period with no number is one of them: `a day` is 24 hours."""
    measures = [(_signed(each), unit) for each in other.measures for unit in each.units]
    measures += [(1.0, unit) for unit in PERIODS if f"period {unit}" in other.by_value]
    for unit, (value, other_unit) in product(quantity.units, measures):
        yield is_converted(_signed(quantity), unit, value, other_unit)


def _is_year(quantity: Quantity) -> bool:
    return "duration-year" in quantity.units and any(1000 < value < 2700 for value in quantity.single_values)


def _is_half(quantity: Quantity) -> bool:
    """Return whether it can be said with `half`: 1.5, 2.5 million, 50%, 30 minutes, 6 months or 6:30."""
    halves = {(50, "concentr-percent"), (30, "duration-minute"), (6, "duration-month")}
    return (
        any((quantity.value, unit) in halves for unit in quantity.units)
        or any(reading[1:] == (30,) for reading in quantity.readings)
        or any(
            regex.search(r"\.50*$|50{5}(?:000)*(?:\.0)?$", f"{value:f}") for value in quantity.single_values
        )
    )


def _signed(quantity: Quantity) -> float:
    return -float(quantity.value) if quantity.sign == "-" else float(quantity.value)
