"""Match candidates that come numbered, in any order, with their sources."""

import html
import logging
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from qe_rank.errors import UserError
from qe_rank.formats.columns import Record
from qe_rank.formats.text import segment

log = logging.getLogger(__name__)

SPECIAL_TOKEN = re.compile(
    r"</?\w{1,12}>|__\w{2,12}__|\[[a-z]{2}_[A-Z]{2}\]|>>\w{2,12}<<"
)  # `<unk>`, languages
LEAST_SIMILARITY = 0.7  # the share of its letters that a source has in common with fairseq's form of it
ROLES = {"source": ["source"], "candidates": ["candidates"]}

Entry = tuple[int, str, str]  # the source's number from 0, the kind of line in fairseq's terms, and its text


class Sources(NamedTuple):
    """The name and the lines of the sources' file."""

    name: str
    lines: Iterator[str]


def gather(entries: Iterable[Entry], name: str, sources: Sources | None) -> Iterator[Record]:
    """Group the entries by source in a nameless database, which goes to disk if they are many."""
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE entries (source, kind, text, letters)")
        database.execute("CREATE INDEX by_source ON entries (source, kind)")
        database.execute("CREATE INDEX by_letters ON entries (letters) WHERE letters IS NOT NULL")
        rows = (
            (number, kind, text, _letters(text) if kind == "S" else None) for number, kind, text in entries
        )
        database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)
        yield from (
            _beside_sources(database, name, sources) if sources else _with_listed_sources(database, name)
        )


def _with_listed_sources(database: sqlite3.Connection, name: str) -> Iterator[Record]:
    """Yield the sources that fairseq printed. If some numbers are missing, each record has its `id`."""
    present, needed = _extent(database)
    if present < needed and _find(database, needed - 1, "S"):
        log.warning(f"{name} has {present:,} of the numbers 0 to {needed - 1:,}. Only those get a line.")
    for (number,) in database.execute("SELECT DISTINCT source FROM entries ORDER BY source"):
        if not (listed := _find(database, number, "S")):
            raise UserError(
                f"{name} does not hold source {number}. Give the sources' file too, with a line for each "
                f"number from 0 to {needed - 1}, blank where there is no candidate."
            )
        fields = {"source": listed[0], "candidates": _candidates(database, number)}
        yield Record(f"{name}, source {number}", ({"id": number} if present < needed else {}) | fields, ROLES)


def _beside_sources(database: sqlite3.Connection, name: str, sources: Sources) -> Iterator[Record]:
    _, needed = _extent(database)
    advice = " Leave out -s to use the sources that it lists." * bool(_find(database, needed - 1, "S"))
    count, missing = 0, None
    for count, source in enumerate(sources.lines, 1):
        where = f"{sources.name}, line {count}"
        if _contradicts(database, count - 1, segment(source, where)):
            raise UserError(f"{where} contradicts the line S-{count - 1} of {name}.{advice}")
        candidates = _candidates(database, count - 1)
        missing = missing or (where if source.strip() and not candidates else None)
        yield Record(where, {"source": source, "candidates": candidates}, ROLES)
    if needed > count:
        raise UserError(
            f"{sources.name} has {count} segments, but {name} counts from 0 to {needed - 1}.{advice}"
        )
    if missing:
        raise UserError(f"{missing} has no candidate in {name}, which counts from 0 to {needed - 1}.{advice}")


def _contradicts(database: sqlite3.Connection, number: int, source: str) -> bool:
    """Return whether fairseq printed another source for this number, beyond what preprocessing explains."""
    if not (printed := _find(database, number, "S")):
        return False
    listed, given = _letters(printed[0]), _letters(source)
    if listed == given:
        return False
    if "<unk>" in printed[0]:
        return LCSseq.similarity(listed, given) < LEAST_SIMILARITY * len(listed)
    is_elsewhere = database.execute("SELECT 1 FROM entries WHERE letters = ?", (given,)).fetchone()
    return bool(is_elsewhere) or LCSseq.normalized_similarity(listed, given) < LEAST_SIMILARITY


def _letters(text: str) -> str:
    """Return a text's letters and digits, which tokenising, subwords and truecasing leave alone."""
    plain = unicodedata.normalize("NFKD", html.unescape(SPECIAL_TOKEN.sub("", text))).casefold()
    return "".join(filter(str.isalnum, plain))


def _extent(database: sqlite3.Connection) -> tuple[int, int]:
    """Return how many sources have an entry, and one more than the highest number."""
    return database.execute(
        "SELECT count(DISTINCT source), coalesce(max(source) + 1, 0) FROM entries"
    ).fetchone()


def _candidates(database: sqlite3.Connection, number: int) -> list[str]:
    return _find(database, number, "D") or _find(database, number, "H")  # D is H, detokenised


def _find(database: sqlite3.Connection, number: int, kind: str) -> list[str]:
    query = "SELECT text FROM entries WHERE source = ? AND kind = ? ORDER BY rowid"
    return [text for (text,) in database.execute(query, (number, kind))]
