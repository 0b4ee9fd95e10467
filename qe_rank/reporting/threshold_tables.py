"""The table from which a user chooses a threshold for `--min-score` or `--fail-under`."""

from collections.abc import Iterator

from qe_rank.reporting.settings import Setting
from qe_rank.reporting.table import Cell, Number, Table
from qe_rank.stats.thresholds import THRESHOLDS

COLUMNS = {
    "passed": ("rows that pass", ",.0f"),
    "passed_share": ("of all", ".1%"),
    "bad": ("bad among them", ",.0f"),
    "bad_share": ("of those", ".1%"),
    "bad_share_bound": ("at most", ".1%"),
    "good_held_share": ("good rows held back", ".1%"),
}


def threshold_tables(settings: list[Setting], split: str) -> Iterator[Table]:
    """Yield the table, if any of the runs evaluated a user's labelled file."""
    measured = [setting for setting in settings if setting.number(f"{split}/thresholds/0/passed")]
    if not measured:
        return
    rows: list[list[Cell]] = [
        [
            *setting.values.values(),
            Number(threshold, "d"),
            *(
                setting.number(f"{split}/thresholds/{threshold}/{key}", style)
                for key, (_, style) in COLUMNS.items()
            ),
        ]
        for setting in measured
        for threshold in THRESHOLDS
    ]
    limits = " or ".join(
        dict.fromkeys(f"{setting.runs[0].config['estimator.bad_under']:g}" for setting in measured)
    )
    caption = (
        f"What each threshold lets through, {split}. Scores are those of the score command, with its checks. "
        f"A row is bad if its label, put on a scale of 0 to 100, is under {limits} (estimator.bad_under). "
        'The column "at most" is a one-sided 95% bound on the share of bad rows among those that pass.'
    )
    header = [*measured[0].values, "threshold", *(title for title, _ in COLUMNS.values())]
    yield Table(f"estimator_{split}_thresholds", caption, header, rows)
