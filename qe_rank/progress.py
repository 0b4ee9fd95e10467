"""Progress bars with time left, on stderr."""

import sys

from tqdm import tqdm


def progress(description: str, total: int, unit: str, done: int = 0) -> tqdm:
    """A bar that stays hidden for quick work, and updates rarely when stderr is a log file."""
    seconds = 0.5 if sys.stderr.isatty() else 20
    return tqdm(
        desc=description,
        total=total,
        initial=done,
        unit=f" {unit}",
        delay=seconds,
        mininterval=seconds,
        maxinterval=60,
        smoothing=0.1,
        leave=False,
        dynamic_ncols=True,
    )
