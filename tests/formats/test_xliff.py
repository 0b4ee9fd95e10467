import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.formats.xml_stream import stream_elements
from qe_rank.text.values import InlineCode
from tests.support.jobs import pairs, records, trans_unit, xliff_1, xliff_2


def marks(*texts, first=1):
    return " ".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n, text in enumerate(texts, first))


def segmented(sources, target):
    return (
        f'<trans-unit id="p"><source>All of it.</source><seg-source><g id="9">{sources}</g></seg-source>'
        f"<target>{target}</target></trans-unit>"
    )


def code_names(source, target, root=""):
    (record,) = records("t.xlf", xliff_1(trans_unit(source, target), root))
    return [sorted(code.name for code in record.unit.codes[side]) for side in ("source", "target")]


def test_a_paragraph_is_read_by_its_segments_which_are_matched_by_number():
    unit = segmented(marks("One.", "Two.", "Three.", "Four."), marks("", "Drei.", first=2) + marks("Eins."))
    assert [tuple(record.fields.values()) for record in records("t.sdlxliff", xliff_1(unit))] == [
        ("p/1", "One.", "Eins."),
        ("p/2", "Two.", ""),
        ("p/3", "Three.", "Drei."),
        ("p/4", "Four.", ""),
    ]


def test_a_target_in_one_piece_is_judged_against_the_whole_source():
    assert pairs("t.xlf", xliff_1(segmented(marks("All", "of it."), "Alles."))) == [("All of it.", "Alles.")]


def test_what_is_not_for_translation_is_left_out():
    body = [
        trans_unit("git push", "", 'id="a" translate="no"'),
        '<group translate="no"><group>' + trans_unit("keep", "keep"),
        trans_unit("Yes", "Ja", 'id="b" translate="yes"') + "</group></group>",
        trans_unit('<x id="1"/>', '<x id="1"/>'),
        trans_unit('<g id="1"> </g>', ""),
        trans_unit('<x id="1"/>', '<x id="2"/>'),
        '<trans-unit id="c"><source>Hi</source><alt-trans><target>Hallo</target></alt-trans></trans-unit>',
        '<my:unit xmlns:my="mine"><my:segment><my:source>Not XLIFF</my:source></my:segment></my:unit>',
    ]
    assert pairs("t.xlf", xliff_1("".join(body))) == [("Yes", "Ja"), ("", ""), ("Hi", "")]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('Street<x id="1" ctype="lb"/>Town', "Street Town"),
        ('Open:<x id="1" equiv-text="&#10;"/>(daily)', "Open: (daily)"),
        ('Open.<ph id="1">&lt;BR /&gt;</ph>Daily', "Open. Daily"),
        ('Open<x id="7"/>daily', "Open daily"),
        ('un<g id="1">seen</g>, <ph id="2">%d</ph> of them', "unseen, of them"),
        ('The <mrk mtype="x-sdl-deleted">bus</mrk><mrk mtype="x-sdl-added">tram</mrk> left', "The tram left"),
        ('A <mrk xmlns:mq="MQXliff" mtype="x-mq-tc" mq:tctype="del">bus<x id="1"/></mrk>tram', "A tram"),
        ('A <ph id="1">&lt;img alt="<sub>cat</sub>"></ph> <![CDATA[<b> &]]><?pi x?> end', "A <b> & end"),
        ("\n   Two  spaces\n   stay<!-- c -->.\n", "Two  spaces stay."),
    ],
)
def test_a_segments_text_is_what_its_reader_sees(content, text):
    assert pairs("t.xlf", xliff_1(trans_unit(content, content))) == [(text, text)]


