"""`qe-rank score`: a score for each segment, and the systems' totals."""

import logging
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from qe_rank.cli.file_job import FileJob
from qe_rank.cli.process import starting_up
from qe_rank.cli.result import Result
from qe_rank.cli.score_bar import ScoreBar
from qe_rank.errors import UserError
from qe_rank.formats.columns import Record, numbers
from qe_rank.formats.notes import note_text
from qe_rank.formats.output import replacing
from qe_rank.formats.text import segment
from qe_rank.text.values import Assessment, Segment

if TYPE_CHECKING:
    from qe_rank.inference.comparison import Comparison
    from qe_rank.reporting.review import Worst

log = logging.getLogger(__name__)

PAGE_SEGMENTS = 2000
UNDER_THE_BAR = 3  # the exit code of --fail-under; 1 is for errors, and 2 for wrong flags


def score(arguments: Namespace) -> int:
    """Run the command, and return its exit code."""
    several = len(arguments.translation or ()) > 1
    if several and (arguments.min_score is not None or arguments.log_probabilities):
        raise UserError("--min-score and --log-probabilities take one system at a time.")
    job = FileJob(arguments)
    records = job.spool(job.records(("source", "translation"), ("reference", "log_probabilities")))
    references = [text for record in islice(records, 1000) for text in record.values("reference", segment)]
    with starting_up():  # torch loads only now, after bad input would have shown
        from qe_rank.inference.comparison import Comparison
        from qe_rank.metrics.surface import language_by_script
        from qe_rank.reporting.review import Worst, summary_table

        reference_language = (arguments.to or language_by_script(references)) if references else None
        assessor = job.service_builder().assessor(reference_language)

    comparison, gate = Comparison(assessor), ScoreBar(arguments.fail_under)
    worst = Worst(max(arguments.worst, PAGE_SEGMENTS if arguments.html else 0))
    job.write(_results(job, comparison, worst, gate))
    summaries = comparison.summaries()
    summary = summary_table(summaries, len(records))
    log.info("%s", summary.markdown(escape=False).strip())
    if unread := sum(system.flags.get("unreadable", 0) for system in summaries.values()):
        log.warning(f"The model cannot read the script of {unread} of the pairs, so they have no score.")
    if arguments.worst:
        log.info("\n%s", worst.listing(arguments.worst))
    if arguments.html:
        from qe_rank.reporting.review_page import review_page  # jinja2 is slow to import

        with replacing(arguments.html) as draft:
            draft.write_text(review_page(summary, worst, str(assessor.signature)), encoding="utf-8")
    if gate.failures:
        log.warning(
            f"{gate.failures:,} of {len(records):,} segments do not reach {gate.least:g}. "
            f"The first is number {gate.first_failure}."
        )
    return UNDER_THE_BAR if gate.failures else 0


def _results(job: FileJob, comparison: "Comparison", worst: "Worst", gate: ScoreBar) -> Iterator[Result]:
    """Yield each segment's result, and show it to `worst` and to the `gate` of `--fail-under`."""
    bar, assessor = ScoreBar(job.arguments.min_score), comparison.assessor
    signature = str(assessor.signature) if job.arguments.json else ""
    names = next((record.columns["translation"] for record in job.spooled), [])
    for block in job.blocks():
        rows = [_segments(job, record, assessor.estimator.reads_log_probabilities) for _, record in block]
        systems = {name: [row[place] for row in rows] for place, name in enumerate(names)}
        for (number, record), row, assessments in zip(block, rows, comparison.add(systems), strict=True):
            for pair, (system, assessment) in zip(row, assessments.items(), strict=True):
                worst.add(number, system, assessment, segment=pair, identifier=_identifier(record))
            gate.admits(number, assessments.values())
            result = _result(number, record, assessments, signature, bool(job.arguments.reference))
            notes = _notes(record, assessments) if job.destination.original else ()
            yield result._replace(notes=notes, passes=bar.admits(number, assessments.values()))
    if bar.least is not None:
        log.info(f"Kept {len(job.spooled) - bar.failures:,} of {len(job.spooled):,} segments.")


def _segments(job: FileJob, record: Record, with_log_probabilities: bool) -> list[Segment]:
    """Return a row's segment for each system."""
    reference = "".join(record.values("reference", segment))
    tokens = next(iter(record.values("log_probabilities", numbers)), None) if with_log_probabilities else None
    return [replace(pair, reference=reference, log_probabilities=tokens) for pair in job.pairs(record)]


def _identifier(record: Record) -> str:
    """Return what the user's own tool calls the segment, if the file says."""
    return next(
        (str(record.fields[key]) for key in ("id", "ID", "Id", "context") if record.fields.get(key)), ""
    )


def _notes(record: Record, systems: dict[str, Assessment]) -> list[str]:
    return [
        note_text(assessment, system if len(systems) > 1 else record.unit.part)
        for system, assessment in systems.items()
    ]


def _result(
    number: int, record: Record, systems: dict[str, Assessment], signature: str, print_metrics: bool
) -> Result:
    """Return a row's result. A table that happens to have references does not change what a line holds."""
    shown: list[str] = []
    columns: dict[str, Any] = {}
    details: dict[str, Any] = {
        role: text for role in ("source", "reference") for text in record.values(role, segment)
    }
    for system, assessment in systems.items():
        exact = {"score": assessment.score, **assessment.metrics}
        values = {key: None if value is None else round(value, 2) for key, value in exact.items()}
        printed = values.values() if print_metrics else [values["score"]]
        shown += ["nan" if value is None else f"{value:.2f}" for value in printed]
        cells = values | {
            "flags": " ".join(assessment.flags),
            "errors": "; ".join(map(str, assessment.errors)),
        }
        prefix = f"{system}_qe_" if len(systems) > 1 else "qe_"
        columns |= {prefix + key: value for key, value in cells.items()}
        findings = {"flags": assessment.flags, "errors": list(map(asdict, assessment.errors))}
        judged = {"translation": assessment.translation, **values, **findings}
        if len(systems) > 1:
            details.setdefault("systems", {})[system] = judged
        else:
            details |= judged
    return Result(number, record, "\t".join(shown), details | {"signature": signature}, columns)
