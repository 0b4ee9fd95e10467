"""XLIFF 1.2 and 2, and the forms of it that Trados, memoQ and Phrase save, segment by segment."""

import logging
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any, NamedTuple

from qe_rank.formats.code_names import has_only_codes, named_codes
from qe_rank.formats.columns import Columns, Record, UnitDetails
from qe_rank.formats.inline import marked_text
from qe_rank.formats.xml_stream import LANGUAGE, local_name, stream_elements

log = logging.getLogger(__name__)

UNITS = ("trans-unit", "unit")
LANGUAGE_KEYS = {"source": ("source-language", "srcLang"), "target": ("target-language", "trgLang")}
PHRASE_NAMESPACE = "http://www.memsource.com/mxlf/2.0"
# Phrase writes its codes as text. `{j}` only marks where two segments were joined.
PHRASE_CODES = re.compile(r"\{(?P<start>\d+|[biu^_]+)>|<(?P<end>\d+|[biu^_]+)\}|\{(?P<alone>\d+)\}|\{j\}")


class Part(NamedTuple):
    """A segment of a unit: its identifier if it has one, and the elements that hold its two texts."""

    identifier: str | None
    source: Any
    target: Any


def read_xliff(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record]:
    """Yield each segment that has text to translate. The columns are `id`, `source` and `target`."""
    roles = columns.locate(["id", "source", "target"], name)
    left_out = 0
    for number, unit in enumerate(stream_elements(file, name, "xliff", *UNITS), 1):
        scope = [unit, *unit.iterancestors()]
        is_wanted = (
            _inherited(scope, "translate") != "no" and unit.get("restype") != "x-gettext-domain-header"
        )
        data = {item.get("id"): item.text or "" for item in unit.iterfind("{*}originalData/{*}data")}
        typed_codes = PHRASE_CODES if PHRASE_NAMESPACE in unit.nsmap.values() else None
        for part in (parts := _parts(unit)):
            source, target = (marked_text(element, data, typed_codes) for element in part[1:])
            if not is_wanted or has_only_codes(source, target):
                left_out += 1
                continue
            identifier = "/".join(filter(None, [unit.get("id"), part.identifier]))
            codes = {"source": named_codes(source, source), "target": named_codes(source, target)}
            languages = {"source": _language(part.source, scope, "source")}
            languages["target"] = _language(part.target, scope, "target")
            yield Record(
                f"{name}, line {(unit if part.source is None else part.source).sourceline}",
                {"id": identifier, "source": source.text, "target": target.text},
                roles,
                UnitDetails(number, f"segment {part.identifier}" if len(parts) > 1 else "", codes, languages),
            )
    if left_out:
        log.info(f"Left out {left_out:,} of the segments in {name}: they have no text to translate.")


def _parts(unit: Any) -> list[Part]:
    if local_name(unit) == "unit":
        segments = unit.findall("{*}segment")
        return [
            Part(
                segment.get("id") or (str(number) if len(segments) > 1 else None),
                _child(segment, "source"),
                _child(segment, "target"),
            )
            for number, segment in enumerate(segments, 1)
        ]
    target = _child(unit, "target")
    sources, targets = _markers(_child(unit, "seg-source")), _markers(target)
    if not sources or (not targets and marked_text(target).text):  # a target may be left in one piece
        return [Part(None, _child(unit, "source"), target)]
    return [Part(identifier, marker, targets.get(identifier)) for identifier, marker in sources.items()]


def _child(parent: Any, tag: str) -> Any:
    """Return the first child of that name in XLIFF's namespace, or None."""
    return next(parent.iterchildren(parent.tag[: parent.tag.rfind("}") + 1] + tag), None)


def _markers(element: Any) -> dict[str, Any]:
    """Return XLIFF 1.2's segment markers by their `mid`, or by their order if two have the same."""
    markers = (
        [] if element is None else [mark for mark in element.iter("{*}mrk") if mark.get("mtype") == "seg"]
    )
    by_mid = {marker.get("mid"): marker for marker in markers}
    if None in by_mid or len(by_mid) < len(markers):
        return {str(number): marker for number, marker in enumerate(markers, 1)}
    return by_mid


def _language(element: Any, scope: list[Any], side: str) -> str:
    """Return the language that a side's element names, or else the one that its file does."""
    holders = () if element is None else chain([element], element.iterancestors("{*}target", "{*}seg-source"))
    named = next(filter(None, (holder.get(LANGUAGE) for holder in holders)), "")
    return named or _inherited(scope[-2:], *LANGUAGE_KEYS[side])


def _inherited(scope: list[Any], *keys: str) -> str:
    """Return the value that the nearest element gives one of the attributes."""
    return next(filter(None, (element.get(key) for element in scope for key in keys)), "")
