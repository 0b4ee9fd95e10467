"""Professionals' MQM error spans in translations of medical abstracts (Zouhar et al., 2024)."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from qe_rank.data.corpus import Record, Split
from qe_rank.data.json_files import fields_of, parse_json_list
from qe_rank.data.penalties import Error, rated_row, weigh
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
        for name, items in files.items():
            yield from _rows([item for item in items if splits[item["DOC_ID"]] == split], name)

    def file_rows(self, path: Path) -> Iterator[Record]:
        return _rows(parse_json_list(read_bytes(path), str(path)), str(path))


def _rows(items: list[dict[str, Any]], name: str) -> Iterator[Record]:
    """One system's file. Some of its segments bear an earlier one's texts with their own errors."""
    first_ids: dict[tuple[str, str, str], str] = {}
    ratings: dict[tuple[str, str, str], dict[str, list[Error]]] = {}
    with fields_of(name, "bio-MQM"):
        for item in items:
            key = str(item["DOC_ID"]), segment(item["source"], name), segment(item["target"], name)
            if first_ids.setdefault(key, item["SEG_ID"]) == item["SEG_ID"]:
                errors = list(_errors(item, name))
                if all(error.start < error.end for error in errors):
                    ratings.setdefault(key, {})[item["Annotator_ID"]] = errors
    system = PurePosixPath(name).stem
    for (document, source, translation), by_rater in ratings.items():
        row = rated_row(source, translation, by_rater.values())
        yield row | {"system": system, "document": document, "human": system.startswith("reference")}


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
