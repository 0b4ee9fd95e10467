"""The ranking paper's tables."""

from collections.abc import Iterator

from qe_rank.reporting.captions import SIGNIFICANCE_NOTE, describe_runs
from qe_rank.reporting.settings import Setting
from qe_rank.reporting.table import Cell, Number, Table

# Title, system, measure and number style of each column.
COLUMNS = [
    ("greedy", "greedy", "score", ".1f"),
    ("+ input", "greedy_input", "score", ".1f"),
    ("improved", "greedy_input", "improved", ".1%"),
    ("worse", "greedy_input", "worse", ".1%"),
    ("+ output", "greedy_output", "score", ".1f"),
    ("beam", "beam", "score", ".1f"),
    ("beam + input", "beam_input", "score", ".1f"),
    ("beam + output", "beam_output", "score", ".1f"),
    ("beam + both", "beam_both", "score", ".1f"),
]
LABELLED_COLUMNS = [
    ("first", "first", "score", ".1f"),
    ("by input", "first_input", "score", ".1f"),
    ("by output", "first_output", "score", ".1f"),
]
CHOOSERS = {"ranker": "", "oracle": "_oracle", "random": "_random", "first paraphrase": "_first"}
SYSTEMS, LABELLED_SYSTEMS = (
    list(dict.fromkeys(system for _, system, _, _ in columns if "_" in system))
    for columns in (COLUMNS, LABELLED_COLUMNS)
)
BASELINES = ["greedy", "score"], ["first", "score"]


def ranker_tables(settings: list[Setting], split: str) -> Iterator[Table]:
    keys = [key.split("/") for setting in settings for key in setting.runs[0].metrics]
    baselines = {key[1]: key[2] for key in keys if key[0] == split and key[2:] in BASELINES}
    for metric, baseline in baselines.items():
        measured = [s for s in settings if f"{split}/{metric}/{baseline}/score" in s.runs[0].metrics]
        yield _scores(measured, split, metric)
        yield _significance(measured, split, metric)


def _scores(settings: list[Setting], split: str, metric: str) -> Table:
    keys = {key for setting in settings for key in setting.runs[0].metrics}
    columns = [
        column
        for column in COLUMNS + LABELLED_COLUMNS
        if f"{split}/{metric}/{column[1].partition('_')[0]}/score" in keys
    ]
    rows: list[list[Cell]] = [
        [
            *setting.values.values(),
            chooser,
            *(
                setting.number(f"{split}/{metric}/{system}{suffix}/{key}", style)
                for _, system, key, style in columns
            ),
        ]
        for setting in settings
        for chooser, suffix in CHOOSERS.items()
        if suffix != "_first" or f"{split}/{metric}/greedy_input_first/score" in keys
    ]
    notes = (
        "Labels run from 0 to 100, and first is each source's first candidate."
        if metric == "label"
        else "Improved and worse are the shares of sources that the input choice helped and hurt. "
        "Oracles choose by each run's first metric."
    )
    caption = f"Ranking, {split}: mean sentence {metric}. {notes} {describe_runs(settings)}"
    header = [*settings[0].values, "chosen by", *(title for title, *_ in columns)]
    return Table(f"ranking_{split}_{metric}", caption, header, rows)


def _significance(settings: list[Setting], split: str, metric: str) -> Table:
    rows: list[list[Cell]] = [
        [
            *setting.values.values(),
            system.replace("_", " + "),
            Number(len(setting.runs), ".0f"),
            gain,
            *(setting.summary(f"{split}/{metric}/{system}/gain_{end}", "+.2f") for end in ("low", "high")),
            setting.summary(f"{split}/{metric}/{system}/gain_p", ".2g", max),
            *(setting.number(f"{split}/{metric}/{system}/{share}", ".1%") for share in ("improved", "worse")),
        ]
        for setting in settings
        for system in SYSTEMS + LABELLED_SYSTEMS
        if (gain := setting.number(f"{split}/{metric}/{system}/gain", "+.2f"))
    ]
    caption = (
        f"Gain in {metric} over the same decoding with no ranker, {split}: a 95% interval and a one-sided "
        f"test, by paired bootstrap over sources. {SIGNIFICANCE_NOTE}"
    )
    header = [*settings[0].values, "system", "seeds", "gain", "low", "high", "p", "improved", "worse"]
    return Table(f"ranking_{split}_{metric}_significance", caption, header, rows)
