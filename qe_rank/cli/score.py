"""`qe-rank score`: a score for each segment, and the systems' totals."""

import logging
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

from qe_rank.cli.destination import Result
from qe_rank.cli.file_job import FileJob
from qe_rank.cli.process import starting_up
from qe_rank.errors import UserError
from qe_rank.formats.columns import Record, numbers
from qe_rank.formats.output import replacing
from qe_rank.formats.text import segment
from qe_rank.text.values import Assessment, Segment

if TYPE_CHECKING:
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
    with starting_up():  # torch loads only now, after bad input would have shown
        from qe_rank.inference.comparison import Comparison
        from qe_rank.metrics.surface import language_by_script
        from qe_rank.reporting.review import Worst, review_page, summary_table

        reference_language = (arguments.to or language_by_script(references)) if references else None
        assessor = job.service_builder().assessor(reference_language)

    comparison = Comparison(assessor)
    worst = Worst(max(arguments.worst, PAGE_SEGMENTS if arguments.html else 0))
    job.write(_results(job, comparison, worst))
    summaries = comparison.summaries()
    summary = summary_table(summaries, len(records))
    log.info("%s", summary.markdown(escape=False).strip())
    if unread := sum(system.flags.get("unreadable", 0) for system in summaries.values()):
        log.warning(f"The model cannot read the script of {unread} of the pairs, so they have no score.")
    if arguments.worst:
        log.info("\n%s", worst.listing(arguments.worst))
    if arguments.html:
        with replacing(arguments.html) as draft:
            draft.write_text(review_page(summary, worst, str(assessor.signature)), encoding="utf-8")
    return 0


def _results(job: FileJob, comparison: "Comparison", worst: "Worst") -> Iterator[Result]:
    least, kept, assessor = job.arguments.min_score, 0, comparison.assessor
    signature = str(assessor.signature) if job.arguments.json else ""
    for block in job.blocks():
        systems = _segments([record for _, record in block], assessor.estimator.reads_log_probabilities)
        for (number, record), assessments in zip(block, comparison.add(systems), strict=True):
            for system, assessment in assessments.items():
                worst.add(number, system, assessment)
            first = next(iter(assessments.values())).score
            if least is None or (first is not None and round(first, 2) >= least):
                kept += 1
                yield _result(number, record, assessments, signature, bool(job.arguments.reference))
    if least is not None:
        log.info(f"Kept {kept:,} of {len(job.spooled):,} segments.")


def _segments(records: list[Record], with_log_probabilities: bool) -> dict[str, list[Segment]]:
    """Return each system's segments, by the name of its column."""
    systems: dict[str, list[Segment]] = {title: [] for title in records[0].columns["translation"]}
    for record in records:
        (source,), reference = record.values("source", segment), "".join(record.values("reference", segment))
        tokens = (
            next(iter(record.values("log_probabilities", numbers)), None) if with_log_probabilities else None
        )
        for segments, translation in zip(
            systems.values(), record.values("translation", segment), strict=True
        ):
            segments.append(Segment(source, translation, reference, log_probabilities=tokens))
    return systems


def _result(
    number: int, record: Record, systems: dict[str, Assessment], signature: str, print_metrics: bool
) -> Result:
    """A table that happens to have references does not change what a line holds."""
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
