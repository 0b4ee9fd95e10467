"""Test a sweep's settings against each other, on the rows that they share."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from qe_rank.reporting.examples import Prediction, fullest_system
from qe_rank.reporting.settings import Setting
from qe_rank.reporting.table import Cell, Number, Table
from qe_rank.stats.correlation import pearson_difference
from qe_rank.stats.tally import Estimate, mean_gain
from qe_rank.storage.fingerprints import fingerprint


class Predicted(NamedTuple):
    """A setting's predictions on one split, for each of its seeds."""

    setting: Setting
    seeds: list[list[Prediction]]


def paired_tables(settings: list[Setting], split: str, name: str) -> Iterator[Table]:
    """Yield a table that sets each setting against the first that was measured alike on the same rows."""
    baselines: dict[str, Predicted] = {}
    rows: list[list[Cell]] = []
    for setting in settings if len(settings) > 1 else []:
        seeds = [[record for record in run.predictions() if record["split"] == split] for run in setting.runs]
        if not all(seeds):
            continue
        predicted = Predicted(setting, seeds)
        baseline = baselines.setdefault(_what_was_measured(seeds[0]), predicted)
        if baseline is not predicted:
            rows += [
                [setting.label, baseline.setting.label, measure, *_cells(difference)]
                for measure, difference in _differences(predicted, baseline).items()
            ]
    if rows:
        caption = (
            f"Settings against each other, {split}: the difference of their means over seeds, with a 95% "
            "interval and a two-sided test, by paired bootstrap over sources."
        )
        header = ["setting", "against", "measure", "difference", "low", "high", "p"]
        yield Table(f"{name}_{split}_paired", caption, header, rows)


def _what_was_measured(records: list[Prediction]) -> str:
    """A selector's gains can be compared only over the same baseline, so that counts too."""
    facts = ("pair", "source", "reference", "z", "metric", "baseline")
    return fingerprint(
        ["choices" in records[0], [[record.get(fact) for fact in facts] for record in records]]
    )


def _differences(predicted: Predicted, baseline: Predicted) -> dict[str, Estimate]:
    first = predicted.seeds[0][0]
    if "prediction" in first:
        return _pearson_differences(predicted, baseline)
    ours, theirs = (
        np.mean([list(map(_score, seed)) for seed in side.seeds], 0) for side in (predicted, baseline)
    )
    measure = first["metric"]
    if "choices" in first:
        systems = dict.fromkeys(fullest_system(side.seeds[0][0]) for side in (predicted, baseline))
        measure += ", " + " against ".join(system.replace("_", " + ") for system in systems)
    return {measure: mean_gain(ours - theirs)}


def _score(record: Prediction) -> float:
    return (
        record["choices"][fullest_system(record)][record["metric"]] if "choices" in record else record["gain"]
    )


def _pearson_differences(predicted: Predicted, baseline: Predicted) -> dict[str, Estimate]:
    records = predicted.seeds[0]
    places: dict[str, list[int]] = {}
    for place, record in enumerate(records):
        places.setdefault(" ".join(filter(None, [record.get("set"), record["pair"]])), []).append(place)
    differences = {}
    for pair, chosen in places.items():
        ours, theirs = (
            np.array([[seed[place]["prediction"] for place in chosen] for seed in side.seeds], float)
            for side in (predicted, baseline)
        )
        labels = np.array([records[place]["z"] for place in chosen], float)
        if difference := pearson_difference(
            ours, theirs, labels, [records[place]["source"] for place in chosen]
        ):
            differences[f"Pearson, {pair}"] = difference
    return differences


def _cells(difference: Estimate) -> list[Cell]:
    bounds = [Number(value, "+.3f") for value in (difference.value, difference.low, difference.high)]
    return [*bounds, Number(difference.p or 0, ".2g")]
