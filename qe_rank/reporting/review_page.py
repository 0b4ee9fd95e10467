"""The page on which a person reviews the lowest scores: one file, with each finding marked in its text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from qe_rank.reporting.pages import render
from qe_rank.reporting.review import Scored, Worst
from qe_rank.reporting.table import Table
from qe_rank.text.values import PASS_LINE, SEVERITIES, InlineCode, Side, Span


class Piece(NamedTuple):
    """A stretch of text that lies in the same findings, or an inline code.

    Args:
        text: The characters, or the code's name.
        kinds: The kinds of those findings.
        severity: The worst of their severities.
        is_code: Whether it is a code, which is no part of the text.
    """

    text: str
    kinds: str = ""
    severity: str = ""
    is_code: bool = False


def review_page(summary: Table, worst: Worst, signature: str) -> str:
    """Return the page's HTML."""
    rows = worst.segments()
    return render(
        "review.html",
        title="Review",
        script=files(__package__).joinpath("review.js").read_text("utf-8"),
        summary=summary,
        rows=rows,
        total=worst.seen,
        flag_counts=Counter(flag for row in rows for flag in _flags(row)).most_common(),
        has_systems=len({row.system for row in rows}) > 1,
        pass_line=PASS_LINE,
        signature=signature,
        flags=_flags,
        side_pieces=_side_pieces,
    )


def _flags(row: Scored) -> list[str]:
    """Return what a row can be filtered by: its flags, and the kinds of the model's findings."""
    return list(dict.fromkeys([*row.assessment.flags, *(error.kind for error in row.assessment.errors)]))


def _side_pieces(row: Scored, side: Side) -> Iterator[Piece]:
    spans = [error for error in row.assessment.errors if error.side == side]
    return pieces(getattr(row.assessment, side), spans, getattr(row.segment, f"{side}_codes"))


def pieces(text: str, spans: Sequence[Span], codes: Sequence[InlineCode]) -> Iterator[Piece]:
    """Cut a text wherever a span starts or ends, or a code stands. Spans may overlap."""
    starting = sorted(spans, key=lambda span: span.start, reverse=True)
    waiting = sorted(codes, key=lambda code: code.position)[::-1]
    cuts = {0, len(text), *(code.position for code in codes)}
    cuts.update(edge for span in spans for edge in (span.start, span.end))
    covering: list[Span] = []
    for start, end in pairwise([*sorted(cuts), None]):
        while waiting and waiting[-1].position == start:
            yield Piece(waiting.pop().name, is_code=True)
        while starting and starting[-1].start == start:
            covering.append(starting.pop())
        if part := text[start:end]:
            covering = [span for span in covering if span.end > (start or 0)]
            kinds = ", ".join(dict.fromkeys(span.kind for span in covering))
            yield Piece(
                part, kinds, max((span.severity for span in covering), key=SEVERITIES.index, default="")
            )
