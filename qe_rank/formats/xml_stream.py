"""XML, element by element, in flat memory."""

from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from lxml import etree

from qe_rank.errors import UserError

LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def stream_elements(file: IO[bytes], name: str, root: str, *tags: str) -> Iterator[Any]:
    """Yield each element that has one of the `tags` in the root's namespace, and then forget it.

    No other file is opened, and libxml2 refuses entities that expand to many times the document.
    """
    file.seek(0)
    patterns = [f"{{*}}{tag}" for tag in tags]
    parser = etree.iterparse(file, tag=patterns, resolve_entities="internal", load_dtd=False, huge_tree=True)
    wanted: set[str] = set()
    try:
        for _, element in parser:
            if not wanted:
                namespace = _namespace(element.getroottree().getroot(), name, root)
                wanted = {namespace + tag for tag in tags}
            if element.tag in wanted:
                yield element
                _forget(element)
    except etree.XMLSyntaxError as error:
        raise UserError(f"{name} is not well-formed XML, or is past a limit: {error.msg}.") from error
    _namespace(parser.root, name, root)


def local_name(element: Any) -> str:
    """Return an element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def _namespace(root: Any, name: str, expected: str) -> str:
    """Return the root's namespace in braces, once its name is checked."""
    if local_name(root) != expected:
        raise UserError(f"{name} is not {expected.upper()}: its root element is <{local_name(root)}>.")
    return root.tag.removesuffix(expected)


def _forget(element: Any) -> None:
    """Free an element and all before it. Its ancestors stay, with their attributes."""
    element.clear()
    for node in chain([element], element.iterancestors()):
        while node.getparent() is not None and node.getprevious() is not None:
            del node.getparent()[0]
