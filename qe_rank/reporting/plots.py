"""Figures of one run, from its curves and predictions."""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from qe_rank.reporting.examples import Prediction, fullest_system, gain, last_split

GUIDE: dict[str, Any] = {"color": "0.6", "linewidth": 0.8, "zorder": 0}
CURVES: dict[str, Any] = {"train": {"linewidth": 0.8, "alpha": 0.6}, "dev": {"marker": "o"}}
DOTS: dict[str, Any] = {"s": 9, "alpha": 0.45, "linewidths": 0}


def run_figure(curves: list[dict[str, Any]], predictions: list[Prediction]) -> Figure:
    """Draw side by side every plot that the run has the data for."""
    records = last_split(predictions)
    panels: list[tuple[Callable, list]] = [(learning_curves, curves)] if curves else []
    if records and "choices" in records[0]:
        panels += [(gain_against_oracle, records)]
        panels += [(gain_against_paraphrases, records)] if "greedy" in records[0]["choices"] else []
    elif records and "gain" in records[0]:
        panels += [(gains_by_source, records)]
    elif records:
        panels += [(predicted_against_labels, records)]
    figure = Figure(figsize=(4 * len(panels), 3.2), layout="constrained")
    for place, (draw, data) in enumerate(panels, 1):
        axes = figure.add_subplot(1, len(panels), place)
        axes.spines[["top", "right"]].set_visible(False)
        draw(axes, data)
        if axes.get_legend_handles_labels()[0]:
            axes.legend(frameon=False, fontsize="small")
    return figure


def learning_curves(axes: Axes, points: list[dict[str, Any]]) -> None:
    for number, role in enumerate(_distinct(point["role"] for point in points)):
        for split, style in CURVES.items():
            curve = [
                (p["epoch"], p[f"{split}_loss"]) for p in points if p["role"] == role and f"{split}_loss" in p
            ]
            if curve:
                axes.plot(*zip(*curve, strict=True), f"C{number}", label=f"{role}, {split}", **style)
    axes.set(title="Learning curves", xlabel="epoch", ylabel="loss")


def predicted_against_labels(axes: Axes, records: list[Prediction]) -> None:
    for pair in _distinct(record["pair"] for record in records):
        dots = [(record["label"], record["prediction"]) for record in records if record["pair"] == pair]
        axes.scatter(*np.transpose(dots), label=pair, **DOTS)
    axes.axline((0, 0), slope=1, **GUIDE)
    axes.set(
        title="Predicted against labelled", xlabel="label", ylabel="predicted", xlim=(0, 100), ylim=(0, 100)
    )


def gain_against_oracle(axes: Axes, records: list[Prediction]) -> None:
    system = fullest_system(records[0])
    gains = [(gain(record, f"{system}_oracle"), gain(record, system)) for record in records]
    axes.scatter(*np.transpose(gains), **DOTS)
    axes.axline((0, 0), slope=1, **GUIDE)
    axes.axhline(0, **GUIDE)
    axes.set(
        title="Gain against oracle",
        xlabel=f"oracle's gain in {records[0]['metric']}",
        ylabel=system.replace("_", " + "),
    )


def gain_against_paraphrases(axes: Axes, records: list[Prediction]) -> None:
    """Plot the gain with greedy decoding, when only a source's first few paraphrases are on offer."""
    counts = range(max(len(record["scores"]) for record in records))
    for label, key in {"oracle": "scores", "input ranker": "input_scores"}.items():
        if records[0][key]:
            gains = [
                fmean(r["scores"][np.argmax(r[key][: n + 1])] - r["scores"][0] for r in records)
                for n in counts
            ]
            axes.plot(counts, gains, marker="o", label=label)
    axes.axhline(0, **GUIDE)
    axes.set(
        title="Gain against paraphrases", xlabel="paraphrases", ylabel=f"mean gain in {records[0]['metric']}"
    )


def gains_by_source(axes: Axes, records: list[Prediction]) -> None:
    axes.hist([record["gain"] for record in records], 30)
    axes.set(title="Gains of the selector", xlabel=f"gain in {records[0]['metric']}", ylabel="sources")


def _distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))
