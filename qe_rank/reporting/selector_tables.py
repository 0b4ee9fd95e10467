"""Selectors' gains and costs."""

from collections.abc import Iterator, Mapping

from qe_rank.reporting.captions import describe_runs
from qe_rank.reporting.settings import Setting
from qe_rank.reporting.table import Cell, Table

COSTS = {"changed": ".0%", "calls": ".1f", "seconds": ".2f"}


def selector_tables(settings: list[Setting], split: str) -> Iterator[Table]:
    named = {
        setting.label if setting.values else setting.runs[0].config["selector"]: setting
        for setting in settings
        if f"{split}/selected/calls" in setting.runs[0].metrics
    }
    if named:
        yield selector_table(named, split)


def selector_table(settings: Mapping[str, Setting], split: str) -> Table:
    """Each selector's row comes under those of its controls, unless the one above shares them."""
    keys = [key.split("/") for setting in settings.values() for key in setting.runs[0].metrics]
    scores = [key[2] for key in keys if key[:2] == [split, "selected"] and key[-1] == "score"]
    metrics = [name for name in dict.fromkeys(scores) if name not in ("estimator", "length")]
    measures = [*metrics, "estimator", "length"]

    def row(name: str, setting: Setting, system: str) -> list[Cell]:
        prefix = f"{split}/{system}"
        return [
            name,
            *(setting.number(f"{prefix}/{measure}/score", ".1f") for measure in measures),
            *(None if system == "baseline" else _gain(setting, f"{prefix}/{metric}") for metric in metrics),
            setting.number(f"{split}/oracle/{metrics[0]}/score", ".1f") if system == "selected" else None,
            *(setting.number(f"{prefix}/{cost}", style) for cost, style in COSTS.items()),
        ]

    rows: list[list[Cell]] = []
    shown = None
    for name, setting in settings.items():
        controls = [row("first beam", setting, "baseline"), row("longest beam", setting, "longest")]
        if setting.runs[0].config.get("translator.search.beams") == 1:
            controls = [row("greedy", setting, "baseline")]
        if shown != (shown := [control[:2] for control in controls]):
            rows += controls
        rows.append(row(name, setting, "selected"))
    caption = (
        f"Selection, {split}: corpus scores, the estimator's mean score, and characters per output. "
        f"Gains are over the first beam or greedy, with 95% intervals. The oracle picks among the selector's "
        f"candidates by sentence {metrics[0]}. Calls to the translator and seconds are per source. "
        f"{describe_runs(list(settings.values()))}"
    )
    header = ["selector", *measures, *(f"{metric} gain" for metric in metrics), "oracle", *COSTS]
    return Table(f"selection_{split}", caption, header, rows)


def _gain(setting: Setting, prefix: str) -> str:
    gain, low, high = (setting.summary(f"{prefix}/gain{end}", "+.2f") for end in ("", "_low", "_high"))
    return f"{gain} ({low}, {high})"
