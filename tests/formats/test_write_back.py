import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from qe_rank.errors import UserError
from qe_rank.formats.formats import format_of
from qe_rank.formats.notes import note_text
from qe_rank.formats.write_back import Original, Verdict
from qe_rank.text.values import Assessment, Span
from tests.support.jobs import pairs, po, records, tmx, trans_unit, tu, xliff_1, xliff_2

JOBS = {
    "one.xlf": xliff_1("""
  <!-- Größe: <trans-unit id="in a comment"> -->
  <trans-unit id='a'   resname="a > b">
    <source><![CDATA[<b>Size</b>]]></source>
    <target state = "new" >Gr&#246;ße/></target >
    <note from="Anna">qe_rank: score 12.00 is too harsh.</note>
    <alt-trans><target>Maß</target><note from="qe_rank">Not on the unit.</note></alt-trans>
  </trans-unit>
  <trans-unit id="b" translate="no"><source>ls</source></trans-unit>
  <group><trans-unit id="c"><source>Bread</source><target/></trans-unit></group>
  <trans-unit id="d"><source>Milk</source></trans-unit>"""),
    "two.xlf": xliff_2("""
  <unit id="a">
    <my:data xmlns:my="urn:mine"><my:notes/></my:data>
    <originalData><data id="d">&lt;br/></data></originalData>
    <segment><source>Size<ph id="1" dataRef="d"/></source><target>Größe</target></segment>
  </unit>
  <unit id="b"><notes><note>Mine.</note></notes><segment><source>Bread</source></segment></unit>"""),
    "memory.tmx": '<!DOCTYPE tmx [<!ENTITY shop "Shop">]>\n'
    + tmx(
        tu(en="&shop;", de="Größe").replace("<tu>", "<tu>\n <note>qe_rank: is it right?</note>\n ")
        + tu(en="a")
    ),
    "shop.po": po(
        '# Mine.\n#: a.py:1\n#, c-format\nmsgid "Size"\nmsgstr   "Grö"\n"ße"\n\n'
        '#~ msgid "Gone"\n#~ msgstr "Weg"\n'
        'msgid "%d egg"\nmsgid_plural "%d eggs"\nmsgstr[0] "%d Ei"\nmsgstr[1] "%d Eier"'
    ),
}
JOBS["prefixed.xlf"] = re.sub(r"<(/?+)(?!my:)", r"<\1x:", JOBS["two.xlf"]).replace("xmlns=", "xmlns:x=")


def note(score, text="<ö> & \n--"):
    span = Span("source", 0, len(text), text, "major", "markup")
    return note_text(Assessment(text, "", score, ["markup"], errors=[span]), "")


def annotate(name, score, **options):
    """Write a note on each segment into the file itself, or none if there is no `score`."""
    units = [record.unit.number for record in records(name)]
    verdicts = [Verdict(unit, [note(score, **options)] * units.count(unit)) for unit in sorted(set(units))]
    Original(Path(name), format_of(Path(name)), "utf-8").write(Path(name), verdicts if score else [])
    return Path(name).read_bytes()


@pytest.mark.parametrize("name", JOBS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "iso-8859-1", "gb18030"])
def test_notes_come_and_go_and_all_else_stays_byte_for_byte(name, encoding):
    declared = encoding.removesuffix("-sig").removesuffix("-be")
    text = JOBS[name].replace("charset=UTF-8", f"charset={declared}")
    text = text if name.endswith(".po") else f"<?xml version='1.0' encoding='{declared}'?>\n{text}"
    content = ("\ufeff" * encoding.endswith("-be") + text).replace("\n", "\r\n").encode(encoding)
    expected = pairs(name, content)
    first = annotate(name, 41).decode(encoding)
    assert (pairs(name), first.count("score 41.00. Flags: markup.")) == (expected, len(expected))
    assert first.count("\n") == first.count("\r\n")
    assert annotate(name, 52).decode(encoding) == first.replace("41.00", "52.00")
    assert annotate(name, None) == content


@given(st.text(max_size=8))
def test_any_finding_stays_text_in_its_note(text):
    for name, encoding in ("one.xlf", "iso-8859-1"), ("shop.po", "utf-8"):
        start = f"<?xml version='1.0' encoding='{encoding}'?>" * name.endswith("xlf")
        expected = pairs(name, (start + JOBS[name]).encode(encoding))
        annotate(name, 41, text=text)
        assert pairs(name) == expected
    assert etree.parse("one.xlf").findall(".//{*}note")[1].text == note(41, text)


@pytest.mark.parametrize(
    ("name", "schema"), [("one.xlf", "1.2-strict"), ("two.xlf", "2.0"), ("prefixed.xlf", "2.0")]
)
def test_valid_xliff_stays_valid(name, schema):
    if not (folder := os.environ.get("XLIFF_SCHEMAS")):
        pytest.skip("set XLIFF_SCHEMAS to a folder with OASIS's schemas and xml.xsd")
    document = etree.parse(f"{folder}/xliff-core-{schema}.xsd")
    document.find("{*}import").set("schemaLocation", "xml.xsd")
    validator = etree.XMLSchema(document)
    validator.assertValid(etree.fromstring(JOBS[name]))
    Path(name).write_text(JOBS[name], "utf-8")
    for score in 41, 52, None:
        validator.assertValid(etree.fromstring(annotate(name, score)))


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_gettext_compiles_the_same_catalogue():
    Path("shop.po").write_text(JOBS["shop.po"], "utf-8")
    before = subprocess.check_output(["msgfmt", "-o", "-", "shop.po"])
    assert b"# Mine.\n# qe_rank: score 41.00" in annotate("shop.po", 41)
    assert subprocess.check_output(["msgfmt", "-o", "-", "shop.po"]) == before


def test_the_job_is_written_as_it_was_when_the_work_began():
    (path := Path("t.xlf")).write_text(xliff_1(trans_unit("a", "b")))
    original = Original(path, "xliff", "utf-8")
    path.write_text(xliff_1(trans_unit("c", "d")))
    original.write(Path("out.xlf"), [Verdict(1, [note(41)])])
    assert pairs("out.xlf") == [("a", "b")]


def test_a_unit_that_comes_from_an_entity_is_refused():
    Path("t.tmx").write_text(f"<!DOCTYPE tmx [<!ENTITY unit '{tu(en='a', de='b')}'>]>" + tmx("&unit;"))
    with pytest.raises(UserError, match="an element comes from an entity"):
        Original(Path("t.tmx"), "tmx", "utf-8").write(Path("out.tmx"), [])
