"""N-best lists: Moses's and Marian's, fairseq's output, and JSON Lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from qe_rank.errors import UserError
from qe_rank.formats.columns import Columns, Record
from qe_rank.formats.json_rows import read_json
from qe_rank.formats.numbered_candidates import Entry, Sources, gather
from qe_rank.formats.text import lines_of_each, name_of, segment

MOSES = re.compile(r"\s*(\d{1,15})\s*\|\|\|")
FAIRSEQ = re.compile(r"([SHD])-(\d{1,15})\t(.*)", re.DOTALL)
JSON = re.compile(r"\s*(\{(?!')|\[\s*(\{|$))")  # fairseq logs Python dicts, and times in brackets


def read_nbest(path: Path, sources: Path | None, encoding: str) -> Iterator[Record]:
    """Yield each source with its candidates, in the order of the sources."""
    *source_lines, content = lines_of_each([sources, path] if sources else [path], encoding)
    given = Sources(name_of(sources), *source_lines) if sources else None
    name, start = name_of(path), []
    for line in content:
        start.append(line)
        if line.strip():
            break
    first, content = "".join(start), chain(start, content)
    if JSON.match(first):
        return _from_json(content, name, given)
    return gather((_moses if MOSES.match(first) else _fairseq)(content, name), name, given)


def candidate_texts(cell: Any, where: str) -> list[str]:
    """Return the texts in a list of texts, or of objects with a `text`."""
    if not isinstance(cell, list):
        raise UserError(f"{where} should be a list of texts.")
    return [segment(item.get("text", item) if isinstance(item, dict) else item, where) for item in cell]


def _moses(content: Iterable[str], name: str) -> Iterator[Entry]:
    width = 0
    for number, line in enumerate(content, 1):
        if line.strip():
            fields = line.split("|||")
            width = width or len(fields)
            if not MOSES.match(line) or len(fields) != width:
                raise UserError(
                    f"{name}, line {number}: expected a number, then {width - 1} fields after |||."
                )
            yield int(fields[0]), "H", segment(fields[1].strip(), f"{name}, line {number}")


def _fairseq(content: Iterable[str], name: str) -> Iterator[Entry]:
    """Yield the sources and hypotheses. Other lines are its log, references and token scores."""
    any_line = any_entry = False
    for number, line in enumerate(content, 1):
        any_line |= bool(line.strip())
        if match := FAIRSEQ.match(line):
            any_entry, text = True, match[3] if match[1] == "S" else match[3].partition("\t")[2]
            yield int(match[2]), match[1], segment(text, f"{name}, line {number}")
    if any_line and not any_entry:
        raise UserError(f"{name} is not a Moses or Marian n-best list, fairseq's output or JSON Lines.")


def _from_json(content: Iterator[str], name: str, sources: Sources | None) -> Iterator[Record]:
    if not sources:
        yield from read_json(content, name, Columns(("source", "candidates")))
        return
    records = read_json(content, name, Columns(("candidates",), ("source",)))
    pairs = zip_longest(sources.lines, records)
    for number, (source, record) in enumerate(pairs, 1):
        if source is None or record is None:
            fewer, more = number - 1, number + sum(1 for _ in pairs)
            ours, theirs = (fewer, more) if source is None else (more, fewer)
            raise UserError(f"{sources.name} has {ours} segments, but {name} has {theirs}.")
        if any(text.strip() != source.strip() for text in record.values("source", segment)):
            raise UserError(f"{record.where} has another source than {sources.name}, line {number}.")
        yield Record(
            record.where, record.fields | {"source": source}, {**record.columns, "source": ["source"]}
        )
