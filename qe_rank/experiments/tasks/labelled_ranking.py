"""Ranking candidates that a user has labelled, with no paraphraser, translator or metric."""

import zlib
from functools import partial
from typing import Any

from datasets import Dataset

from qe_rank.data.corpus import Split
from qe_rank.experiments.tasks.ranking import Ranking, unpack_group
from qe_rank.models.roles import Role, texts_for
from qe_rank.ranking.groups import Group
from qe_rank.training.examples import Example, Examples


class LabelledRanking(Ranking):
    """The baseline is each source's first candidate."""

    decodings, measures = ("first",), ("label",)

    def inputs(self) -> dict[str, Any]:
        return super().inputs() | {"candidates": "labelled"}

    def groups(self, split: Split, decoding: str) -> Dataset:
        return self.data[split]

    def examples(self, role: Role, split: Split) -> Examples:
        return Examples(self.data[split], partial(_unpack, role))


def _unpack(role: Role, group: Group) -> list[Example]:
    """A margin is set against the first example. In a file sorted by label, no ranker could beat that."""

    def place(example: Example) -> tuple[bool, int]:
        segment = example.segment
        return segment.paraphrase != segment.source, zlib.crc32(texts_for(role, segment)[-1].encode())

    return sorted(unpack_group(role, group), key=place)
