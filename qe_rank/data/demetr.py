"""DEMETR (Karpinska et al., 2022): right translations into English, each with many kinds of edit."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Levenshtein

from qe_rank.data.corpus import UNEDITED, Limit, Paths, Record, Split, as_columns, as_rows
from qe_rank.data.json_files import fields_of, parse_json_list
from qe_rank.data.penalties import PENALTIES, WORST_PENALTY, label_of
from qe_rank.data.published import PublishedCorpus
from qe_rank.data.releases import GITHUB, Release, read_bytes
from qe_rank.data.spans import StoredSpan, merge_spans
from qe_rank.errors import UserError
from qe_rank.formats.text import segment
from qe_rank.text.values import Severity

COMMIT = "9b31cfe92b2fee26d3d7532aea349af31a63f93e"
MAIN_KINDS = ("negation", "antonym", "numbers_replaced", "ne_replaced", "noun_removed", "addition")
LANGUAGES = {
    "chinese_simple": "zh",
    "czech": "cs",
    "french": "fr",
    "german": "de",
    "hindi": "hi",
    "italian": "it",
    "japanese": "ja",
    "polish": "pl",
    "russian": "ru",
    "spanish": "es",
}


class Demetr(PublishedCorpus):
    """Odd ids are dev and even ids test. Each sentence also has a row of the kind `unedited`.

    Args:
        kinds: The edits to read, named as the files are after their ids. The default is all of them.
    """

    NAME = "DEMETR"
    PAIRS = tuple(f"{code}-en" for code in LANGUAGES.values())
    RELEASE = Release("demetr", f"{GITHUB}/marzenakrp/demetr/{COMMIT}")
    evaluation_only = True

    def __init__(
        self,
        limit: Limit,
        *,
        kinds: list[str] | None = None,
        pairs: list[str] | None = None,
        dev: Paths = None,
        test: Paths = None,
        url: str | None = None,
    ) -> None:
        super().__init__(limit, pairs=pairs, dev=dev, test=test, url=url)
        self.kinds, self._files = kinds, dict[str, list[dict[str, Any]]]()
        known = sorted(map(_kind, self.RELEASE.checksums))
        if not self.has_user_files and (unknown := [kind for kind in kinds or () if kind not in known]):
            raise UserError(f"DEMETR has no kind {unknown[0]!r}. It has {', '.join(known)}.")

    def read(self, split: Split) -> dict[str, list]:
        """Every file repeats the unedited translations, which are kept once."""
        keys = ("pair", "source", "translation", "kind")
        rows = as_rows(super().read(split))
        return as_columns(list({tuple(row[key] for key in keys): row for row in rows}.values()))

    def published_rows(self, pair: str, split: Split) -> Iterator[Record]:
        if not self._files:
            names = [name for name in self.release.names("dataset/") if self._wanted(_kind(name))]
            self._files = {name: parse_json_list(self.release.read(name), name) for name in names}
        for name, items in self._files.items():
            in_split = (item for item in items if item["id"] % 2 == (split == "dev"))
            yield from self._rows((item for item in in_split if _pair(item) == pair), name)

    def file_rows(self, path: Path) -> Iterator[Record]:
        return self._rows(parse_json_list(read_bytes(path), str(path)), str(path))

    def _wanted(self, kind: str) -> bool:
        return self.kinds is None or kind in self.kinds

    def _rows(self, items: Iterable[dict[str, Any]], name: str) -> Iterator[Record]:
        with fields_of(name, "DEMETR"):
            for item in items:
                source, right, edited = (segment(item[f"{key}_sent"], name) for key in ("src", "mt", "pert"))
                row: Record = {"pair": _pair(item), "source": source, "translation": right, "kind": UNEDITED}
                row |= {"label": 100.0, "spans": [], "harmful": False, "source_marked": True}
                yield row
                if item["pert_check"] and self._wanted(kind := _kind(item["pert_name"])):
                    verdict = {} if kind == "reference" else _verdict(right, edited, item["severity"])
                    yield row | {"translation": edited, "kind": kind} | verdict


def _verdict(right: str, edited: str, level: str) -> Record:
    """What an edit does to a row. DEMETR's `base` edits leave nothing of the translation."""
    severity: Severity = next((name for name in PENALTIES if name == level), "critical")
    return {
        "label": label_of(WORST_PENALTY if level == "base" else PENALTIES[severity]),
        "spans": _changed_words(right, edited, severity),
        "harmful": None if severity == "minor" else True,
        "source_marked": False,
    }


def _changed_words(right: str, edited: str, severity: Severity) -> list[StoredSpan]:
    words = list(re.finditer(r"\w+|\S", edited))
    edits = Levenshtein.opcodes(re.findall(r"\w+|\S", right), [word[0] for word in words])
    changed = [words[edit.dest_start : edit.dest_end] for edit in edits if edit.tag in ("replace", "insert")]
    return merge_spans("translation", edited, [(run[0].start(), run[-1].end(), severity) for run in changed])


def _kind(name: str) -> str:
    return re.sub(r"^.*?_id\d+_", "", name).removesuffix(".json")


def _pair(item: dict[str, Any]) -> str:
    return f"{LANGUAGES.get(item['lang_tag'], item['lang_tag'])}-en"
