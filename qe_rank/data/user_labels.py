"""A user's labels, as each task takes them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from qe_rank.data.corpus import Corpus, LabelledCorpus, Split, as_columns
from qe_rank.data.user_corpus import UserCorpus, text_of
from qe_rank.errors import UserError
from qe_rank.formats.columns import Record, number, numbers
from qe_rank.formats.text import segment

Z_TITLES = ("z_score", "zscore", "z-score", "z_mean", "z")


class UserLabels(LabelledCorpus):
    """A user's labelled rows, for an estimator."""

    def __init__(self, corpus: UserCorpus) -> None:
        super().__init__(corpus.limit)
        self.corpus = corpus

    def read(self, split: Split) -> dict[str, list]:
        records = self.corpus.split_records(split, ["translation", "label"], ["pair", "log_probabilities"])
        columns = as_columns(list(map(self._row, records)))
        return columns | {"z": _z_scores(columns["z"], columns["label"])} if columns else {}

    def _row(self, record: Record) -> dict[str, Any]:
        score = self.corpus.label(record)
        tokens = next(iter(record.values("log_probabilities", numbers)), None)
        z_title, system_title = _title_among(record, Z_TITLES), _title_among(record, ["system"])
        system = {"system": segment(record.fields[system_title], record.where)} if system_title else {}
        return system | {
            "pair": text_of(record, "pair").replace("/", "-") or f"{self.corpus.source}-{self.corpus.target}",
            "source": text_of(record, "source"),
            "translation": text_of(record, "translation"),
            "label": score,
            "z": number(record.fields[z_title], f"{record.where}: {z_title}") if z_title else None,
            "log_probability": sum(tokens) / len(tokens) if tokens else None,
            "log_probabilities": tokens,
        }


def _title_among(record: Record, names: Sequence[str]) -> str | None:
    return next((title for name in names for title in record.fields if title.casefold() == name), None)


def _z_scores(given: list[float | None], labels: list[float]) -> list[float]:
    """The files' z-scores, turned so that higher is better; or the labels, unless every file has them."""
    if None in given:
        return labels
    z = np.array(given)
    return (-z if np.dot(z - z.mean(), labels) < -1e-9 else z).tolist()


class UserGroups(Corpus):
    """A user's labelled rows as each source's `Group`, for rankers of the `ranked` texts.

    The rows in the source's own wording come first, and the file's order decides the rest.
    """

    def __init__(self, corpus: UserCorpus, ranked: Sequence[str]) -> None:
        super().__init__(corpus.limit)
        self.corpus, self.ranked = corpus, ranked

    def read(self, split: Split) -> dict[str, list]:
        groups: dict[tuple[str, str], list[tuple[str, str, float]]] = {}
        for record in self.corpus.split_records(split, ["label"], ["pair", "paraphrase", "translation"]):
            if missing := [role for role in self.ranked if role not in record.columns]:
                other = "output_ranker" if missing[0] == "paraphrase" else "input_ranker"
                raise UserError(f"{record.where} has no {missing[0]} to rank. Add one, or set task={other}.")
            source = text_of(record, "source")
            candidate = text_of(record, "paraphrase") or source, text_of(record, "translation")
            groups.setdefault((text_of(record, "pair"), source), []).append(
                (*candidate, self.corpus.label(record))
            )
        return as_columns([_group(source, rows) for (_, source), rows in groups.items()])


def _group(source: str, rows: list[tuple[str, str, float]]) -> dict[str, Any]:
    rows = sorted(rows, key=lambda row: row[0] != source)
    return {
        "source": source,
        "reference": "",
        "paraphrases": [paraphrase for paraphrase, _, _ in rows],
        "translations": [[translation] for _, translation, _ in rows],
        "scores": [[label] for _, _, label in rows],
    }
