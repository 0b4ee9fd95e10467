"""TMX, and XLIFF 1.2 and 2, unit by unit. A segment's text is read without its inline formatting codes."""

import copy
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from lxml import etree

from qe_rank.errors import UserError
from qe_rank.formats.columns import Columns, Record

LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
CODES = ("{*}bpt", "{*}ept", "{*}it", "{*}ph", "{*}ut")  # they hold the original format's markup, not text


def read_tmx(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record]:
    """Columns are languages. A unit that lacks one has blank text there."""
    languages: dict[str, None] = {}
    declared = ""
    for element in _elements(file, name, "tmx", "header", "tu"):
        declared = declared or element.get("srclang", "").lower()
        languages |= dict.fromkeys(_variants(element))
    if not languages:
        return
    named = {
        role: [_language(code, languages) for code in codes or ()] for role, codes in columns.named.items()
    }
    if not named.get("source") and (source := _language(declared, languages)) in languages:
        named["source"] = [source]
    others = [code for code in languages if not any(code in codes for codes in named.values())]
    for role in columns.required:
        if not named.get(role) and role in ("source", "translation", "reference"):
            if role == "source" or len(others) != 1:
                raise UserError(f"{name} has the languages {', '.join(languages)}. Name the {role}'s.")
            named[role] = others
    found = Columns(columns.required, columns.optional, named).locate(list(languages), name)
    for unit in _elements(file, name, "tmx", "tu"):
        fields = {"id": unit.get("tuid", ""), **dict.fromkeys(languages, ""), **_variants(unit)}
        yield Record(f"{name}, line {unit.sourceline}", fields, found)


def read_xliff(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record]:
    """The columns are `id`, `source` and `target`."""
    found = columns.locate(["id", "source", "target"], name)
    for unit in _elements(file, name, "xliff", "trans-unit", "unit"):
        for part in unit.findall("{*}segment") or [unit]:
            identifier = "/".join(filter(None, [unit.get("id"), None if part is unit else part.get("id")]))
            texts = {side: _text(part.find(f"{{*}}{side}")) for side in ("source", "target")}
            yield Record(f"{name}, line {part.sourceline}", {"id": identifier, **texts}, found)


def _elements(file: IO[bytes], name: str, root: str, *tags: str) -> Iterator[Any]:
    """No other file is opened, and libxml2 refuses entities that expand to many times the document."""
    file.seek(0)
    patterns = [f"{{*}}{tag}" for tag in tags]
    parser = etree.iterparse(file, tag=patterns, resolve_entities="internal", load_dtd=False, huge_tree=True)
    try:
        for _, element in parser:
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise UserError(f"{name} is not well-formed XML, or is past a limit: {error.msg}.") from error
    if (found := etree.QName(parser.root).localname) != root:
        raise UserError(f"{name} is not {root.upper()}: its root element is <{found}>.")


def _variants(unit: Any) -> dict[str, str]:
    """The first in each language. TMX 1.1 says `lang` for `xml:lang`."""
    texts: dict[str, str] = {}
    for variant in unit.findall("{*}tuv"):
        code = (variant.get(LANGUAGE) or variant.get("lang", "")).lower()
        texts.setdefault(code, _text(variant.find("{*}seg")))
    return texts


def _language(code: str, languages: dict[str, None]) -> str:
    """`fr` stands for `fr-ca` where that is the only French."""
    code = code.lower()
    kin = [other for other in languages if re.split("[-_]", other)[0] == re.split("[-_]", code)[0]]
    return kin[0] if len(kin) == 1 and (kin[0].startswith(code) or code.startswith(kin[0])) else code


def _text(element: Any) -> str:
    """An indented document's line breaks are layout."""
    if element is None:
        return ""
    element = copy.deepcopy(element)
    etree.strip_elements(element, *CODES, etree.Comment, etree.PI, with_tail=False)
    return " ".join(filter(None, map(str.strip, "".join(element.itertext()).split("\n"))))


def copy_tmx(source: Path, destination: Path, kept: Iterable[int]) -> None:
    """The header, and the units whose numbers from 1 are `kept`, in rising order, with all their markup."""
    wanted = iter(kept)
    with source.open("rb") as file, etree.xmlfile(str(destination), encoding="utf-8") as output:
        elements = _elements(file, str(source), "tmx", "header", "tu")
        if (header := next(elements, None)) is None or etree.QName(header).localname != "header":
            raise UserError(f"{source} has no TMX header to copy.")
        root, next_kept = header.getparent(), next(wanted, None)
        output.write_declaration()
        with output.element(root.tag, root.attrib, root.nsmap):
            output.write(header)
            with output.element(root.tag.removesuffix("tmx") + "body"):
                for number, unit in enumerate(elements, 1):
                    if number == next_kept:
                        output.write(unit)
                        next_kept = next(wanted, None)
