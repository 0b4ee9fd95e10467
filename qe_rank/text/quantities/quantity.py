"""A number as a text gives it."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Value = Decimal | str  # a text names a weekday or a period
Weight = Literal["firm", "soft", "witness"]


@dataclass(slots=True)
class Quantity:
    """A number, date or time in characters `start` to `end`.

    Args:
        readings: What it may mean, the likeliest first. Each is one value, or the parts of a date or a time.
        weight: What follows if the other text lacks it. A `firm` one is a fault. A `soft` one, such as a
            word, is a fault if the other text has a different one instead. A `witness` is never a fault.
        family: Only one of the same family can be there instead.
        units: The units that the word or symbol beside it may name.
        sign: `+` or `-`, or blank if a dash or a word nearby may be a minus.
        half: `am` or `pm`, for a time of day that says which.
    """

    start: int
    end: int
    readings: list[tuple[Value, ...]]
    weight: Weight
    family: str = "number"
    units: frozenset[str] = frozenset()
    sign: str = "+"
    half: str = ""

    @property
    def value(self) -> Value:
        """The first value of the likeliest reading."""
        return self.readings[0][0]

    @property
    def single_values(self) -> list[Decimal]:
        """The readings that are one number."""
        return [value for value, *rest in self.readings if isinstance(value, Decimal) and not rest]
