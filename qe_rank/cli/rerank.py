"""`qe-rank rerank`: the best of each source's candidates."""

from argparse import Namespace

from qe_rank.cli.choosing import choice_results
from qe_rank.cli.file_job import FileJob
from qe_rank.cli.process import starting_up
from qe_rank.errors import UserError
from qe_rank.formats.columns import Record
from qe_rank.formats.nbest import candidate_texts, read_nbest
from qe_rank.formats.text import segment
from qe_rank.text.values import Segment


def rerank(arguments: Namespace) -> int:
    """Run the command, and return its exit code."""
    if arguments.nbest and (arguments.translation or arguments.input):
        raise UserError("Give the candidates in one way: --nbest, -t or -i.")
    if not (arguments.nbest or arguments.translation or arguments.input):
        raise UserError("Give the candidates: an n-best list with --nbest, or systems' files with -t.")
    job = FileJob(arguments)
    if arguments.nbest:
        (sources,) = job.files.get("source", [None])
        records = read_nbest(arguments.nbest, sources, arguments.encoding)
    else:
        records = job.records(("source", "translation" if arguments.translation else "candidates"))
    for record in job.spool(records):
        if not _candidates(job, record) and record.values("source", segment)[0].strip():
            raise UserError(f"{record.where} has no candidates.")
    with starting_up():
        reranker = job.service_builder().reranker()

    def choose(block: list[Record]) -> list:
        return reranker.choose([_candidates(job, record) or [job.pair(record, "", "")] for record in block])

    job.write(choice_results(job, choose, reranker.signature))
    return 0


def _candidates(job: FileJob, record: Record) -> list[Segment]:
    """Return a row's candidates, from its systems' columns or from its list."""
    if "translation" in record.columns:
        return job.pairs(record)
    (title,), (texts,) = record.columns["candidates"], record.values("candidates", candidate_texts)
    return [job.pair(record, text, title) for text in texts]
