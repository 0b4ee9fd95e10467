"""Quality estimation: predict the human score of a translation."""

import logging
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from pydantic import NonNegativeInt

from qe_rank.data.corpus import Corpus, Record, Split, as_dataset, by_pair
from qe_rank.data.failures import made_up_failures
from qe_rank.experiments.tasks.base import Results, Task
from qe_rank.models.ensemble import Model
from qe_rank.models.heads import MADE_UP
from qe_rank.models.roles import Role
from qe_rank.stats.correlation import Measures, certainty, correlations, errors
from qe_rank.text.values import Label, Segment
from qe_rank.training.examples import Example, Examples

log = logging.getLogger(__name__)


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
        self, corpus: Corpus, evaluate_on: Sequence[Split], *, training: bool, options: EstimatorOptions
    ) -> None:
        super().__init__(corpus, evaluate_on, training=training)
        self.options = options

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

    def evaluate(self, scorers: Mapping[Role, Model]) -> Results:
        scorer, results = scorers["estimator"], Results()
        for split in self.evaluate_on:
            records = self.data[split].to_list()
            scores = scorer.predict([to_segment(record) for record in records])
            records = [
                {"split": split, **r, "prediction": score} for r, score in zip(records, scores, strict=True)
            ]
            results.predictions += [{k: v for k, v in r.items() if k != "log_probabilities"} for r in records]
            pairs = {
                pair: _measure(scorer, rows, f"{pair} {split}") for pair, rows in by_pair(records).items()
            }
            for pair, measures in pairs.items():
                results.add(f"{split}/{pair}", measures)
            results.add(f"{split}/mean", _mean(list(pairs.values())))
            results.add(f"{split}/failures", _catches(scorer, records, self.options.test_failures))
        return results


def _relabel(records: list[Record]) -> None:
    """Give the z-scores the mean and spread of the labels, and use them instead."""
    labels, z = (np.array([record[column] for record in records]) for column in ("label", "z"))
    relabelled = labels.mean() + (z - z.mean()) / (z.std() or 1) * labels.std()
    for record, label in zip(records, relabelled.clip(0, 100).tolist(), strict=True):
        record["label"] = label


def _catches(scorer: Model, records: list[Record], count: int) -> Measures:
    """For each kind of made-up failure, the share that score below the translation that they replace."""
    failures = list(made_up_failures(records, count))
    caught: dict[str, list[bool]] = {}
    for (kind, real, _), score in zip(
        failures, scorer.predict([to_segment(f[2]) for f in failures]), strict=True
    ):
        caught.setdefault(kind, []).append(score < real["prediction"])
    return {kind: fmean(outcomes) for kind, outcomes in caught.items()}


def to_segment(record: Record) -> Segment:
    tokens = record.get("log_probabilities")
    return Segment(
        record["source"], record["translation"], log_probabilities=None if tokens is None else tuple(tokens)
    )


def _unpack(record: Record) -> list[Example]:
    group = MADE_UP if record["z"] is None else zlib.crc32(record["pair"].encode())
    return [Example(to_segment(record), Label(record["label"], group))]


def _measure(scorer: Model, records: list[Record], name: str) -> Measures:
    predictions, labels, z, log_probabilities = (
        np.array([record[column] for record in records], dtype=float)
        for column in ("prediction", "label", "z", "log_probability")
    )
    baseline = None if np.isnan(log_probabilities).any() else log_probabilities
    coverage = scorer.coverage(((record["row"], to_segment(record)) for record in records), name)
    measures = correlations(predictions, labels, z) | errors(predictions, labels)
    if measures["pearson"] is None:
        log.warning("Correlation is undefined on %s: its predictions or its labels are all equal.", name)
    measures |= certainty(predictions, z, baseline)
    measures |= {
        "rows": len(records),
        "cut_rows": len(coverage.cut_rows),
        "unknown_share": coverage.unknown_share,
    }
    constant = np.full_like(labels, scorer.label_mean.item())
    measures |= {f"constant/{key}": value for key, value in errors(constant, labels).items()}
    if baseline is not None:
        measures |= {
            f"log_probability/{key}": value for key, value in correlations(baseline, labels, z).items()
        }
    return measures


def _mean(pairs: list[Measures]) -> Measures:
    """The mean over pairs of each correlation and error."""
    averaged = ("pearson", "pearson_raw", "spearman", "mae", "mse", "rmse")
    columns: dict[str, list[Any]] = {
        key: [measures.get(key) for measures in pairs]
        for key in pairs[0]
        if key.rpartition("/")[2] in averaged
    }
    return {key: None if None in values else fmean(values) for key, values in columns.items()}
