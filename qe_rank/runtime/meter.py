"""Time work as if nothing were cached."""

import time
from collections.abc import Hashable, Iterable
from typing import Any, ClassVar, Self

UNTIMED_SHARE = 0.05  # if more items than this do not say what they cost, the total is unknown


class Meter:
    """While one is open, caches tell it what each item that they hand out once cost."""

    open: ClassVar["Meter | None"] = None
    seconds: float | None

    def __enter__(self) -> Self:
        self._costs: dict[Hashable, float | None] = {}
        Meter.open, self._start = self, time.perf_counter()
        return self

    def __exit__(self, *_: Any) -> None:
        Meter.open, costs = None, list(self._costs.values())
        known = costs.count(None) <= UNTIMED_SHARE * len(costs)
        self.seconds = time.perf_counter() - self._start + sum(filter(None, costs)) if known else None

    def note(self, costs: Iterable[tuple[Hashable, float | None]]) -> None:
        """An item counts once, however often it is read."""
        for item, cost in costs:
            self._costs.setdefault(item, cost)
