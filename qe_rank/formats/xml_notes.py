"""Put notes into XLIFF and TMX by splicing bytes, so that all else in the file stays exactly as it was."""

import re
from typing import IO
from xml.sax.saxutils import escape

from qe_rank.formats.notes import AUTHOR, is_ours
from qe_rank.formats.xml_units import Element

START_TAG = re.compile(rb"""<([^\s/>]+)(?:[^>"']|"[^"]*"|'[^']*')*+>""")
SPACE = b" \t\r\n"
SIGNATURES = {"trans-unit": "from", "unit": "category"}  # the attribute that says whose a note is

Edit = tuple[int, int, bytes]  # from where to where in a unit, and what goes there


class UnitText:
    """A unit's bytes, which can be given new notes.

    Args:
        file: The document, in UTF-8.
        unit: Where the unit is.
    """

    def __init__(self, file: IO[bytes], unit: Element) -> None:
        self.unit = unit
        file.seek(unit.start)
        self.content = file.read(unit.close - unit.start + 1024)  # with room for the end tag
        self.content = self.content[: self._end(unit)]
        self.prefix = self._start_tag(unit)[1].removesuffix(unit.name.encode()).decode()

    def with_notes(self, notes: list[str]) -> bytes:
        """Return the unit with these notes in place of any that we wrote before."""
        children = self.unit.children
        if not children:
            return self.content
        if self.unit.name == "unit":
            edits = self._edits_in_container(notes)
        elif self.unit.name == "trans-unit":  # the schema has notes after the texts, and before extensions
            texts = [child for child in children if child.name in ("source", "seg-source", "target", "note")]
            last = [child for child in texts if not self._is_ours(child)][-1:] or children[:1]
            edits = [*self._removals(children), self._insertion(self._end(last[0]), last[0], notes)]
        else:  # TMX has them before the variants
            first = next((child for child in children if child.name == "tuv"), children[-1])
            edits = [*self._removals(children), self._insertion(self._lead(first), first, notes)]
        pieces, done = [], 0
        for start, end, text in sorted(edits):
            pieces += [self.content[done:start], text]
            done = end
        return b"".join([*pieces, self.content[done:]])

    def _edits_in_container(self, notes: list[str]) -> list[Edit]:
        """XLIFF 2 has one `notes` element, which may not be empty, between the extensions and the rest."""
        children = self.unit.children
        container = next((child for child in children if child.name == "notes"), None)
        if container and (others := [note for note in container.children if not self._is_ours(note)]):
            insertion = self._insertion(self._end(others[-1]), others[-1], notes)
            return [*self._removals(container.children), insertion]
        if container and container.children and notes:
            last = container.children[-1]
            return [*self._removals(container.children), self._insertion(self._end(last), last, notes)]
        first = next((child for child in children if child.name), children[-1])
        lead, _, inner = self._insertion(self._lead(first), first, notes)
        indent, tag = self._indent(first), f"{self.prefix}notes>".encode()
        text = indent + b"<" + tag + inner + indent + b"</" + tag if notes else b""
        return [(lead, self._end(first) if first is container else lead, text)]

    def _insertion(self, position: int, neighbour: Element, notes: list[str]) -> Edit:
        key = SIGNATURES.get(self.unit.name)
        attribute, tag = f'{key}="{AUTHOR}"' if key else 'xml:lang="en"', f"{self.prefix}note"
        indent = self._indent(neighbour)
        elements = (f"<{tag} {attribute}>{escape(note)}</{tag}>".encode() for note in notes)
        return position, position, b"".join(indent + element for element in elements)

    def _removals(self, elements: list[Element]) -> list[Edit]:
        return [(self._lead(note), self._end(note), b"") for note in elements if self._is_ours(note)]

    def _is_ours(self, element: Element) -> bool:
        if element.name != "note":
            return False
        if key := SIGNATURES.get(self.unit.name):
            return element.attributes.get(key) == AUTHOR
        return is_ours(self.content[self._start_tag(element).end() : self._end(element)].decode())

    def _start_tag(self, element: Element) -> re.Match[bytes]:
        if not (match := START_TAG.match(self.content, element.start - self.unit.start)):
            raise ValueError("an element comes from an entity")
        return match

    def _end(self, element: Element) -> int:
        if (start_tag := self._start_tag(element))[0].endswith(b"/>"):
            return start_tag.end()
        return self.content.index(b">", element.close - self.unit.start) + 1

    def _lead(self, element: Element) -> int:
        """Return where the white space before an element starts."""
        position = element.start - self.unit.start
        while position and self.content[position - 1] in SPACE:
            position -= 1
        return position

    def _indent(self, element: Element) -> bytes:
        return self.content[self._lead(element) : element.start - self.unit.start]
