"""Start and end a process quickly."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

atexit.register(gc.freeze)  # or Python would search all that it holds for cycles, just before it ends


@contextmanager
def starting_up() -> Iterator[None]:
    """Importing torch and transformers makes a million objects and no garbage, so the collector rests."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.freeze()  # with the next line, this makes them all old, so that no young collection walks them
            gc.unfreeze()
            gc.enable()
