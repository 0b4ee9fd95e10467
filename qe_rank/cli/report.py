"""`qe-rank report`: the papers' tables on stdout, and the full report on disk."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from qe_rank.cli.console import show_messages
from qe_rank.reporting.report import tables, write_report
from qe_rank.storage.runs import Run, read_runs

log = logging.getLogger(__name__)


def report(arguments: Namespace) -> int:
    show_messages()
    show_results(read_runs(arguments.folder), arguments.output or arguments.folder)
    return 0


def show_results(runs: Sequence[Run], folder: Path | None) -> None:
    summary = tables(runs)
    print(*(table.markdown() for table in summary), sep="\n", flush=True)
    if folder:
        log.info("Report: %s", write_report(runs, summary, folder))
