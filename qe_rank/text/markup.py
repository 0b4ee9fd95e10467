"""Find what a translator must copy and not translate: placeholders, tags and addresses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import regex

# Every repeat is possessive, and is bounded or ends at the character that opens it, so time is linear.
ADDRESS_LETTER = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]]"
PATTERNS = {
    "tag": r"""<(?P<closing>/)?(?P<element>[A-Za-z][\w:.-]*+|\d++)(?P<attributes>\s[^<>]*+|/)?>
        | <!--[^<>]*+-->""",
    "address": rf"""(?<![A-Za-z0-9])(?i:(?:https?|s?ftp|file)://|www\.)
        (?:[{ADDRESS_LETTER}\-.~:/?\#@!$&*+,;=%]|\({ADDRESS_LETTER}*+\)|\{{\w*+\}})++
        | (?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]++@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++""",
    "choice": r"\{\s*+(?P<argument>\w++)\s*+,\s*+(?P<type>plural|selectordinal|select)\s*+,",
    "placeholder": r"""\{\{\{?[^{}]*+\}\}\}? | \{%[^{}]*+\} | <%[^<>]*+>
        | [$%\#]?\{(?:[\w.\[\]$-]*+(?:[:!,][^{}]*+)?|\x20[\w.$-]++\x20)\}
        | %\([\w.-]++\)[-+\#0]?\d*+(?:\.\d++)?[a-zA-Z] | %[A-Z][A-Z_]++%
        | %\([\w.-]++\) | \{[A-Za-z0-9_]++(?![^{}]*+\}|,)  # broken ones
        | \$(?![A-Z]{1,3}(?![A-Za-z_]))[A-Za-z_][A-Za-z0-9_]++""",
    "printf": r"""%(?:\d++\$|(?<![\d%]%))
        [-+\#0]?(?:\d++|\*)?(?:\.(?:\d++|\*))?(?:hh?|ll?|z)?[sdiufFeEgxXcpr@]""",
    "numbered": r"(?<!\d)%L?[1-9](?![.,]?\d)",
    "syntax": r"%%",
    "brace": r"[{}\#]",
}
MARKUP = regex.compile(
    "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in PATTERNS.items()), regex.V1 | regex.VERBOSE
)
BRANCH = regex.compile(r"\s*+(?:offset:\s*+\d++\s*+)?(?P<selector>=?[\w-]++)\s*+\{")
ATTRIBUTE = regex.compile(r"""(?<![\w:-])([\w:-]++)\s*+=\s*+(?|"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
CLOSING_TAG = regex.compile(r"</([\w:.-]++)")

TRANSLATED_ATTRIBUTES = {"alt", "title", "placeholder", "label", "aria-label", "value", "content", "lang"}
VOID_ELEMENTS = {"br", "hr", "img", "input", "wbr"}
BLOCK_ELEMENTS = {"br", "hr", "p", "div", "li", "ul", "ol", "tr", "td", "th", "h1", "h2", "h3", "h4"}
HTML_ELEMENTS = (
    VOID_ELEMENTS | BLOCK_ELEMENTS | {"a", "b", "i", "u", "em", "strong", "span", "code", "sub", "sup"}
)

Kind = Literal["tag", "address", "placeholder", "printf", "numbered", "syntax"]


@dataclass(frozen=True, slots=True)
class Markup:
    """One piece of markup, in characters `start` to `end` of a text.

    Args:
        kind: `numbered` is Qt's `%1`. `syntax` is the frame of an ICU message, which stands for no word.
        name: Equal for the same piece in a source and its translation. Blank if they need not share it.
        element: A tag's name, in small letters.
    """

    kind: Kind
    name: str
    start: int
    end: int
    element: str = ""


@lru_cache(256)
def find_markup(text: str) -> tuple[Markup, ...]:
    """Return a text's markup, in order."""
    return tuple(_scan(text))


def blank_markup(text: str) -> str:
    """Return a text with spaces in place of its markup, so that every other character keeps its place."""
    parts, position = [], 0
    for markup in find_markup(text):
        parts += [text[position : markup.start], " " * (markup.end - markup.start)]
        position = markup.end
    return "".join([*parts, text[position:]])


def _scan(text: str) -> Iterator[Markup]:
    closed = {name.lower() for name in CLOSING_TAG.findall(text)}
    choices: list[regex.Match] = []  # the ICU plurals and selects that have a branch open here
    has_numbered = "%1" in text or "%L1" in text  # otherwise %5 is how Turkish writes 5%
    position = 0
    while match := MARKUP.search(text, position):
        kind, (start, position) = match.lastgroup, match.span()
        if kind == "choice" or (match[0] == "}" and choices):
            choice = match if kind == "choice" else choices.pop()
            if branch := BRANCH.match(text, position):
                choices.append(choice)
                position = branch.end()
                yield Markup("syntax", _branch_name(choice, branch["selector"]), start, position)
            else:
                ending = regex.match(r"\s*+\}", text, pos=position)
                position = ending.end() if ending else position
                yield Markup("syntax", f"end of {choice['argument']}" if ending else "", start, position)
        elif kind == "brace":
            if match[0] == "#" and choices:
                yield Markup("placeholder", "#", start, position)
        elif kind == "tag":
            yield from _tag(match, closed)
        elif kind == "address":
            address = match[0].rstrip(".,;:!?*")
            yield Markup("address", address.rstrip("/"), start, start + len(address))
        elif kind != "numbered" or has_numbered:
            yield Markup(kind, "" if kind == "syntax" else "".join(match[0].split()), start, position)


def _branch_name(choice: regex.Match, selector: str) -> str:
    """Languages differ in their plural forms, but each has `other`, and all share a select's branches."""
    is_shared = choice["type"] == "select" or selector == "other"
    return f"{choice['argument']}, {choice['type']}, {selector}" if is_shared else ""


def _tag(match: regex.Match, closed: set[str]) -> Iterator[Markup]:
    """Words in angle brackets, such as `<no name>`, are text."""
    element, rest = (match["element"] or "!--").lower(), match["attributes"] or ""
    attributes = [
        name if name in TRANSLATED_ATTRIBUTES else f"{name}={value}"
        for name, value in ATTRIBUTE.findall(rest)
    ]
    stands_alone = rest.endswith("/") or element == "!--"
    if attributes or stands_alone or element in closed or (element in HTML_ELEMENTS and not rest.strip()):
        name = " ".join([element, *sorted(attributes)])
        ending = "/" if stands_alone or element in VOID_ELEMENTS else ""
        yield Markup("tag", f"<{match['closing'] or ''}{name}{ending}>", match.start(), match.end(), element)
