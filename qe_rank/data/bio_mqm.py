"""Professionals' MQM error spans in translations of medical abstracts (Zouhar et al., 2024)."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from qe_rank.data.corpus import Record, Split
from qe_rank.data.json_files import fields_of, parse_json_list
from qe_rank.data.penalties import Error, Rated, rated_rows, weigh
from qe_rank.data.published import PublishedCorpus, document_splits
from qe_rank.data.releases import GITHUB, Release, read_bytes
from qe_rank.data.spans import Range
from qe_rank.formats.text import segment

COMMIT = "b35bd758f378e578df1781d2ede5fdb099527696"
LANGUAGES = ("de", "es", "fr", "it", "pt", "ru", "zh")
HELD_OUT_SHARE = 0.1


class BioMqm(PublishedCorpus):
    """Of each pair's documents, a tenth are dev and a tenth are test."""

    NAME = "bio-MQM"
    PAIRS = (*(f"en-{code}" for code in (*LANGUAGES, "eu")), *(f"{code}-en" for code in LANGUAGES))
    RELEASE = Release("bio-mqm", f"{GITHUB}/amazon-science/bio-mqm-dataset/{COMMIT}")

    def published_rows(self, pair: str, split: Split) -> Iterator[Record]:
        names = self.release.names(f"data/v2/target/main_phase/round_two/{pair.replace('-', '2')}/")
        files = {name: parse_json_list(self.release.read(name), name) for name in names}
        documents = (item["DOC_ID"] for items in files.values() for item in items)
        splits = document_splits(documents, dev=HELD_OUT_SHARE, test=HELD_OUT_SHARE)
        chosen = {
            name: [item for item in items if splits[item["DOC_ID"]] == split] for name, items in files.items()
        }
        return _rows(chosen, even_out=split == "train")

    def file_rows(self, path: Path) -> Iterator[Record]:
        return _rows({str(path): parse_json_list(read_bytes(path), str(path))}, even_out=False)


def _rows(files: dict[str, list[dict[str, Any]]], *, even_out: bool) -> Iterator[Record]:
    """Each file, by its name, is one system's. See `rated_rows` for `even_out`."""
    found = [(name, *each) for name, items in files.items() for each in _rated(items, name)]
    rows = rated_rows([rated for _, _, rated in found], even_out=even_out)
    for (name, document, _), row in zip(found, rows, strict=True):
        system = PurePosixPath(name).stem
        yield row | {"system": system, "document": document, "human": system.startswith("reference")}


def _rated(items: list[dict[str, Any]], name: str) -> list[tuple[str, Rated]]:
    """Each translation and its document. Some segments bear an earlier one's texts with other errors."""
    first_ids: dict[tuple[str, str, str], str] = {}
    ratings: dict[tuple[str, str, str], dict[str, list[Error]]] = {}
    with fields_of(name, "bio-MQM"):
        for item in items:
            key = str(item["DOC_ID"]), segment(item["source"], name), segment(item["target"], name)
            if first_ids.setdefault(key, item["SEG_ID"]) == item["SEG_ID"]:
                errors = list(_errors(item, name))
                if all(error.start < error.end for error in errors):
                    ratings.setdefault(key, {})[item["Annotator_ID"]] = errors
    return [
        (document, Rated(source, translation, by_rater))
        for (document, source, translation), by_rater in ratings.items()
    ]


def _errors(item: dict[str, Any], name: str) -> Iterator[Error]:
    """Marks in the source count only where they fault the translation's accuracy."""
    for field in ("source", "target"):
        for mark in item[f"{field}_errors"]:
            category = f"{mark['error_category']}/{mark['error_subcategory']}"
            weight = weigh(category, mark["severity"], name)
            if weight and (field == "target" or category.startswith("Accuracy")):
                start, end = _locate(mark["term"], mark["startIndex"], item[field])
                yield Error("source" if field == "source" else "translation", start, end, *weight)


def _locate(term: str, start: int, text: str) -> Range:
    """The occurrence of the marked words that is nearest to their index, which is often a little off."""
    term = term.strip() or term
    if text.startswith(term, start):
        return start, start + len(term)
    found = [match.span() for match in re.finditer(re.escape(term), text)]
    return min(found, key=lambda span: abs(span[0] - start), default=(0, 0))
