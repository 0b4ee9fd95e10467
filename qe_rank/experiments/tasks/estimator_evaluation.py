"""Judging an estimator, and other systems beside it, on each set and language pair."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

import numpy as np

from qe_rank.data.corpus import Record, Split, by_pair
from qe_rank.data.failures import made_up_failures
from qe_rank.data.peers import Answer
from qe_rank.experiments.tasks.base import Results
from qe_rank.experiments.tasks.estimator_measures import has_rivals, is_graded, machine_rows, set_measures
from qe_rank.models.ensemble import Model
from qe_rank.stats.correlation import Measures, certainty, correlations, errors
from qe_rank.text.values import Segment

log = logging.getLogger(__name__)

ERROR_COLUMNS = {"set", "spans", "words", "harmful"}
UNSAVED_COLUMNS = ("log_probabilities", "words")


def to_segment(record: Record) -> Segment:
    tokens = record.get("log_probabilities")
    return Segment(
        record["source"], record["translation"], log_probabilities=None if tokens is None else tuple(tokens)
    )


def evaluate_split(
    model: Model,
    split: Split,
    records: list[Record],
    results: Results,
    *,
    peers: Mapping[str, Sequence[Answer]],
    failures: int,
) -> None:
    """Add one split's predictions and measures to `results`.

    Args:
        model: The estimator.
        split: The first part of each key.
        records: The split's rows.
        results: What is added to.
        peers: By name, what other systems said of each row.
        failures: How many made-up failures of each kind to try.
    """
    judged = [record | answer for record, answer in zip(records, _answers(model, records), strict=True)]
    results.predictions += [
        {"split": split} | {title: value for title, value in row.items() if title not in UNSAVED_COLUMNS}
        for row in judged
    ]
    for name in dict.fromkeys(record.get("set") for record in records):
        prefix = f"{split}/{name}" if name else split
        places = [place for place, record in enumerate(records) if record.get("set") == name]
        rows = [judged[place] for place in places]
        classic, groups = _classic_measures(model, rows, prefix), set_measures(rows)
        for group in classic | groups:
            results.add(f"{prefix}/{group}", groups.get(group, {}) | classic.get(group, {}))
        for peer, answers in peers.items():
            answered = [records[place] | answers[place] for place in places if answers[place]]
            for group, measures in set_measures(answered, is_peer=True).items():
                if group in by_pair(answered) or len(answered) == len(rows):  # no mean over other rows
                    results.add(f"{prefix}/{group}/peers/{peer}", measures)
    results.add(f"{split}/failures", _catches(model, judged, failures))


def _answers(model: Model, records: list[Record]) -> list[Answer]:
    """Where errors are labelled, rows are read as `score` reads them. Plain scores keep the paper's way."""
    segments = list(map(to_segment, records))
    if ERROR_COLUMNS.isdisjoint(records[0]):
        return [{"prediction": score} for score in model.predict(segments)]
    predictions = model.read(segments)
    unreadable = [
        segment for segment, found in zip(segments, predictions, strict=True) if found.score is None
    ]
    guesses = iter(model.predict(unreadable))  # or a model would gain by declining hard rows
    return [
        {
            "prediction": next(guesses) if found.score is None else found.score,
            "errors": list(map(asdict, found.errors)),
        }
        for found in predictions
    ]


def _classic_measures(model: Model, rows: list[Record], prefix: str) -> dict[str, Measures]:
    """The paper's measures and baselines for each pair that people scored, and their mean."""
    counts: dict[str, Measures] = {pair: {"rows": len(part)} for pair, part in by_pair(rows).items()}
    graded = by_pair(machine_rows(rows)) if is_graded(rows) else {}
    pairs = {pair: _measure(model, part, f"{pair} {prefix}") for pair, part in graded.items()}
    return counts | pairs | ({"mean": _mean(list(pairs.values()))} if pairs else {})


def _measure(model: Model, rows: list[Record], name: str) -> Measures:
    predictions, labels, z, log_probabilities = (
        np.array([row[column] for row in rows], dtype=float)
        for column in ("prediction", "label", "z", "log_probability")
    )
    baseline = None if np.isnan(log_probabilities).any() else log_probabilities
    coverage = model.coverage(((row["row"], to_segment(row)) for row in rows), name)
    measures = correlations(predictions, labels, z) | errors(predictions, labels)
    if measures["pearson"] is None:
        log.warning("Correlation is undefined on %s: its predictions or its labels are all equal.", name)
    measures |= certainty(predictions, z, baseline)
    if has_rivals(rows):  # then the interval that resamples whole sources stands
        del measures["pearson_low"], measures["pearson_high"]
    measures |= {
        "rows": len(rows),
        "cut_rows": len(coverage.cut_rows),
        "unknown_share": coverage.unknown_share,
    }
    constant = np.full_like(labels, model.label_mean.item())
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


def _catches(model: Model, rows: list[Record], count: int) -> Measures:
    """For each kind of made-up failure, the share that score below the translation that they replace."""
    failures = list(made_up_failures(rows, count))
    scores = model.predict([to_segment(failed) for _, _, failed in failures])
    caught: dict[str, list[bool]] = {}
    for (kind, real, _), score in zip(failures, scores, strict=True):
        caught.setdefault(kind, []).append(score < real["prediction"])
    return {kind: fmean(outcomes) for kind, outcomes in caught.items()}
