"""Quality estimation: predict the human score of a translation."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from pydantic import NonNegativeInt

from qe_rank.data.corpus import Corpus, Record, Split, as_dataset, by_pair
from qe_rank.data.failures import made_up_failures
from qe_rank.experiments.tasks.base import Results, Task
from qe_rank.experiments.tasks.estimator_evaluation import evaluate_split, to_segment
from qe_rank.experiments.tasks.estimator_peers import Peer, peer_answers
from qe_rank.models.ensemble import Model
from qe_rank.models.heads import MADE_UP
from qe_rank.models.roles import Role
from qe_rank.storage.fingerprints import fingerprint
from qe_rank.text.values import Label
from qe_rank.training.examples import Example, Examples


@dataclass(frozen=True)
class EstimatorOptions:
    """What an estimator learns from, and is tested on, beyond the plain rows.

    `labels=z` trains on z-scores, which are free of each annotator's habits, put on each pair's own scale.
    The others count made-up failures of each kind; in training, at most one for ten real rows.
    """

    labels: Literal["raw", "z"] = "raw"
    train_failures: NonNegativeInt = 0
    test_failures: NonNegativeInt = 0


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
        data, count = self.data[split], self.options.train_failures * (split == "train")
        if not len(data) or (self.options.labels == "raw" and not count):
            return Examples(data, _unpack)
        records = data.to_list()
        if self.options.labels == "z":
            for pair_records in by_pair(records).values():
                _relabel(pair_records)
        records += [failed for _, _, failed in made_up_failures(records, min(count, len(records) // 10))]
        return Examples(as_dataset(pa.Table.from_pylist(records)), _unpack)

    def inputs(self) -> dict[str, Any]:
        peers = {name: fingerprint(answers) for name, answers in self.peers.items()}
        return super().inputs() | ({"peers": peers} if peers else {})

    def evaluate(self, scorers: Mapping[Role, Model]) -> Results:
        model, results = scorers["estimator"], Results()
        for split in self.evaluate_on:
            records, peers = self.data[split].to_list(), self.peers if split == self.evaluate_on[-1] else {}
            evaluate_split(model, split, records, results, peers=peers, failures=self.options.test_failures)
        return results


def _relabel(records: list[Record]) -> None:
    """Give the z-scores the mean and spread of the labels, and use them instead."""
    labels, z = (np.array([record[column] for record in records]) for column in ("label", "z"))
    relabelled = labels.mean() + (z - z.mean()) / (z.std() or 1) * labels.std()
    for record, label in zip(records, relabelled.clip(0, 100).tolist(), strict=True):
        record["label"] = label


def _unpack(record: Record) -> list[Example]:
    group = MADE_UP if record["z"] is None else zlib.crc32(record["pair"].encode())
    return [Example(to_segment(record), Label(record["label"], group))]
