"""Quality estimation: predict the human score of a translation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from qe_rank.data.corpus import Corpus, Split
from qe_rank.experiments.tasks.base import Results, Task
from qe_rank.experiments.tasks.estimator_evaluation import evaluate_split
from qe_rank.experiments.tasks.estimator_examples import bundle_rivals, estimator_examples
from qe_rank.experiments.tasks.estimator_peers import Peer, peer_answers
from qe_rank.models.ensemble import Model
from qe_rank.models.roles import Role
from qe_rank.storage.fingerprints import fingerprint
from qe_rank.text.values import PASS_LINE
from qe_rank.training.examples import Examples


@dataclass(frozen=True)
class EstimatorOptions:
    """What an estimator learns from, and is tested on, beyond the plain rows.

    `labels=z` trains on z-scores, which are free of each annotator's habits, put on each pair's own scale.
    The others count made-up failures of each kind; in training, at most one for ten real rows.
    `experts_from` names a saved estimator, whose experts a new word-level head builds on.
    `rivals` is how many translations of one source share a training batch, where a loss can compare them.
    In the table of thresholds, a row is bad if its label, from 0 to 100, is under `bad_under`.
    """

    labels: Literal["raw", "z"] = "raw"
    train_failures: NonNegativeInt = 0
    test_failures: NonNegativeInt = 0
    experts_from: str | None = None
    rivals: PositiveInt = 1
    bad_under: Annotated[float, Field(gt=0, le=100)] = PASS_LINE


class Estimation(Task):
    """Reports each language pair and their mean, since a correlation pooled over pairs is inflated."""

    def __init__(
        self,
        corpus: Corpus,
        evaluate_on: Sequence[Split],
        *,
        training: bool,
        options: EstimatorOptions,
        peers: Mapping[str, Peer | None],
    ) -> None:
        super().__init__(corpus, evaluate_on, training=training)
        self.options = options
        self.peers = {
            name: peer_answers(name, peer, corpus, split, self.data[split].to_list())
            for split in self.evaluate_on[-1:]
            for name, peer in peers.items()
            if peer
        }

    def examples(self, role: Role, split: Split) -> Examples:
        failures = self.options.train_failures if split == "train" else 0
        examples = estimator_examples(self.data[split], self.options.labels, failures)
        if split == "train" and self.options.rivals > 1:
            examples.bundles = bundle_rivals(examples.records["source"][:], self.options.rivals)
        return examples

    def inputs(self) -> dict[str, Any]:
        peers = {name: fingerprint(answers) for name, answers in self.peers.items()}
        return super().inputs() | ({"peers": peers} if peers else {})

    def evaluate(self, scorers: Mapping[Role, Model]) -> Results:
        model, results = scorers["estimator"], Results()
        for split in self.evaluate_on:
            records, peers = self.data[split].to_list(), self.peers if split == self.evaluate_on[-1] else {}
            evaluate_split(model, split, records, results, peers=peers, failures=self.options.test_failures)
        return results
