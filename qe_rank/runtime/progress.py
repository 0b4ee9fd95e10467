"""Progress with time left: a bar on a terminal, and otherwise a line in the log now and then."""

import io
import logging
import sys
from typing import Any

from tqdm import tqdm

log = logging.getLogger(__name__)


class LogLines(io.TextIOBase):
    def write(self, text: str) -> int:
        if text.strip():
            log.info("%s", text.strip())
        return len(text)


def progress(description: str, total: int, unit: str, done: int = 0) -> tqdm:
    """It stays hidden for quick work."""
    if sys.stderr.isatty():
        options: dict[str, Any] = {"delay": 0.5, "dynamic_ncols": True}
    else:
        options = {
            "delay": 20,
            "mininterval": 20,
            "maxinterval": 60,
            "file": LogLines(),
            "ncols": 0,
            "position": 0,
        }
    return tqdm(desc=description, total=total, initial=done, unit=f" {unit}", leave=False, **options)
