"""`qe-rank translate`: the whole pipeline around a translator."""

import logging
from argparse import Namespace

from qe_rank.cli.choosing import choice_results
from qe_rank.cli.file_job import FileJob
from qe_rank.cli.process import starting_up
from qe_rank.formats.columns import Record
from qe_rank.formats.text import segment

log = logging.getLogger(__name__)


def translate(arguments: Namespace) -> int:
    """Run the command, and return its exit code."""
    job = FileJob(arguments)
    job.spool(job.records(("source",)))
    with starting_up():
        pipeline = job.service_builder().translation_pipeline(getattr(arguments, "from"), arguments.to)

    if calls := pipeline.count_calls(map(_source, job.spooled)):
        log.info(f"This takes about {calls:,} calls to the translator, less any that are cached.")
    failures = 0

    def choose(block: list[Record]) -> list:
        nonlocal failures
        choices = pipeline.translate(list(map(_source, block)))
        for record, choice in zip(block, choices, strict=True):
            if "failed" in choice.flags:
                log.error(f"{record.where}: {choice.reason}")
                failures += 1
        return choices

    job.write(choice_results(job, choose, pipeline.signature))
    return 1 if failures else 0


def _source(record: Record) -> str:
    return record.values("source", segment)[0]
