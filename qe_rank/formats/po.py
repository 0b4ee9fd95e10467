"""gettext PO catalogues, entry by entry. Each plural form is a segment."""

import gettext
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

import polib

from qe_rank.errors import UserError
from qe_rank.formats.columns import Columns, Record, UnitDetails
from qe_rank.formats.text import decode_lines

TITLES = ["context", "plural_form", "fuzzy", "source", "target"]
KEYWORD = re.compile(r"\s*(?:#~\s*)?(msgstr|\")")
WHOLE_LINE = re.compile(r'(msg\w+(?:\[\d\])?)?\s*("(?:[^"\\]|\\.)*+")')
# polib would end a line at each of these, so lone surrogates stand in for them while it reads.
SHIELDS = {ord(character): 0xD800 + n for n, character in enumerate("\r\v\f\x1c\x1d\x1e\x85\u2028\u2029")}
UNSHIELDS = {shield: character for character, shield in SHIELDS.items()}
PLACEHOLDER = re.compile(r"%(?:\(\w+\)|\d+\$)?[l']*[dius]|\{\w*\}")
COUNT = re.compile(r"[diu]$|count|num|\bn\b")


class Entry(NamedTuple):
    """An entry as it is in the file: the number of its first line, and its lines with their comments."""

    first_line: int
    lines: list[str]


def read_po(file: IO[bytes], name: str, columns: Columns, encoding: str) -> Iterator[Record]:
    """Yield each message's forms. The header and obsolete entries are left out."""
    roles = columns.locate(TITLES, name)
    header: dict[str, str] = {}
    counts = _counts_by_form(header, name)
    lines = decode_lines(file, name, po_encoding(file, encoding))
    for number, entry in enumerate(split_entries(lines), 1):
        catalogue, line = _parse(entry, name)
        if catalogue.metadata:
            header, counts = catalogue.metadata, _counts_by_form(catalogue.metadata, name)
        languages = {
            "source": _code(header.get("X-Source-Language")),
            "target": _code(header.get("Language")),
        }
        is_fuzzy = any(re.match(r"\s*#,.*\bfuzzy\b", text) for text in entry.lines)
        for message in catalogue:
            for form, source, target in _forms(message, counts):
                values = [message.msgctxt or "", form, "fuzzy" * is_fuzzy, source, target]
                fields = {
                    title: value.translate(UNSHIELDS) for title, value in zip(TITLES, values, strict=True)
                }
                details = UnitDetails(number, form and f"msgstr[{form}]", languages=languages)
                yield Record(f"{name}, line {line}", fields, roles, details)


def po_encoding(file: IO[bytes], given: str) -> str:
    """Return the encoding that the header declares, unless another than the default was given."""
    file.seek(0)
    start = file.read(1 << 16).decode("latin-1")
    file.seek(0)
    return polib.detect_encoding(f"\n{start}") if given == "utf-8" else given  # no path has that first line


def split_entries(lines: Iterable[str]) -> Iterator[Entry]:
    """Group a catalogue's lines into entries. A blank line stays with the entry before it."""
    entry, is_complete = Entry(1, []), False
    for number, line in enumerate(lines, 1):
        keyword = KEYWORD.match(line)
        if is_complete and line.strip() and not keyword:
            yield entry
            entry, is_complete = Entry(number, []), False
        is_complete = is_complete or bool(keyword and keyword[1] == "msgstr")
        entry.lines.append(line)
    if entry.lines:
        yield entry


def _parse(entry: Entry, name: str) -> tuple[Any, int]:
    """Return the entry as a catalogue of one message or none, and the line where that message starts."""
    statements = {}
    for number, line in enumerate(map(str.strip, entry.lines), entry.first_line):
        if match := WHOLE_LINE.fullmatch(line):
            statements[number] = f"{match[1] or ''} {match[2]}".translate(SHIELDS)
        elif line and not line.startswith("#"):
            raise UserError(
                f"{name}, line {number} is not PO: a keyword and a whole quoted text should be there."
            )
    start = min(statements, default=entry.first_line)
    if statements and not any(text.startswith("msgstr") for text in statements.values()):
        raise UserError(f"{name}, line {start}: the entry has no msgstr.")
    try:
        return polib.pofile("\n".join(["", *statements.values()]), encoding="utf-8"), start
    except OSError as error:
        raise UserError(f"{name}, line {start}: the entry is not valid PO.") from error


def _counts_by_form(header: dict[str, str], name: str) -> dict[int, list[int]]:
    """Return the counts up to 200 that take each plural form. A header without a rule has English's."""
    rule = re.search(r"plural\s*=([^;]+)", header.get("Plural-Forms", ""))
    counts = defaultdict(list)
    try:
        form_of = gettext.c2py(rule[1] if rule and "EXPRESSION" not in rule[1] else "n != 1")
        for count in range(201):
            counts[form_of(count)].append(count)
    except (ValueError, ZeroDivisionError) as error:
        raise UserError(f"{name}: its header's Plural-Forms has no valid rule ({error}).") from error
    return counts


def _forms(message: Any, counts: dict[int, list[int]]) -> Iterator[tuple[str, str, str]]:
    """Yield each form's number (blank without plurals), the source that it translates, and its text."""
    if not message.msgid_plural:
        yield "", message.msgid, message.msgstr or message.msgstr_plural.get(0, "")
    else:
        for form, target in sorted((message.msgstr_plural or {0: message.msgstr}).items()):
            yield str(form), _plural_source(message, counts[form], target), target


def _plural_source(message: Any, counts: list[int], target: str) -> str:
    """Return the source of the form that is used for these counts."""
    is_for_one_count = len(counts) == 1 or counts == [0, 1]
    # Russian's form for 1 is also for 21, so it cannot translate "One file".
    is_singular = 1 in counts and 2 not in counts and (is_for_one_count or PLACEHOLDER.search(message.msgid))
    source = message.msgid if is_singular else message.msgid_plural
    if is_singular and len(PLACEHOLDER.findall(source)) < len(PLACEHOLDER.findall(target)):
        source = message.msgid_plural
    placeholders = set(PLACEHOLDER.findall(source))
    missing = placeholders - set(PLACEHOLDER.findall(target))
    if is_for_one_count and target and len(missing) == 1:  # gettext lets such a form spell its count out
        (placeholder,) = missing
        if len(placeholders) == 1 or COUNT.search(placeholder):
            return source.replace(placeholder, str(counts[-1]))
    return source


def _code(locale: str | None) -> str:
    """Return a language code for a locale's name: `pt-BR` for `pt_BR.UTF-8`, `sr-Latn` for `sr@latin`."""
    language, *region = re.split(r"[.@]", locale or "")[0].split("_")
    return "-".join([language, *["Latn"] * (locale or "").endswith("@latin"), *region])
