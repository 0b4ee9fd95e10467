"""Time work as if nothing were cached."""

import time
from collections.abc import Hashable, Iterable
from contextvars import ContextVar
from typing import Any, Self

OPEN_METER: ContextVar["Meter | None"] = ContextVar("open_meter", default=None)


class Meter:
    """A stopwatch that also counts what each cached item took when it was computed."""

    seconds: float

    def __enter__(self) -> Self:
        self._costs: dict[Hashable, float] = {}
        self._token, self._start = OPEN_METER.set(self), time.perf_counter()
        return self

    def __exit__(self, *_: Any) -> None:
        OPEN_METER.reset(self._token)
        self.seconds = time.perf_counter() - self._start + sum(self._costs.values())

    def charge(self, costs: Iterable[tuple[Hashable, float]]) -> None:
        """Add each item's seconds. An item counts once, however often it is read."""
        for item, seconds in costs:
            self._costs.setdefault(item, seconds)
