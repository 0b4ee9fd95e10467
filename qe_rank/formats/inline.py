"""The text of an XLIFF or TMX segment, and the inline codes that stand in it for tags and placeholders."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from lxml import etree

from qe_rank.formats.xml_stream import local_name

Kind = Literal["start", "end", "alone"]

WRAPPERS = ("g", "pc", "hi")  # they hold text
KINDS: dict[str, Kind] = {  # these hold the original format's markup, if anything
    **dict.fromkeys(("bpt", "bx", "sc"), "start"),
    **dict.fromkeys(("ept", "ex", "ec"), "end"),
    **dict.fromkeys(("ph", "x", "it", "ut"), "alone"),
}
BREAK_TYPE = re.compile(r"(xlf:|x-)?(lb|pb|cb|br|tab|(line|page)-?break)", re.IGNORECASE)
BREAK_CONTENT = re.compile(
    r"\s+|&nbsp;|</?(\w+:)?(br|hr|p|li|div|t[dhr]|tab|cr)\b.*|\{?\\(n|r|t|line|par|tab)\b.*"
)
MARK = "\0"  # stands for a code while the white space is tidied; XML cannot hold it
GAP = re.compile(r"[ \t\r\n\0]+")


class Code(NamedTuple):
    """An inline code.

    Args:
        kind: Whether it opens a pair, closes one, or stands alone.
        identifier: What the file gives the same code on both sides, if anything.
        content: The markup that it stands for, if the file tells.
        is_break: Whether it parts words, as a line break does.
        position: How many characters of the text come before it.
    """

    kind: Kind
    identifier: str
    content: str = ""
    is_break: bool = False
    position: int = 0


class MarkedText(NamedTuple):
    """A segment's text, and the codes that were taken out of it."""

    text: str
    codes: list[Code]


def marked_text(
    element: Any, original_data: Mapping[str, str] | None = None, typed_codes: re.Pattern[str] | None = None
) -> MarkedText:
    """Return an element's text and codes. Line breaks are layout, and tracked deletions are not read.

    Args:
        element: Such as a `source` or a `seg`. None gives blank text.
        original_data: XLIFF 2's markup, by the name that a code's `dataRef` gives.
        typed_codes: Finds codes that a vendor writes as text, in a group named for their kind.
    """
    if element is None:
        return MarkedText("", [])
    pieces = _pieces(element, original_data or {}) if len(element) else iter([element.text])
    texts, codes = [], []
    for piece in _split_typed(pieces, typed_codes) if typed_codes else pieces:
        if isinstance(piece, Code):
            codes.append(piece)
            texts.append(MARK + " " * piece.is_break)
        elif piece:
            texts.append(piece)
    return _tidy("".join(texts), codes)


def _pieces(root: Any, original_data: Mapping[str, str]) -> Iterator[str | Code | None]:
    starts: dict[str, str] = {}  # each start code's identifier, by the name that its end code gives it
    walker = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, node in walker:
        tag = local_name(node) if event in ("start", "end") else ""
        if tag in WRAPPERS:
            content = original_data.get(node.get(f"dataRef{event.title()}"), "")
            yield Code("start" if event == "start" else "end", node.get("id") or node.get("x", ""), content)
        if event != "start":
            yield None if node is root else node.tail
        elif tag in KINDS:
            walker.skip_subtree()
            yield _code(node, KINDS[tag], original_data, starts)
        elif _is_deleted(node):
            walker.skip_subtree()
        else:
            yield " " if tag == "cp" else node.text  # `cp` is a control character that XML cannot hold


def _code(node: Any, kind: Kind, original_data: Mapping[str, str], starts: dict[str, str]) -> Code:
    identifier = node.get("id") or node.get("x", "")
    if node.get("xid", "").startswith("lockTU_"):  # Trados numbers locked content anew on each side
        identifier = "locked"
    pair = node.get("rid") or node.get("i") or node.get("startRef") or identifier
    if kind == "start":
        starts[pair] = identifier
    elif kind == "end":
        identifier = starts.get(pair, identifier or node.get("startRef", ""))
    markup = "".join(filter(None, [node.text, *(child.tail for child in node)]))  # without any `sub`
    equivalent = node.get("equiv-text") or node.get("equiv") or ""
    content = markup or original_data.get(node.get("dataRef")) or equivalent
    is_break = any(BREAK_TYPE.fullmatch(node.get(key, "")) for key in ("ctype", "type", "subType")) or any(
        BREAK_CONTENT.fullmatch(text.lower()) for text in (content, equivalent)
    )
    return Code(kind, identifier, content, is_break)


def _is_deleted(node: Any) -> bool:
    """Return whether it is a tracked deletion, as Trados or memoQ marks one."""
    return node.get("mtype") == "x-sdl-deleted" or node.get("{MQXliff}tctype") == "del"


def _split_typed(
    pieces: Iterator[str | Code | None], pattern: re.Pattern[str]
) -> Iterator[str | Code | None]:
    for piece in pieces:
        if not isinstance(piece, str):
            yield piece
            continue
        done = 0
        for match in pattern.finditer(piece):
            kind: Any = match.lastgroup
            yield piece[done : match.start()]
            yield Code(kind, match[kind], match[0]) if kind else " "
            done = match.end()
        yield piece[done:]


def _tidy(marked: str, codes: list[Code]) -> MarkedText:
    """Make one space of each gap that has a line break or a code, and find where the codes stand."""

    def gap(match: re.Match[str]) -> str:
        if MARK not in match[0] and "\n" not in match[0]:
            return match[0]
        before, *rest = match[0].split() if match[0][0] == MARK else ["", *match[0].split()]
        return before + " " * bool(match[0].strip(MARK)) + "".join(rest)

    parts = (GAP.sub(gap, marked) if codes or "\n" in marked else marked).split(MARK)
    for place, code in enumerate(codes):
        # A lone code that says nothing of itself is seldom inside a word.
        is_between_words = parts[place][-1:].isalnum() and parts[place + 1][:1].isalnum()
        if code.kind == "alone" and not code.content and is_between_words:
            parts[place + 1] = " " + parts[place + 1]
    whole = "".join(parts)
    text, position, placed = whole.strip(), len(whole.lstrip()) - len(whole), []
    for code, part in zip(codes, parts, strict=False):
        position += len(part)
        placed.append(code._replace(position=min(max(position, 0), len(text))))
    return MarkedText(text, placed)
