"""A sweep's report: its tables in every format, and one page that needs nothing else."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qe_rank.reporting.estimator_tables import estimator_tables
from qe_rank.reporting.examples import notable_examples
from qe_rank.reporting.pages import render
from qe_rank.reporting.paired_tests import paired_tables
from qe_rank.reporting.ranker_tables import ranker_tables
from qe_rank.reporting.selector_tables import selector_tables
from qe_rank.reporting.settings import Setting, find_settings
from qe_rank.reporting.table import Table
from qe_rank.storage.files import write_text
from qe_rank.storage.runs import Run, save_results

DETAILED_SETTINGS = 24  # more would make the page slow to write and to open


@dataclass(frozen=True)
class Detail:
    """Plots and examples from the first seed of one setting."""

    title: str
    image: str
    examples: list[Table]


def tables(runs: Sequence[Run]) -> list[Table]:
    """Return both papers' tables, for whichever of their models the runs hold."""
    estimators, rankers = _by_paper(runs)
    splits = ("dev", "test")
    return [
        *(table for split in splits for table in estimator_tables(estimators, split)),
        *(table for split in splits for table in ranker_tables(rankers, split)),
        *(table for split in splits for table in selector_tables(rankers, split)),
        *(table for split in splits for table in paired_tables(estimators, split, "estimator")),
        *(table for split in splits for table in paired_tables(rankers, split, "ranking")),
    ]


def write_report(runs: Sequence[Run], summary: list[Table], folder: Path) -> Path:
    """Write the runs' `summary` tables in every format, with plots and examples. Return the page's path."""
    save_results(runs, folder)
    settings = [setting for paper in _by_paper(runs) for setting in paper if setting.runs[0].folder]
    details = [_detail(number, setting) for number, setting in enumerate(settings[:DETAILED_SETTINGS], 1)]
    everything = summary + [
        replace(table, caption=f"{detail.title}. {table.caption}")
        for detail in details
        for table in detail.examples
    ]
    write_text(folder / "report.md", "\n".join(table.markdown() for table in everything))
    write_text(folder / "report.tex", "\n".join(table.latex() for table in everything))
    for table in everything:  # with a byte-order mark, or Excel garbles every accent
        write_text(folder / "tables" / f"{table.name}.csv", "\ufeff" + table.csv())

    page = render(
        "report.html",
        title=folder.resolve().name,
        runs=runs,
        tables=summary,
        details=details,
        omitted=len(settings) - len(details),
    )
    write_text(folder / "report.html", page)
    return folder / "report.html"


def _by_paper(runs: Sequence[Run]) -> tuple[list[Setting], list[Setting]]:
    estimators = find_settings([run for run in runs if not run.is_ranking])
    return estimators, find_settings([run for run in runs if run.is_ranking])


def _detail(number: int, setting: Setting) -> Detail:
    from qe_rank.reporting.plots import run_figure  # matplotlib is slow to import, and tables do without it

    run = setting.runs[0]
    predictions, image = run.predictions(), io.BytesIO()
    run_figure(run.curves(), predictions).savefig(image, format="png", dpi=130)
    kind = "Rankers" if run.is_ranking else "Estimator"
    examples = [replace(table, name=f"{table.name}_{number}") for table in notable_examples(predictions)]
    return Detail(f"{kind}: {setting.label}", base64.b64encode(image.getvalue()).decode(), examples)
