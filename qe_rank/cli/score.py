"""`qe-rank score`: a score for each segment, and the systems' totals."""

import logging
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from qe_rank.cli.destination import Result
from qe_rank.cli.file_job import FileJob
from qe_rank.errors import UserError
from qe_rank.formats.columns import Record, numbers
from qe_rank.formats.output import replacing
from qe_rank.formats.text import segment

if TYPE_CHECKING:
    from qe_rank.inference.assessment import Assessment
    from qe_rank.inference.comparison import Comparison
    from qe_rank.reporting.review import Worst

log = logging.getLogger(__name__)

PAGE_SEGMENTS = 1000


def score(arguments: Namespace) -> int:
    several = len(arguments.translation or ()) > 1
    if several and (arguments.min_score is not None or arguments.log_probabilities):
        raise UserError("--min-score and --log-probabilities take one system at a time.")
    job = FileJob(arguments)
    records = job.spool(job.records(("source", "translation"), ("reference", "log_probabilities")))
    references = [text for record in islice(records, 1000) for text in record.values("reference", segment)]
    tools = job.tools()
    comparison = tools.comparison(references or None, arguments.to)

    from qe_rank.reporting.review import Worst, summary_table

    worst = Worst(max(arguments.worst, PAGE_SEGMENTS if arguments.html else 0))
    job.write(_results(job, comparison, worst, tools.signature))
    summary = summary_table(summaries := comparison.summaries(), len(records))
    log.info("%s", summary.markdown(escape=False).strip())
    if unread := sum(own.flags.get("unreadable", 0) for own in summaries.values()):
        log.warning(f"The model cannot read the script of {unread} of the pairs, so they have no score.")
    if arguments.worst:
        log.info("\n%s", worst.listing(arguments.worst))
    if arguments.html:
        from qe_rank.reporting.pages import render

        page = render(
            "review.html", title="Review", tables=[summary, worst.table()], signature=tools.signature
        )
        with replacing(arguments.html) as draft:
            draft.write_text(page, encoding="utf-8")
    return 0


def _results(job: FileJob, comparison: "Comparison", worst: "Worst", signature: str) -> Iterator[Result]:
    least, kept = job.arguments.min_score, 0
    for block in job.blocks():
        systems = _rows([record for _, record in block], comparison.model.reads_log_probabilities)
        references = [text for _, record in block for text in record.values("reference", segment)]
        for (number, record), assessments in zip(block, comparison.add(systems, references), strict=True):
            for name, own in zip(systems, assessments, strict=True):
                worst.add(number, name, own)
            first = assessments[0].score
            if least is None or (first is not None and round(first, 2) >= least):
                kept += 1
                by_system = dict(zip(systems, assessments, strict=True))
                yield _result(number, record, by_system, signature, bool(job.arguments.reference))
    if least is not None:
        log.info(f"Kept {kept:,} of {len(job.spooled):,} segments.")


def _rows(records: list[Record], with_log_probabilities: bool) -> dict[str, list[tuple]]:
    """What the model reads, for each system."""
    systems: dict[str, list[tuple]] = {name: [] for name in records[0].columns["translation"]}
    for record in records:
        source = record.values("source", segment)
        tokens = record.values("log_probabilities", numbers) if with_log_probabilities else []
        for rows, text in zip(systems.values(), record.values("translation", segment), strict=True):
            rows.append((*source, text, *tokens))
    return systems


def _result(
    number: int, record: Record, systems: dict[str, "Assessment"], signature: str, print_metrics: bool
) -> Result:
    """A table that happens to have references does not change what a line holds."""
    shown: list[str] = []
    columns: dict[str, Any] = {}
    details: dict[str, Any] = {
        role: text for role in ("source", "reference") for text in record.values(role, segment)
    }
    for name, own in systems.items():
        values = {
            key: None if v is None else round(v, 2) for key, v in {"score": own.score, **own.metrics}.items()
        }
        shown += [
            "nan" if value is None else f"{value:.2f}"
            for key, value in values.items()
            if print_metrics or key == "score"
        ]
        found = {"translation": own.translation, **values, "flags": own.flags}
        prefix = f"{name}_qe_" if len(systems) > 1 else "qe_"
        columns |= {prefix + key: value for key, value in (values | {"flags": " ".join(own.flags)}).items()}
        if len(systems) > 1:
            details.setdefault("systems", {})[name] = found
        else:
            details |= found
    return Result(number, record, "\t".join(shown), details | {"signature": signature}, columns)
