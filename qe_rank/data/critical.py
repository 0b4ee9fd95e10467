"""WMT21's critical errors in translations of Wikipedia comments (Specia et al., 2021)."""

from collections.abc import Iterator
from pathlib import Path

from qe_rank.data.corpus import Record, Split
from qe_rank.data.mlqe import MLQE_PE
from qe_rank.data.penalties import PENALTIES, label_of
from qe_rank.data.published import PublishedCorpus
from qe_rank.data.releases import Release, read_bytes
from qe_rank.errors import UserError
from qe_rank.formats.text import segment, split_lines

# A translation with no critical error may have lesser ones, so it gets the label of two minor errors.
LABELS = {"ERR": label_of(PENALTIES["critical"]), "NOT": label_of(2 * PENALTIES["minor"])}


class CriticalErrors(PublishedCorpus):
    """The majority's verdict of three annotators. The translations are tokenised, and there is no test."""

    NAME = "WMT21's critical errors"
    PAIRS = ("en-cs", "en-de", "en-ja", "en-zh")
    RELEASE = Release("mlqe/critical", f"{MLQE_PE}/catastrophic_errors")

    def published_rows(self, pair: str, split: Split) -> Iterator[Record]:
        if split != "test":
            name = f"{pair.replace('-', '')}_majority_{split}.tsv"
            yield from _rows(self.release.read(name), name)

    def file_rows(self, path: Path) -> Iterator[Record]:
        return _rows(read_bytes(path), str(path))


def _rows(content: bytes, name: str) -> Iterator[Record]:
    for number, line in enumerate(split_lines(content, name), 1):
        if not line.strip():
            continue
        where, cells = f"{name}, line {number}", line.split("\t")
        if len(cells) != 5 or (verdict := cells[4].strip()) not in LABELS:
            raise UserError(f"{where} should be five fields: id, source, translation, votes, and ERR or NOT.")
        source, translation = segment(cells[1], where), segment(cells[2], where)
        yield {
            "source": source,
            "translation": translation,
            "label": LABELS[verdict],
            "harmful": verdict == "ERR",
        }
