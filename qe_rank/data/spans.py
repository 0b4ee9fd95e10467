"""Error spans as corpora store them, and moving them between two spellings of a text."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import TypedDict

from rapidfuzz.distance import Indel

from qe_rank.text.values import SEVERITIES, Severity, Side

Range = tuple[int, int]  # the end is exclusive


class StoredSpan(TypedDict):
    """An entry in the column `spans`."""

    side: Side
    start: int
    end: int
    severity: Severity


def merge_spans(side: Side, text: str, marks: Iterable[tuple[int, int, Severity]]) -> list[StoredSpan]:
    """Spans in order that do not overlap or end in spaces. Each character takes its worst severity."""
    levels = bytearray(len(text))
    for start, end, severity in sorted(marks, key=lambda mark: SEVERITIES.index(mark[2])):
        levels[start:end] = bytes([SEVERITIES.index(severity) + 1]) * len(levels[start:end])
    spans: list[StoredSpan] = []
    for run in re.finditer(rb"\x01+|\x02+|\x03+", levels):
        marked = text[run.start() : run.end()]
        if marked.strip():
            start, end = run.end() - len(marked.lstrip()), run.start() + len(marked.rstrip())
            spans.append({"side": side, "start": start, "end": end, "severity": SEVERITIES[run[0][0] - 1]})
    return spans


def project(ranges: Sequence[Range], written: str, text: str) -> list[Range]:
    """Where ranges of `written` lie in `text`, which is nearly the same. One that `text` lacks is empty."""
    if written == text:
        return list(ranges)
    blocks = Indel.opcodes(written, text).as_matching_blocks()
    projected = []
    for start, end in ranges:
        shared = [
            (block.b + max(0, start - block.a), block.b + min(block.size, end - block.a))
            for block in blocks
            if block.a < end and start < block.a + block.size
        ]
        projected.append((shared[0][0], shared[-1][1]) if shared else (0, 0))
    return projected


def locate_tokens(tokens: Sequence[str], text: str) -> list[Range]:
    """Where each token of a tokenised copy lies in `text`. Escapes such as `&quot;` are undone."""
    places = [place for place, character in enumerate(text) if not character.isspace()]
    ranges, joined = [], ""
    for token in tokens:
        spelling = token if token in text else html.unescape(token)
        ranges.append((len(joined), len(joined) + len(spelling)))
        joined += spelling
    found = project(ranges, joined, "".join(text.split()))
    return [(places[start], places[end - 1] + 1) if start < end else (0, 0) for start, end in found]


def join_neighbours(ranges: Iterable[Range], text: str) -> list[Range]:
    """Join the ranges, given in order, that have only spaces between them. Empty ones are dropped."""
    joined: list[Range] = []
    for start, end in ranges:
        if start < end:
            follows = bool(joined) and not text[joined[-1][1] : start].strip()
            joined.append((joined.pop()[0] if follows else start, end))
    return joined
