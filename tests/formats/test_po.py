from pathlib import Path

import polib
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.errors import UserError
from tests.support.jobs import pairs, po, records

MESSAGES = r"""#: door.py:1
msgctxt "door"
msgid "Open"
msgstr "Öffnen"
#comment with no space
#, fuzzy, python-format
#| msgid "Opened"
msgctxt "state"
msgid ""
"Op"
"en"
msgstr "Offen \"\\\n"

#~ msgid "Gone"
#~ msgstr "Weg"

msgid "Shut"
msgstr ""
# The last line is a comment.
"""
RUSSIAN = "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2"
ARABIC = "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : 3"


@pytest.mark.parametrize(("charset", "encoding"), [("UTF-8", "utf-8-sig"), ("ISO-8859-1", "latin-1")])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_message_has_its_context_however_it_was_saved(charset, encoding, ending):
    found = records(
        "t.po", po(MESSAGES, "sr_RS@latin", charset=charset).replace("\n", ending).encode(encoding)
    )
    assert [tuple(record.fields.values()) for record in found] == [
        ("door", "", "", "Open", "Öffnen"),
        ("state", "", "fuzzy", "Open", 'Offen "\\\n'),
        ("", "", "", "Shut", ""),
    ]
    assert (found[0].where, found[0].language("target")) == ("t.po, line 9", "sr-Latn-RS")


@pytest.mark.parametrize(
    ("rule", "singular", "forms", "sources"),
    [
        ("n != 1", "%d file", ["%d a", "%d b"], ["%d file", "%d files"]),
        ("n != 1", "One file", ["a", "%d b"], ["One file", "%d files"]),
        ("n != 1", "%d file", ["a", "b"], ["1 file", "%d files"]),
        ("n > 1", "One file", ["%d a", "%d b"], ["%d files", "%d files"]),
        ("0", "%d file", ["%d a"], ["%d files"]),
        (RUSSIAN, "One file", ["a", "%d b", "%d c"], ["%d files"] * 3),
        (RUSSIAN, "%d file", ["a", "%d b", "%d c"], ["%d file", "%d files", "%d files"]),
        (ARABIC, "%d file", ["%d a", "%d b", "c", "%d d"], ["%d files", "%d file", "2 files", "%d files"]),
    ],
)
def test_each_plural_form_gets_the_source_for_its_counts(rule, singular, forms, sources):
    lines = [
        f'msgid "{singular}"',
        'msgid_plural "%d files"',
        *(f'msgstr[{n}] "{t}"' for n, t in enumerate(forms)),
    ]
    assert pairs("t.po", po("\n".join(lines), rule=rule)) == list(zip(sources, forms, strict=True))


TEXT = st.text('a "\\\n\t#ü\u2028\x85\x1c', min_size=1, max_size=6)


@given(st.lists(st.tuples(TEXT, TEXT), max_size=3))
def test_any_text_survives(texts):
    assert (
        pairs(
            "t.po", po("".join(f'msgid "{polib.escape(s)}"\nmsgstr "{polib.escape(t)}"\n' for s, t in texts))
        )
        == texts
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (po('msgid "a"\nmsgstr "cut sho'), "line 9 is not PO"),
        (po('msgid "a"\n'), "line 8: the entry has no msgstr"),
        (po('msgid "a"\nmsgid "b"\nmsgstr "c"'), "line 8: the entry is not valid PO"),
        (po("", rule="open('x')"), "Plural-Forms has no valid rule"),
        ("source\ttarget\n", "line 1 is not PO"),
    ],
)
def test_a_broken_catalogue_is_named(content, message):
    with pytest.raises(UserError, match=f"t.po.*{message}"):
        records("t.po", content)


@pytest.mark.parametrize("language", ["de", "ar", "ja"])
def test_djangos_catalogues_give_what_polib_reads_in_one_piece(language):
    django = pytest.importorskip("django")
    path = Path(django.__file__).parent / f"conf/locale/{language}/LC_MESSAGES/django.po"
    expected = [
        text for entry in polib.pofile(str(path)) for text in entry.msgstr_plural.values() or [entry.msgstr]
    ]
    assert [target for _, target in pairs(path)] == expected
