"""Quality estimation: predict the human score of a translation."""

import logging
import zlib
from collections.abc import Mapping
from statistics import fmean
from typing import Any

import numpy as np

from qe_rank.data.corpus import Split
from qe_rank.evaluation.correlation import Measures, certainty, correlations, errors
from qe_rank.models.scorer import Role, Scorer
from qe_rank.tasks.base import Results, Task
from qe_rank.training.examples import Example, Examples

log = logging.getLogger(__name__)


class Estimation(Task):
    """Reports each language pair and their mean, since a correlation pooled over pairs is inflated."""

    def examples(self, role: Role, split: Split) -> Examples:
        return Examples(self.data[split], _unpack)

    def evaluate(self, scorers: Mapping[Role, Scorer]) -> Results:
        scorer, results = scorers["estimator"], Results()
        for split in self.evaluate_on:
            records = self.data[split].to_list()
            scores = scorer.predict([_texts(record) for record in records])
            records = [
                {"split": split, **r, "prediction": score} for r, score in zip(records, scores, strict=True)
            ]
            results.predictions += records
            by_pair = {
                pair: _measure(
                    scorer, [record for record in records if record["pair"] == pair], f"{pair} {split}"
                )
                for pair in dict.fromkeys(record["pair"] for record in records)
            }
            for pair, measures in by_pair.items():
                results.add(f"{split}/{pair}", measures)
            results.add(f"{split}/mean", _mean(list(by_pair.values())))
        return results


def _texts(record: dict[str, Any]) -> tuple[str, str]:
    return record["source"], record["translation"]


def _unpack(record: dict[str, Any]) -> list[Example]:
    return [Example(_texts(record), record["label"], group=zlib.crc32(record["pair"].encode()))]


def _measure(scorer: Scorer, records: list[dict[str, Any]], name: str) -> Measures:
    predictions, labels, z, log_probabilities = (
        np.array([record[column] for record in records], dtype=float)
        for column in ("prediction", "label", "z", "log_probability")
    )
    baseline = None if np.isnan(log_probabilities).any() else log_probabilities
    survey = scorer.survey(((record["row"], _texts(record)) for record in records), name)
    measures = correlations(predictions, labels, z) | errors(predictions, labels)
    if measures["pearson"] is None:
        log.warning("Correlation is undefined on %s: its predictions or its labels are all equal.", name)
    measures |= certainty(predictions, z, baseline)
    measures |= {"rows": len(records), "cut_rows": len(survey.cut), "unknown_share": survey.unknown_share}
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
