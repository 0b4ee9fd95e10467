"""The scale of a user's labels, where it is not given."""

import logging
from collections.abc import Mapping, Sequence
from itertools import permutations
from pathlib import Path
from statistics import median

from qe_rank.errors import UserError

log = logging.getLogger(__name__)

Scale = tuple[float, float]  # the worst label and the best

USUAL_SCALES = ((0, 1), (1, 5), (0, 10), (0, 100))
TELLING_COUNT = 4  # fewer labels say too little of their scale


def guess_scale(labels: Mapping[Path, Sequence[float]]) -> Scale:
    """The first usual scale that holds every file's labels, or else their range."""
    for small, large in permutations(labels, 2):
        if _on_another_scale(labels[small], labels[large]):
            first, second = (f"{min(labels[p]):g} to {max(labels[p]):g} in {p}" for p in (small, large))
            raise UserError(
                f"The labels' scales differ: they run from {first}, and from {second}. Put them on one "
                "scale, or make each file a part of a mix with its own scale. If they do share one, set "
                "data.scale."
            )
    everything = [label for file_labels in labels.values() for label in file_labels]
    low, high = min(everything), max(everything)
    fitting = (scale for scale in USUAL_SCALES if scale[0] <= low and high <= scale[1])
    scale = next(fitting, (low, max(high, low + 1e-9)))
    log.info("Labels are taken to run from %g (worst) to %g (best). If not, set data.scale.", *scale)
    return scale


def _on_another_scale(small: Sequence[float], large: Sequence[float]) -> bool:
    """Whether most of `large` is beyond all of `small`, and is either twice its size or of the other sign."""
    if len(small) < TELLING_COUNT or not large:
        return False
    size, sizes = max(map(abs, small)), list(map(abs, large))
    return (median(sizes) > size and max(sizes) >= 2 * size) or max(small) <= 0 < min(
        median(large), -min(small)
    )
