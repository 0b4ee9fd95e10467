"""Where the units of an XLIFF or TMX file are, in bytes. lxml tells only their lines, so expat finds them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat


@dataclass
class Element:
    """Where an element is in its file. `close` is where its end tag starts, if it has one."""

    name: str  # blank outside the root's namespace
    attributes: dict[str, str]
    start: int
    close: int = 0
    children: list["Element"] = field(default_factory=list)


def find_units(file: IO[bytes], tags: tuple[str, ...]) -> Iterator[Element]:
    """Yield each unit of a UTF-8 document with its descendants, as the readers count them."""
    parser = expat.ParserCreate("utf-8", namespace_separator=" ")
    namespaces: list[str] = []
    inside: list[Element] = []
    finished: list[Element] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        namespace, _, name = tag.rpartition(" ")
        namespaces[:] = namespaces or [namespace]
        element = Element(name if namespace == namespaces[0] else "", attributes, parser.CurrentByteIndex)
        if inside:
            inside[-1].children.append(element)
        if inside or element.name in tags:
            inside.append(element)

    def end(_: str) -> None:
        if inside:
            element = inside.pop()
            element.close = parser.CurrentByteIndex
            if element.name in tags:
                finished.append(element)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    position = 0
    while file.seek(position) >= 0 and (block := file.read(1 << 16)):  # the caller reads this file too
        position += len(block)
        parser.Parse(block)
        yield from finished
        finished.clear()
    parser.Parse(b"", True)
    yield from finished