@pytest.mark.parametrize(
    ("source", "target", "are_same"),
    [
        ('<g id="1">a</g> <x id="2"/>', '<x id="2"/> <g id="1">b</g>', True),
        ('<g id="1">a</g>', '<bx id="1" rid="r"/>b<ex id="2" rid="r"/>', True),
        ('<ph id="1">%d</ph> a <ph id="2">%s</ph>', '<ph id="1">%s</ph> b <ph id="2">%d</ph>', True),
        ('a <ph id="1">&lt;img alt="cat"></ph>', 'b <ph id="1">&lt;img alt="Katze"></ph>', True),
        ('a <x id="locked1" xid="lockTU_p"/>', 'b <x id="locked2" xid="lockTU_q"/>', True),
        ('<g id="1">a</g> <x id="2"/>', "b", False),
        ('a <x id="1"/>', 'b <x id="1"/><x id="1"/>', False),
        ('a <x id="1"/>', 'b <x id="2"/>', False),
        ('a <ph id="1">%d</ph>', 'b <ph id="1">%s</ph>', False),
    ],
)
def test_the_same_codes_have_the_same_names(source, target, are_same):
    given, kept = code_names(source, target)
    assert (bool(given), given == kept) == (True, are_same)


def test_phrases_codes_are_codes_only_in_its_files():
    texts, root = (
        ("{1>Pay<1}{j}{b>now<b} {2}", "{2} {b>Zahle<b}"),
        ' xmlns:m="http://www.memsource.com/mxlf/2.0"',
    )
    escaped = [text.replace("<", "&lt;") for text in texts]
    assert code_names(*escaped, root) == [["<1}", "<b}", "{1>", "{2}", "{b>"], ["<b}", "{2}", "{b>"]]
    assert pairs("t.xlf") == [("Pay now", "Zahle")]
    assert pairs("t.xlf", xliff_1(trans_unit(*escaped))) == [texts]


def test_xliff_2_has_segments_with_codes_and_languages():
    body = """
    <unit id="u"><originalData><data id="d">&lt;br/></data></originalData>
      <segment><source>Tap <pc id="1">here</pc>.<ph id="2" dataRef="d"/>Now</source>
        <target><sc id="1"/>Ici<ec startRef="1"/>,<cp hex="0001"/><sm id="m"/>vite<em startRef="m"/></target>
      </segment>
      <ignorable><source>---</source></ignorable>
      <segment id="last"><source>Bye</source></segment>
    </unit>
    <unit id="v" translate="no"><segment><source>ls</source></segment></unit>"""
    first, second = records("t.xlf", xliff_2(body))
    assert first.fields == {"id": "u/1", "source": "Tap here. Now", "target": "Ici, vite"}
    assert first.unit.codes == {
        "source": (InlineCode("<1>", 4), InlineCode("</1>", 8), InlineCode("<br/>", 9)),
        "target": (InlineCode("<1>", 0), InlineCode("</1>", 3)),
    }
    assert (second.fields["id"], second.language("source"), second.language("target")) == (
        "u/last",
        "en",
        "fr",
    )


def test_a_texts_language_overrules_its_files_and_a_bad_code_is_no_language():
    unit = trans_unit("a", "b")
    body = unit + "".join(
        unit.replace("<target", f'<target xml:lang="{code}"') for code in ("pt_br", "Deutsch!")
    )
    assert [record.language("target") for record in records("t.xlf", xliff_1(body))] == ["de", "pt-BR", None]


@given(
    st.lists(st.sampled_from(["a", "b c", " ", "\n  ", '<x id="1"/>', '<g id="2">d</g>', '<x ctype="lb"/>']))
)
def test_codes_stay_between_the_same_letters(pieces):
    (record,) = records("t.xlf", xliff_1(trans_unit("".join(pieces), "x")))
    text, letters, expected = record.fields["source"], 0, []
    for piece in pieces:
        expected += [letters] * piece.startswith("<") + [letters + 1] * piece.startswith("<g")
        letters += (
            1 if piece.startswith("<g") else 0 if piece.startswith("<") else len("".join(piece.split()))
        )
    assert [len(text[: code.position].replace(" ", "")) for code in record.unit.codes["source"]] == expected
    assert "\n" not in text


def test_units_that_were_read_are_freed_even_if_each_has_a_group(tmp_path):
    (path := tmp_path / "t.xlf").write_text(xliff_1(f"<group>{trans_unit('a', 'b')}</group>" * 50))
    with path.open("rb") as file:
        behind = [
            len(unit.xpath("preceding::*")) for unit in stream_elements(file, "t", "xliff", "trans-unit")
        ]
    assert (len(behind), max(behind)) == (50, 2)
