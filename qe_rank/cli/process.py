"""Settings of the whole process, which a command may change and a library may not."""

import ctypes
import gc
import platform
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from qe_rank.runtime.imports import collector_paused


@contextmanager
def starting_up() -> Iterator[None]:
    """Import and load with the garbage collector paused. It never walks those objects later, even at exit."""
    with collector_paused():
        yield
        gc.freeze()


def keep_freed_memory() -> None:
    """Otherwise glibc hands each large tensor back to the kernel, and faults it in again next batch."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 1 << 30)
        ctypes.CDLL(None).mallopt(mmap_threshold, 1 << 27)


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Make SIGTERM unwind the stack as Ctrl-C does, so that no draft file or child process is left behind."""

    def stop(number: int, _: Any) -> None:
        raise SystemExit(128 + number)

    if threading.current_thread() is not threading.main_thread():  # which alone may handle signals
        yield
        return
    previous = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
