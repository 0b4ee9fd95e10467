"""Selectors' gains and costs."""

from collections.abc import Iterator

from qe_rank.reporting.captions import describe_runs
from qe_rank.reporting.settings import Setting
from qe_rank.reporting.table import Cell, Table

CONTROLS = {"baseline": "first beam", "longest": "longest beam"}
COSTS = {"changed": ".0%", "calls": ".1f", "seconds": ".2f"}


def selector_tables(settings: list[Setting], split: str) -> Iterator[Table]:
    settings = [setting for setting in settings if f"{split}/selected/calls" in setting.runs[0].metrics]
    if not settings:
        return
    keys = [key.split("/") for setting in settings for key in setting.runs[0].metrics]
    measures = list(
        dict.fromkeys(key[2] for key in keys if key[:2] == [split, "selected"] and key[-1] == "score")
    )
    metrics = measures[:-2]  # the estimator's score and the length follow them

    def row(setting: Setting, system: str, name: str) -> list[Cell]:
        prefix = f"{split}/{system}"
        return [
            name,
            *(setting.number(f"{prefix}/{measure}/score", ".1f") for measure in measures),
            *(_gain(setting, f"{prefix}/{metric}") if system != "baseline" else "" for metric in metrics),
            setting.number(f"{split}/oracle/{metrics[0]}/score", ".1f") if system == "selected" else None,
            *(setting.number(f"{prefix}/{cost}", style) for cost, style in COSTS.items()),
        ]

    rows: list[list[Cell]] = []
    baseline = None
    for setting in settings:
        controls = [row(setting, system, name) for system, name in CONTROLS.items()]
        if baseline != (baseline := (controls[0][1], controls[1][1])):  # those that follow share them
            rows += (
                controls
                if setting.runs[0].config.get("translator.search.beams") != 1
                else [["greedy", *controls[0][1:]]]
            )
        rows.append(
            row(
                setting,
                "selected",
                setting.label if len(settings) > 1 else setting.runs[0].config["selector"],
            )
        )
    caption = (
        f"Selection, {split}: corpus scores, the estimator's mean score, and characters per output. "
        f"Gains are over the first beam or greedy, with 95% intervals. The oracle picks among the selector's "
        f"candidates by sentence {metrics[0]}. Calls to the translator and seconds are per source. "
        f"{describe_runs(settings)}"
    )
    header = ["selector", *measures, *(f"{metric} gain" for metric in metrics), "oracle", *COSTS]
    yield Table(f"selection_{split}", caption, header, rows)


def _gain(setting: Setting, prefix: str) -> str:
    gain, low, high = (setting.summary(f"{prefix}/gain{end}", "+.2f") for end in ("", "_low", "_high"))
    return f"{gain} ({low}, {high})"
