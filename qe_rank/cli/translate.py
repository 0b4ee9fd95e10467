"""`qe-rank translate`: the whole pipeline around a translator."""

from argparse import Namespace

from qe_rank.cli.choosing import choice_results
from qe_rank.cli.file_job import FileJob
from qe_rank.formats.text import segment


def translate(arguments: Namespace) -> int:
    job = FileJob(arguments)
    job.spool(job.records(("source",)))
    tools = job.tools()
    choose = tools.translator(getattr(arguments, "from"), arguments.to)
    job.write(
        choice_results(job, lambda block: choose([r.values("source", segment)[0] for r in block]), tools)
    )
    return 0
