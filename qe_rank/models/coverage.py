"""How much of a data set a scorer's backbone can read."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from more_itertools import chunked

from qe_rank.models.backbone import Backbone
from qe_rank.models.tokens import Texts

log = logging.getLogger(__name__)

UNREADABLE = 0.05  # a share of unknown tokens that deserves a warning


@dataclass
class Coverage:
    tokens: int = 0
    unknown_tokens: int = 0
    cut_rows: list[int] = field(default_factory=list)  # the numbers of those that were too long

    @property
    def unknown_share(self) -> float:
        return self.unknown_tokens / max(1, self.tokens)


def measure_coverage(backbones: Sequence[Backbone], rows: Iterable[tuple[int, Texts]], name: str) -> Coverage:
    """Count the first backbone's unknown tokens and the numbered rows that any cuts, and warn of both."""
    coverage, tokenizer = Coverage(), backbones[0].tokenizer
    for block in chunked(rows, 4096):
        sequences = [backbone.tokenizer([texts for _, texts in block]) for backbone in backbones]
        for (number, _), *tokens in zip(block, *sequences, strict=True):
            coverage.tokens += len(tokens[0].ids)
            coverage.unknown_tokens += tokens[0].ids.count(tokenizer.unknown_id)
            if any(each.is_cut for each in tokens) and number not in coverage.cut_rows[-1:]:
                coverage.cut_rows.append(number)
    if (share := coverage.unknown_share) > UNREADABLE:
        log.warning(f"{backbones[0].files.name} cannot read {name}: {share:.0%} of tokens are unknown.")
    if cut := coverage.cut_rows:
        more = " and others (see job.log)" if len(cut) > 20 else ""
        log.warning(
            f"Cut to {tokenizer.max_length} tokens: {len(cut)} of the rows of {name}, {cut[:20]}{more}."
        )
        log.debug(f"The rows of {name} that were cut: {cut}")
    return coverage
