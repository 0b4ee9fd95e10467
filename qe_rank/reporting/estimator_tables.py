"""The estimator paper's tables."""

from collections.abc import Iterator

from qe_rank.reporting.benchmark_tables import benchmark_tables
from qe_rank.reporting.captions import SIGNIFICANCE_NOTE, describe_runs
from qe_rank.reporting.settings import Setting
from qe_rank.reporting.table import Cell, Number, Table
from qe_rank.reporting.threshold_tables import threshold_tables

MEASURES = {
    "pearson": ("Pearson", ".3f"),
    "pearson_raw": ("Pearson raw", ".3f"),
    "spearman": ("Spearman", ".3f"),
    "mae": ("MAE", ".1f"),
    "mse": ("MSE", ".1f"),
    "rmse": ("RMSE", ".1f"),
}
# What comes before a measure in each system's keys.
SYSTEMS = {"estimator": "", "log-probability": "log_probability/", "constant": "constant/"}


def estimator_tables(settings: list[Setting], split: str) -> Iterator[Table]:
    keys = [key.split("/") for setting in settings for key in setting.runs[0].metrics]
    pairs = list(dict.fromkeys(key[1] for key in keys if key[0] == split and key[2:] == ["cut_rows"]))
    if pairs:
        yield _measures(settings, split, [*pairs, "mean"] if len(pairs) > 1 else pairs)
        if len(pairs) > 1 and len(settings) > 1:
            yield _by_pair(settings, split, pairs)
        yield _significance(settings, split, pairs)
    yield from benchmark_tables(settings, split)
    yield from threshold_tables(settings, split)
    if kinds := list(dict.fromkeys(key[2] for key in keys if key[:2] == [split, "failures"])):
        yield _failures(settings, split, kinds)


def _system_rows(settings: list[Setting], split: str, pair: str, system: str) -> list[list[Cell]]:
    def numbers(setting: Setting) -> tuple[Number | None, ...]:
        prefix = f"{split}/{pair}/{SYSTEMS[system]}"
        return tuple(setting.number(prefix + key, style) for key, (_, style) in MEASURES.items())

    measured = [setting for setting in settings if any(numbers(setting))]
    if system != "estimator" and len(set(map(numbers, measured))) == 1:  # one baseline serves them all
        return [[pair, system, *[""] * len(settings[0].values), *numbers(measured[0])]]
    return [[pair, system, *setting.values.values(), *numbers(setting)] for setting in measured]


def _measures(settings: list[Setting], split: str, pairs: list[str]) -> Table:
    rows = [
        row for pair in pairs for system in SYSTEMS for row in _system_rows(settings, split, pair, system)
    ]
    caption = (
        f"Quality estimation, {split}. Pearson and Spearman are against z-scores where the data has "
        f"them; the rest are against scores from 0 to 100. The constant is the training mean. "
        f"{describe_runs(settings)}"
    )
    header = ["pair", "system", *settings[0].values, *(title for title, _ in MEASURES.values())]
    return Table(f"estimator_{split}", caption, header, rows)


def _by_pair(settings: list[Setting], split: str, pairs: list[str]) -> Table:
    rows: list[list[Cell]] = [
        [*setting.values.values(), *(setting.number(f"{split}/{pair}/pearson_raw") for pair in pairs)]
        for setting in settings
    ]
    caption = f"Pearson against raw scores, {split}: the paper's measure."
    return Table(f"estimator_{split}_by_pair", caption, [*settings[0].values, *pairs], rows)


def _significance(settings: list[Setting], split: str, pairs: list[str]) -> Table:
    rows: list[list[Cell]] = [
        [
            pair,
            *setting.values.values(),
            Number(len(setting.runs), ".0f"),
            setting.number(f"{split}/{pair}/pearson"),
            *(setting.summary(f"{split}/{pair}/pearson_{end}", ".3f") for end in ("low", "high")),
            setting.summary(f"{split}/{pair}/pearson_p", ".2g", max),
        ]
        for pair in pairs
        for setting in settings
        if f"{split}/{pair}/rows" in setting.runs[0].metrics
    ]
    caption = (
        f"Certainty of Pearson, {split}: a 95% bootstrap interval, and Williams' one-sided test against the "
        f"log-probability baseline. {SIGNIFICANCE_NOTE}"
    )
    header = ["pair", *settings[0].values, "seeds", "Pearson", "low", "high", "p"]
    return Table(f"estimator_{split}_significance", caption, header, rows)


def _failures(settings: list[Setting], split: str, kinds: list[str]) -> Table:
    rows: list[list[Cell]] = [
        [*setting.values.values(), *(setting.number(f"{split}/failures/{kind}", ".1%") for kind in kinds)]
        for setting in settings
    ]
    caption = f"Made-up failures that score below the translation that they replace, {split}."
    return Table(f"estimator_{split}_failures", caption, [*settings[0].values, *kinds], rows)
