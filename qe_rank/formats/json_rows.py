"""Tables in JSON: an object on each line, or one array of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from qe_rank.errors import UserError
from qe_rank.formats.columns import Columns, Record
from qe_rank.formats.text import valid_unicode

ARRAY_LIMIT = 100_000_000  # characters; unlike lines, an array is parsed whole
SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")  # as JSON escapes one


def read_json(lines: Iterable[str], name: str, columns: Columns) -> Iterator[Record]:
    """Yield each object as a record. The first one's keys are the header."""
    found: dict[str, list[str]] = {}
    for where, fields, has_surrogates in _values(lines, name):
        if not isinstance(fields, dict):
            raise UserError(f"{where} is not a JSON object. Each row must be one.")
        if has_surrogates:
            valid_unicode(json.dumps(fields, ensure_ascii=False), where)
        found = found or columns.locate(list(fields), where)
        if missing := [key for keys in found.values() for key in keys if key not in fields]:
            raise UserError(f"{where} has no {missing[0]!r}.")
        yield Record(where, fields, found)


def _values(lines: Iterable[str], name: str) -> Iterator[tuple[str, Any, bool]]:
    """Yield where each row is, its value, and whether it may hold half of a surrogate pair."""
    lines, is_first = iter(lines), True
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if is_first and line.lstrip().startswith("["):
            text = _whole(chain([line], lines), name)
            has_surrogates = bool(SURROGATE.search(text))
            for item, value in enumerate(_parse(text, name, number), 1):
                yield f"{name}, item {item}", value, has_surrogates
            return
        is_first = False
        yield f"{name}, line {number}", _parse(line.rstrip(), name, number), bool(SURROGATE.search(line))


def _whole(lines: Iterable[str], name: str) -> str:
    parts, size = [], 0
    for line in lines:
        parts.append(line.rstrip("\r\n"))
        if (size := size + len(line)) > ARRAY_LIMIT:
            raise UserError(f"{name} is an array of over {ARRAY_LIMIT:,} characters. Save it as JSON Lines.")
    return "\n".join(parts)


def _parse(text: str, name: str, first_line: int) -> Any:
    try:
        return json.loads(text, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        raise UserError(
            f"{name}, line {line} is not JSON. The file must hold one object on each line, or one array."
        ) from error
