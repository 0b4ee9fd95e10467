"""A labelled corpus's rows as an estimator's training examples."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pyarrow as pa
from datasets import Dataset

from qe_rank.data.corpus import Record, as_dataset
from qe_rank.data.failures import made_up_failures
from qe_rank.experiments.tasks.estimator_evaluation import to_segment
from qe_rank.models.heads import MADE_UP
from qe_rank.stats.resampling import numbered
from qe_rank.text.values import Label, Span
from qe_rank.training.examples import Example, Examples


def estimator_examples(data: Dataset, labels: Literal["raw", "z"], failures: int) -> Examples:
    """Return the rows with the chosen `labels`, and up to that many made-up `failures` of each kind."""
    if not len(data) or (labels == "raw" and not failures):
        return Examples(data, _unpack)
    records = data.to_list()
    if labels == "z":
        groups: dict[tuple[str | None, str], list[Record]] = {}
        for record in records:
            groups.setdefault((record.get("set"), record["pair"]), []).append(record)
        for group in groups.values():
            _relabel(group)
    records += [failed for _, _, failed in made_up_failures(records, min(failures, len(records) // 10))]
    return Examples(as_dataset(pa.Table.from_pylist(records)), _unpack)


def bundle_rivals(sources: Sequence[str], size: int) -> np.ndarray:
    """Return a number for each row, which it shares with up to `size` - 1 other rows of its source."""
    counts: Counter[str] = Counter()
    bundles = []
    for source in sources:
        bundles.append((source, counts[source] // size))
        counts[source] += 1
    return numbered(bundles)


def _relabel(records: list[Record]) -> None:
    """Give the z-scores the mean and spread of the labels, and use them instead."""
    labels, z = (np.array([record[column] for record in records]) for column in ("label", "z"))
    if np.array_equal(labels, z):
        return
    relabelled = labels.mean() + (z - z.mean()) / (z.std() or 1) * labels.std()
    for record, label in zip(records, relabelled.clip(0, 100).tolist(), strict=True):
        record["label"] = label


def _unpack(record: Record) -> list[Example]:
    spans = record.get("spans")
    if spans is not None:
        spans = tuple(Span(**span, text=record[span["side"]][span["start"] : span["end"]]) for span in spans)
    label = Label(
        record["label"],
        group=MADE_UP if record["z"] is None else zlib.crc32(record["pair"].encode()),
        spans=spans,
        source_marked=record.get("source_marked") is not False,
        weight=record.get("weight", 1),
    )
    return [Example(to_segment(record), label)]
