"""What `rerank` and `translate` report of their choices."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict

from qe_rank.cli.file_job import FileJob
from qe_rank.cli.result import Result
from qe_rank.formats.columns import Record

log = logging.getLogger(__name__)

WARNINGS = {
    "empty": "are blank, or have only blank candidates",
    "untranslated": "have no candidate but a copy of the source",
    "unreadable": "are in a script that the model cannot read, so it had no vote",
    "unknown_characters": "have characters that the translator cannot read or write",
    "failed": "failed, and are blank. The same command tries only these again",
    "pieces": "",  # no cause for a warning
}


def choice_results(
    job: FileJob, choose: Callable[[list[Record]], list], signature: object
) -> Iterator[Result]:
    """Yield the choice that `choose` makes for each record, and then log how many are flagged."""
    flags: Counter[str] = Counter()
    first: dict[str, int] = {}
    changed, signed = 0, str(signature) if job.arguments.json else ""
    for block in job.blocks():
        choices = choose([record for _, record in block])
        for (number, record), choice in zip(block, choices, strict=True):
            changed += any(piece.index for piece in choice.pieces or [choice])
            flags.update(choice.flags)
            first = dict.fromkeys(choice.flags, number) | first
            details = asdict(choice) | {"signature": signed} if job.arguments.json else {}
            yield Result(number, record, choice.translation, details, {"qe_choice": choice.translation})
    log.info(f"The choice is not the first candidate for {changed:,} of {len(job.spooled):,} segments.")
    for flag, count in flags.items():
        if warning := WARNINGS.get(flag, f"have a choice that is flagged `{flag}`"):
            log.warning(f"{count:,} of the segments {warning}. The first is number {first[flag]}.")
