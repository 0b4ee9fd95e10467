"""What the commands need from a task."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from datasets import Dataset

from qe_rank.data.corpus import Corpus, Split, content_fingerprint
from qe_rank.errors import UserError
from qe_rank.models.ensemble import Model
from qe_rank.models.roles import Role
from qe_rank.training.examples import Examples


@dataclass
class Results:
    """Flat metrics such as `test/en-zh/pearson`, and one prediction per evaluated row, in order."""

    metrics: dict[str, float | None] = field(default_factory=dict)
    predictions: list[dict[str, Any]] = field(default_factory=list)

    def add(self, prefix: str, measures: Mapping[str, float | None]) -> None:
        self.metrics |= {f"{prefix}/{name}": value for name, value in measures.items()}


class Task(ABC):
    """Reads its corpus when it is made, so that a bad file stops a run before the long work."""

    def __init__(self, corpus: Corpus, evaluate_on: Sequence[Split], *, training: bool) -> None:
        self.data, self.evaluate_on = read_splits(corpus, ["train", "dev"] if training else [], evaluate_on)

    def inputs(self) -> dict[str, Any]:
        """Return fingerprints of all that the results depend on, beyond the config and the scorers."""
        return describe_data(self.data)

    def prepare(self) -> None:  # noqa: B027 (not every task has something to do)
        """Do now all that depends on outside systems, so that none can fail after hours of training."""

    @abstractmethod
    def examples(self, role: Role, split: Split) -> Examples:
        """Return what a scorer of this role trains or validates on."""

    @abstractmethod
    def evaluate(self, scorers: Mapping[Role, Model]) -> Results:
        """Judge scorers, given by role."""


def read_splits(
    corpus: Corpus, learn_from: Sequence[Split], evaluate_on: Sequence[Split]
) -> tuple[dict[Split, Dataset], list[Split]]:
    """Return the data, and those splits of `evaluate_on` that have any."""
    data = {split: corpus.load(split) for split in dict.fromkeys([*learn_from, *evaluate_on])}
    present = [split for split in dict.fromkeys(evaluate_on) if len(data[split])]
    if "train" in data and not len(data["train"]):
        raise UserError("The data has no training rows. Set data.train.")
    if evaluate_on and not present:
        raise UserError(f"The data has no rows in {' or '.join(evaluate_on)}. See the key evaluate_on.")
    return data, present


def describe_data(data: Mapping[Split, Dataset]) -> dict[str, Any]:
    return {
        "data": {split: content_fingerprint(rows) for split, rows in data.items()},
        "rows": {split: len(rows) for split, rows in data.items()},
    }
