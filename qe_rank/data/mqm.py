"""Professionals' MQM error spans for WMT20 and WMT21 (Freitag et al., 2021), in Google's TSV layout."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from qe_rank.data.corpus import Record, Split
from qe_rank.data.penalties import Error, Rated, rated_rows, weigh
from qe_rank.data.published import PublishedCorpus, document_splits
from qe_rank.data.releases import read_bytes
from qe_rank.data.spans import Range, project
from qe_rank.data.wmt22 import WMT22
from qe_rank.errors import UserError
from qe_rank.formats.delimited import QUOTED
from qe_rank.formats.text import segment, split_lines
from qe_rank.text.values import Side

COLUMNS = ("system", "doc", "doc_id", "rater", "source", "target", "category", "severity")
OTHER_NAMES = {"docsegid": "doc_id"}  # in later years' files
HUMAN_SYSTEM = re.compile(r"human\b.*|ref\.?[a-z]?|reference", re.IGNORECASE)
DEV_SHARE = 0.1


class Line(NamedTuple):
    """One error, or one rater's word that there is none. `<v>` and `</v>` enclose it in a text."""

    where: str
    system: str
    document: str
    segment_id: str
    rater: str
    source: str
    translation: str
    category: str
    severity: str


class MqmNews(PublishedCorpus):
    """News, with 10 to 17 translations of each source. A tenth of each year's documents are dev."""

    NAME = "MQM news"
    PAIRS = ("en-de", "zh-en", "en-ru")
    RELEASE = WMT22

    def published_rows(self, pair: str, split: Split) -> Iterator[Record]:
        if split == "test":
            return
        for edition in ("2021-news",) if pair == "en-ru" else ("2020", "2021-news"):
            lines = self.published_lines(pair, edition)
            splits = document_splits((line.document for line in lines), dev=DEV_SHARE, test=0)
            lines = [line for line in lines if splits[line.document] == split]
            yield from merge_lines(lines, even_out=split == "train")

    def published_lines(self, pair: str, edition: str) -> list[Line]:
        name = f"train-dev_data/task1_word-level/train/{pair}_mqm/{pair}-train-{edition}.tar.gz"
        archive = self.release.archive(name)
        return parse_lines(archive.only(".tsv"), archive.where)

    def file_rows(self, path: Path) -> Iterator[Record]:
        return merge_lines(parse_lines(read_bytes(path), str(path)))


class MqmTed(MqmNews):
    """TED talks, with 14 or 15 translations of each source. All of it is test."""

    NAME = "TED MQM"
    evaluation_only = True

    def published_rows(self, pair: str, split: Split) -> Iterator[Record]:
        return merge_lines(self.published_lines(pair, "2021-ted") if split == "test" else [])


def parse_lines(content: bytes, name: str) -> list[Line]:
    """Tabs always part fields here, and the comments at a line's end may be missing."""
    header, *rows = split_lines(content, name) or [""]
    titles = [OTHER_NAMES.get(title, title) for title in map(str.strip, header.lower().split("\t"))]
    if missing := [title for title in COLUMNS if title not in titles]:
        raise UserError(f"{name} is not in MQM's layout: its first line names no column {missing[0]!r}.")
    places = [titles.index(title) for title in COLUMNS]
    needed, lines = max(places) + 1, []
    for number, row in enumerate(rows, 2):
        if len(cells := row.split("\t")) >= needed:
            lines.append(Line(f"{name}, line {number}", *[cells[place] for place in places]))
        elif row.strip():
            raise UserError(f"{name}, line {number}: {len(cells)} fields, but the header has {len(titles)}.")
    return lines


def merge_lines(lines: Sequence[Line], *, even_out: bool = False) -> Iterator[Record]:
    """One row for each system's translation of each segment. See `rated_rows` for `even_out`."""
    segments: dict[tuple[str, str, str], list[Line]] = {}
    for line in lines:
        segments.setdefault((line.system, line.document, line.segment_id), []).append(line)
    rows = rated_rows(list(map(_rated, segments.values())), even_out=even_out)
    for (system, document, _), row in zip(segments, rows, strict=True):
        name = system.removeprefix("hyp.")
        yield row | {
            "system": name,
            "document": document,
            "human": bool(HUMAN_SYSTEM.fullmatch(name)),
        }


def _rated(lines: list[Line]) -> Rated:
    sources = [_unmark(line.source) for line in lines]
    translations = [_unmark(line.translation) for line in lines]
    source = segment(sources[0][0].strip(), lines[0].where)
    translation = segment(_unedited(lines, [text.strip() for text, _ in translations]), lines[0].where)
    ratings: dict[str, list[Error]] = {line.rater: [] for line in lines}
    for line, in_source, in_translation in zip(lines, sources, translations, strict=True):
        if weight := weigh(line.category, line.severity, line.where):
            side: Side = "source" if in_source[1] or _is_omission(line) else "translation"
            (written, marked), text = (
                (in_source, source) if side == "source" else (in_translation, translation)
            )
            start, end = project([marked], written, text)[0] if marked else (0, 0)
            ratings[line.rater].append(Error(side, start, end, *weight))
    return Rated(source, translation, ratings)


def _unedited(lines: list[Line], texts: list[str]) -> str:
    """The system's wording. In 2020, raters typed what was left out into their copy, and some slipped."""
    if len(set(texts)) == 1:
        return texts[0]
    completed = {line.rater for line in lines if _is_omission(line)}
    copies = {(line.rater, text) for line, text in zip(lines, texts, strict=True)}
    raters = Counter(text for _, text in copies)
    trusted = {text for rater, text in copies if rater not in completed}
    return min(raters, key=lambda text: (text not in trusted, -raters[text], len(text), text))


def _is_omission(line: Line) -> bool:
    return "omission" in line.category.lower() or "omitted" in line.category.lower()


def _unmark(field: str) -> tuple[str, Range | None]:
    """The plain text, and the range that was marked in it. A mark that is never closed runs to the end."""
    if '""' in field:  # some files went through a CSV writer
        field = (match[1] if (match := QUOTED.fullmatch(field)) else field).replace('""', '"')
    before, opened, rest = field.partition("<v>")
    if not opened:
        return field.replace("</v>", ""), None
    inside, _, after = rest.partition("</v>")
    before, inside, after = (part.replace("<v>", "").replace("</v>", "") for part in (before, inside, after))
    return before + inside + after, (len(before), len(before) + len(inside))
