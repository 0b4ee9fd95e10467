"""Estimators and their peers on WMT's measures: one summary with intervals, and each large set by pair."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from qe_rank.reporting.captions import describe_runs
from qe_rank.reporting.settings import Setting
from qe_rank.reporting.table import Cell, Number, Table

CORRELATIONS = {"pearson": "Pearson", "spearman": "Spearman", "kendall": "Kendall"}
TITLES = CORRELATIONS | {
    "word_mcc": "word MCC",
    "auc": "AUC",
    "pairwise_accuracy": "pairs in order",
    "system_accuracy": "systems in order",
    "pick_penalty": "pick's penalty",
    "random_penalty": "random pick's penalty",
    "oracle_penalty": "best pick's penalty",
    "pick_saving": "penalty saved",
    "right_passed": "right, passed",
    "harmful_failed": "harmful, failed",
    "harmful_marked": "harmful, marked",
    "harmful_failed_marked": "harmful, failed and marked",
    "caught": "caught, mean of six kinds",
}
POOLED = ("mean", "all")
FEW_PAIRS = 3  # the summary lists the pairs of a set with no more than these


class Place(NamedTuple):
    """Where a measure was taken: a mix's part, if any, and a pair, `mean` or `all`."""

    set: str
    group: str
    measure: str


class System(NamedTuple):
    """An estimator's setting; or a `peer`, with a setting that was judged beside it."""

    title: str
    setting: Setting
    peer: str = ""

    def key(self, split: str, place: Place) -> str:
        return "/".join(filter(None, [split, *place[:2], self.peer and f"peers/{self.peer}", place.measure]))


@dataclass(frozen=True)
class Bounded(Number):
    """A number that is shown with its interval."""

    low: Number | None = None
    high: Number | None = None

    def __str__(self) -> str:
        return super().__str__() + (f" ({self.low}, {self.high})" if self.low and self.high else "")


def benchmark_tables(settings: list[Setting], split: str) -> Iterator[Table]:
    """Nothing for plain scores with no peer, which the paper's tables cover."""
    places, systems = _find(settings, split)
    if len(systems) == len(settings) and all(not p.set and p.measure in CORRELATIONS for p in places):
        return
    shown, large_sets = [], []
    for name in dict.fromkeys(place.set for place in places):
        in_set = [place for place in places if place.set == name]
        by_pair = [place for place in in_set if place.group not in POOLED]
        if len(pairs := {place.group for place in by_pair}) > FEW_PAIRS:
            shown += [place for place in in_set if place.group in POOLED]
            large_sets.append(by_pair)
        else:  # one pair's mean is its own value
            repeated = {place.measure for place in by_pair} if len(pairs) == 1 else set()
            shown += [place for place in in_set if place in by_pair or place.measure not in repeated]
    yield _summary(settings, split, shown, systems)
    yield from (_by_pair(split, by_pair, systems) for by_pair in large_sets)


def _find(settings: list[Setting], split: str) -> tuple[list[Place], list[System]]:
    """The measures that the runs hold, and the systems. A peer is shown once for each data that it ran on."""
    places: dict[Place, None] = {}
    systems = [System(setting.label if setting.values else "estimator", setting) for setting in settings]
    peers: dict[str, System] = {}
    for setting in settings:
        run = setting.runs[0]
        for first, *middle, measure in (key.split("/") for key in run.metrics if key.endswith("_low")):
            measure = measure.removesuffix("_low")
            if first == split and middle[-2:-1] == ["peers"]:
                inputs = run.record["inputs"]
                same = f"{middle[-1]} {inputs['data'].get(split)} {inputs.get('peers', {}).get(middle[-1])}"
                is_new_name = all(system.peer != middle[-1] for system in peers.values())
                title = middle[-1] if is_new_name else f"{middle[-1]}, {setting.label}"
                peers.setdefault(same, System(title, setting, middle[-1]))
            elif first == split and (measure in TITLES or measure.startswith("caught_")):
                places[Place("/".join(middle[:-1]), middle[-1], measure)] = None
    return list(places), systems + list(peers.values())


def _title(measure: str) -> str:
    return TITLES.get(measure) or measure.replace("caught_", "caught, ", 1)


def _summary(settings: list[Setting], split: str, places: list[Place], systems: list[System]) -> Table:
    def cell(system: System, place: Place) -> Cell:
        key = system.key(split, place)
        if not (number := system.setting.number(key)):
            return None
        low, high = (system.setting.summary(f"{key}_{end}", number.style) for end in ("low", "high"))
        return Bounded(number.value, number.style, number.spread, low, high)

    has_sets = any(place.set for place in places)
    rows: list[list[Cell]] = [
        [*[place.set] * has_sets, place.group, _title(place.measure), *(cell(s, place) for s in systems)]
        for place in places
    ]
    caption = (
        f"WMT's measures, {split}, with 95% bootstrap intervals over sources. A translation passes with "
        "70 or more. An edit is caught under the threshold that rejects 10% of the unedited. Human "
        f"references count only for the pass line. {describe_runs(settings)}"
    )
    header = [*["set"] * has_sets, "pair", "measure", *(system.title for system in systems)]
    return Table(f"estimator_{split}_benchmarks", caption, header, rows)


def _by_pair(split: str, places: list[Place], systems: list[System]) -> Table:
    name, measures = places[0].set, list(dict.fromkeys(place.measure for place in places))
    rows: list[list[Cell]] = []
    for pair in sorted({place.group for place in places}):
        for system in systems:
            numbers = [system.setting.number(system.key(split, Place(name, pair, key))) for key in measures]
            if any(numbers):
                rows.append([pair, system.title, *numbers])
    caption = f"Each pair of {name or 'the data'}, {split}."
    header = ["pair", "system", *map(_title, measures)]
    return Table(f"estimator_{split}_{name or 'data'}_pairs", caption, header, rows)
