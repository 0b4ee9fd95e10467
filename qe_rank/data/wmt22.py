"""The dev and test sets of WMT22's quality estimation task (Zerva et al., 2022)."""

import io
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from statistics import NormalDist
from typing import ClassVar

from qe_rank.data.corpus import Record, Split
from qe_rank.data.penalties import PENALTIES, label_of
from qe_rank.data.published import PublishedCorpus
from qe_rank.data.releases import GITHUB, Bundle, Release
from qe_rank.data.word_tags import is_bad, tagged_words
from qe_rank.errors import UserError
from qe_rank.formats.columns import Columns, number
from qe_rank.formats.delimited import read_delimited
from qe_rank.formats.text import segment

WMT22 = Release("wmt22", f"{GITHUB}/WMT-QE-Task/wmt-qe-2022-data/dda0c256b3227a1939f532f101ede9f1b8951f37")
TEAMS = ("IST-Unbabel", "OrganizersBaselines")


class Wmt22(PublishedCorpus):
    """One of the task's parts. Users' folders or archives are laid out as its test sets are."""

    RELEASE = WMT22
    SUBMISSIONS: ClassVar[tuple[str, ...]]
    evaluation_only = True

    def submission(self, team: str) -> dict[str, bytes]:
        """A team's official predictions for the test sets, by file name."""
        if team not in TEAMS:
            raise UserError(f"WMT22's predictions are here for {' and '.join(TEAMS)}, but not for {team!r}.")
        starts = [
            f"official_submissions/{task}/{pair}/{team}" for task in self.SUBMISSIONS for pair in self.pairs
        ]
        return {name: self.release.read(name) for start in starts for name in self.release.names(start)}

    def test_files(self, pair: str, *tasks: str) -> Bundle:
        folders = [f"test_data-gold_labels/{task}/{pair}/" for task in tasks]
        names = [name for folder in folders for name in self.release.names(folder)]
        return Bundle(folders[0], {PurePosixPath(name).name: self.release.read(name) for name in names})


class Wmt22Mqm(Wmt22):
    """MQM scores and their z-scores, which are the official target, with a tag for each word."""

    NAME = "WMT22's MQM"
    PAIRS = ("en-de", "en-ru", "zh-en")
    SUBMISSIONS = ("task1_mqm", "task1_word-level")

    def published_rows(self, pair: str, split: Split) -> list[Record]:
        if split == "test":
            return _mqm_rows(self.test_files(pair, "task1_mqm", "task1_word-level"))
        name = f"train-dev_data/task1_mqm/dev/{pair}/{pair}-mqm.2022_dev.csv"
        rows = list(_csv_rows(self.release.read(name), name, "src", "mt", "z_score", "score"))
        tags = self.release.archive(f"train-dev_data/task1_word-level/dev/{pair}_mqm/{pair}-dev-2022.zip")
        return _with_words(rows, tags, ".mt")

    def file_rows(self, path: Path) -> list[Record]:
        return _mqm_rows(Bundle.open(path))


class Wmt22Da(Wmt22):
    """Direct assessments. Only z-scores were published, so a label is the z-score's normal percentile."""

    NAME = "WMT22's direct assessments"
    PAIRS = ("en-cs", "en-ja", "en-mr", "km-en", "ps-en")
    SUBMISSIONS = ("task1_da",)

    def published_rows(self, pair: str, split: Split) -> Iterator[Record]:
        if split == "test":
            return _da_rows(self.test_files(pair, "task1_da"))
        files = self.release.archive(f"train-dev_data/task1_da/dev/{pair}/{pair}-dev-2022.zip")
        if files.has("tok_untok_da.csv"):
            return _csv_rows(files.only("tok_untok_da.csv"), files.where, "source", "target", "z_mean")
        return _csv_rows(files.only(".csv"), files.where, "original", "translation", "z_mean")

    def file_rows(self, path: Path) -> Iterator[Record]:
        return _da_rows(Bundle.open(path))


class Wmt22Critical(Wmt22):
    """People's translations, into a few of which a critical error was put."""

    NAME = "WMT22's critical errors"
    PAIRS = ("en-de", "pt-en")
    SUBMISSIONS = ("task3_ced/constrained",)

    def published_rows(self, pair: str, split: Split) -> Iterator[Record]:
        if split == "test":
            return _critical_rows(self.test_files(pair, "task3_ced"))
        return _critical_rows(self.release.archive(f"train-dev_data/task3_ced/dev/{pair}/{pair}-dev.tar.gz"))

    def file_rows(self, path: Path) -> Iterator[Record]:
        return _critical_rows(Bundle.open(path))


def _row(where: str, source: str, translation: str, z_score: str, score: str | None = None) -> Record:
    z = number(z_score, f"{where}: the z-score")
    label = 100 * NormalDist().cdf(z) if score is None else number(score, f"{where}: the score")
    texts = {"source": segment(source, where), "translation": segment(translation, where)}
    return texts | {"z": z, "label": min(100.0, max(0.0, label))}  # an MQM score can be far below 0


def _numbered(files: Bundle, *endings: str) -> Iterator[tuple[str, ...]]:
    return ((f"{files.where}, line {line}", *cells) for line, cells in enumerate(files.lines(*endings), 1))


def _csv_rows(content: bytes, name: str, *titles: str) -> Iterator[Record]:
    columns = Columns(titles, named={title: [title] for title in titles})
    for record in read_delimited(io.BytesIO(content), name, columns, "utf-8", "spreadsheet", ","):
        yield _row(record.where, *(record.fields[title] for title in titles))


def _mqm_rows(files: Bundle) -> list[Record]:
    rows = [_row(*cells) for cells in _numbered(files, ".src", ".mt", "z_score", ".mqm")]
    return _with_words(rows, files, ".mt_tok") if files.has(".tags") else rows


def _with_words(rows: list[Record], files: Bundle, tokens_ending: str) -> list[Record]:
    if len(lines := list(_numbered(files, tokens_ending, ".tags"))) != len(rows):
        raise UserError(f"{files.where} has tags for {len(lines)} sentences, but {len(rows)} have scores.")
    return [
        row | {"words": tagged_words(row["translation"], tokens, tags, where)}
        for row, (where, tokens, tags) in zip(rows, lines, strict=True)
    ]


def _da_rows(files: Bundle) -> Iterator[Record]:
    return (_row(*cells) for cells in _numbered(files, ".src", ".mt", ".da_score"))


def _critical_rows(files: Bundle) -> Iterator[Record]:
    for where, source, translation, tag in _numbered(files, ".src", ".mt", ".label"):
        harmful = is_bad(tag.strip(), where)
        texts = {"source": segment(source, where), "translation": segment(translation, where)}
        yield texts | {"label": label_of(PENALTIES["critical"] * harmful), "harmful": harmful}
