"""Time several sides in turn, and set two of them beside each other."""

from functools import partial
from statistics import median

import numpy as np

from benchmarks.child import measure


def side(name, /, **arguments):
    """Return a function that runs `module.function` once, in a new process."""
    return partial(measure, name, **arguments)


def race(runs, **sides):
    """Run each side in turn, `runs` times over. Return its last output, with the median of each figure."""
    rounds = [{name: run() for name, run in sides.items()} for _ in range(runs)]
    figures = "seconds", "process_seconds", "peak_mb"
    return {
        name: rounds[-1][name] | {key: median(results[name][key] for results in rounds) for key in figures}
        for name in sides
    }


def compare(ours, baseline, work, clock="seconds", **agreement):
    return {
        "ratio": round(baseline[clock] / ours[clock], 2),
        "work": work,
        "seconds": round(ours[clock], 1),
        "baseline_seconds": round(baseline[clock], 1),
        "peak_mb": ours["peak_mb"],
        "baseline_peak_mb": baseline["peak_mb"],
        **agreement,
    }


def close(ours, baseline, work, tolerance):
    """Compare two sides whose numbers must be equal to within `tolerance`."""
    difference = float(abs(np.array(ours["output"]) - np.array(baseline["output"])).max())
    if not difference <= tolerance:
        raise AssertionError(f"{work}: the outputs differ by {difference}")
    return compare(ours, baseline, work, largest_difference=float(f"{difference:.1e}"))


def correlated(ours, baseline, work, least):
    """Compare two sides whose numbers must have a Pearson correlation of `least` or more."""
    pearson = float(np.corrcoef(ours["output"], baseline["output"])[0, 1])
    if not pearson >= least:
        raise AssertionError(f"{work}: the outputs have a correlation of only {pearson:.4f}")
    return compare(ours, baseline, work, pearson=round(pearson, 4))


def same(ours, baseline, work, least=0.95):
    """Compare two sides' texts. Rounding can tip a near-tie, so `least` is the share that must be equal."""
    share = float(np.mean([a == b for a, b in zip(ours["output"], baseline["output"], strict=True)]))
    if share < least:
        raise AssertionError(f"{work}: only {share:.0%} of the outputs agree")
    return compare(ours, baseline, work, share_equal=round(share, 3))


def chained(*parts):
    """Return the figures of some sides that run one after another, with the last one's output."""
    return {
        "seconds": sum(part["seconds"] for part in parts),
        "peak_mb": max(part["peak_mb"] for part in parts),
        "output": parts[-1]["output"],
    }
