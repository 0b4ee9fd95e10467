"""`qe-rank translate`: the whole pipeline around a translator."""

from argparse import Namespace

from qe_rank.cli.choosing import choice_results
from qe_rank.cli.file_job import FileJob
from qe_rank.cli.process import starting_up
from qe_rank.formats.columns import Record
from qe_rank.formats.text import segment


def translate(arguments: Namespace) -> int:
    """Run the command, and return its exit code."""
    job = FileJob(arguments)
    job.spool(job.records(("source",)))
    with starting_up():
        pipeline = job.service_builder().translation_pipeline(getattr(arguments, "from"), arguments.to)

    def choose(block: list[Record]) -> list:
        return pipeline.translate([record.values("source", segment)[0] for record in block])

    job.write(choice_results(job, choose, pipeline.signature))
    return 0
