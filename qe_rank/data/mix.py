"""Several labelled corpora as one, each with its own limit and its own weight in the loss."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import regex

from qe_rank.data.corpus import LabelledCorpus, Limit, Record, Split, as_columns
from qe_rank.data.demetr import Demetr
from qe_rank.data.mqm import MqmTed
from qe_rank.data.parts import Part, build_part
from qe_rank.data.sampling import whole_sources
from qe_rank.data.wmt22 import Wmt22Critical, Wmt22Da, Wmt22Mqm
from qe_rank.errors import UserError

NOT_A_WORD = regex.compile(r"[^\p{L}\p{M}\p{N}]+")


class Mix(LabelledCorpus):
    """Adds the columns `set`, `set_row` and `weight`. Limits take whole sources.

    A training row is dropped if either of its texts is a source in any part's dev or test, whatever their
    limits, or in a benchmark. Case, spaces and punctuation make no difference to that.

    Args:
        parts: By name, a `Part`, or a corpus's config with `weight` among its keys. None leaves one out.
        limit: The most rows of the whole mix.
        drop_benchmarks: Whether DEMETR, TED MQM and WMT22's dev and test sets count too.
    """

    def __init__(
        self, parts: dict[str, Part | dict[str, Any] | None], limit: Limit, drop_benchmarks: bool = True
    ) -> None:
        super().__init__(limit)
        self.parts = {
            name: part if isinstance(part, Part) else build_part(name, part)
            for name, part in parts.items()
            if part is not None
        }
        self.drop_benchmarks = drop_benchmarks
        for name, part in self.parts.items():
            if "/" in name:
                raise UserError(
                    f"The part {name!r} has a slash in its name, which metrics' keys cannot hold."
                )
            if part.corpus.evaluation_only and part.weight:
                raise UserError(f"The part {name} is for evaluation only, so it cannot have a weight.")

    def read(self, split: Split) -> dict[str, list]:
        rows = [row for name, part in self.parts.items() for row in self._part_rows(name, part, split)]
        return as_columns(rows)

    def rows_within(self, columns: dict[str, list], limit: int | None) -> Sequence[int]:
        return whole_sources(columns, limit)

    def _part_rows(self, name: str, part: Part, split: Split) -> list[Record]:
        limit, weight = getattr(part.corpus.limit, split), 1.0 if part.weight is None else part.weight
        if limit == 0 or (split == "train" and (not weight or part.corpus.evaluation_only)):
            return []
        columns = part.corpus.read(split)

        def is_unseen(row: int) -> bool:
            texts = columns["source"][row], columns["translation"][row]
            return split != "train" or self._held_out.isdisjoint(map(match_key, texts))

        return [
            {title: values[row] for title, values in columns.items()}
            | {"set": name, "set_row": row + 1, "weight": weight}
            for row in whole_sources(columns, limit, is_unseen)
        ]

    @cached_property
    def _held_out(self) -> set[str]:
        corpora = [part.corpus for part in self.parts.values()]
        if self.drop_benchmarks:
            corpora += [corpus(Limit()) for corpus in (MqmTed, Wmt22Mqm, Wmt22Da, Wmt22Critical)]
            corpora.append(Demetr(Limit(), kinds=["reference"]))  # every file has every source
        return {match_key(source) for corpus in corpora for source in corpus.held_out_sources()} - {""}


def match_key(text: str) -> str:
    """What two copies of a text share, however they were cased or tokenised."""
    return NOT_A_WORD.sub("", text.casefold())
