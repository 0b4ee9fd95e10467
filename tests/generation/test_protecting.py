import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.generation.base import Translator
from qe_rank.generation.protecting import ProtectedTranslator
from qe_rank.text.verbatim import keeps_verbatim

WORDS = {
    "hello": "hallo",
    "click": "klicke",
    "save": "sichern",
    "door": "tür",
    "closed": "zu",
    "bye": "tschüss",
}


class Dictionary(Translator):
    """Translates word by word, and drops every character that `readable` does not match."""

    settings = property(lambda self: {})

    def __init__(self, readable=r"[\w\s.,!]", in_process=True):
        self.readable, self.in_process, self.asked = readable, in_process, []

    def translate(self, texts, beams):
        self.asked += texts
        read = ["".join(re.findall(self.readable, text)) for text in texts]
        return [[re.sub(r"\w+", lambda word: WORDS.get(word[0].lower(), word[0]), text)] for text in read]

    def unknown_share(self, texts):
        return float(not re.fullmatch(f"{self.readable}*", texts[0])) if self.in_process else None


@pytest.mark.parametrize(
    ("source", "asked", "translation"),
    [
        ("Hello {{user.name}}, click.", ["Hello X1, click."], "hallo {{user.name}}, klicke."),
        ("Click <b>save</b>, X1.", ["Click X2 save X3, X1."], "klicke <b>sichern</b>, X1."),
        ('<a href="/door">Save</a>', ["Save"], '<a href="/door">sichern</a>'),
        ("Hello! 👩‍👩‍👧 Bye.", ["Hello!", "Bye."], "hallo! 👩‍👩‍👧 tschüss."),
        ("DOOR %s CLOSED", ["Door X1 closed"], "TÜR %s ZU"),
        ("Click https://example.org/save.", ["Click X1."], "klicke https://example.org/save."),
        (
            "{n, plural, one {door} other {doors closed}}",
            ["door", "doors closed"],
            "{n, plural, one {tür} other {doors zu}}",
        ),
        ("Hello NASA.", ["Hello NASA."], "hallo NASA."),
    ],
)
def test_a_model_is_spared_what_it_would_garble(source, asked, translation):
    inner = Dictionary()
    assert (ProtectedTranslator(inner).translate([source], 1), inner.asked) == ([[translation]], asked)


def test_a_translator_that_keeps_markup_sees_it_and_is_asked_once():
    inner = Dictionary(".", in_process=False)
    assert ProtectedTranslator(inner).translate(["Click <b>save</b>"], 1) == [["klicke <b>sichern</b>"]]
    assert inner.asked == ["Click <b>save</b>"]


def test_a_translator_that_loses_even_a_stand_in_gets_the_stretches_between():
    inner = Dictionary(r"[a-zA-Z\s]", in_process=False)
    assert ProtectedTranslator(inner).translate(["Hello {name} click"], 1) == [["hallo {name} klicke"]]
    assert inner.asked == ["Hello {name} click", "Hello X1 click", "Hello", "click"]


@given(
    st.lists(st.sampled_from(["Hello", "DOOR", " ", ". ", "{0}", " %d ", "<br>", "😊", "X1"]), max_size=8),
    st.sampled_from([r"[\w\s.]", r"[a-z\s]", "."]),
)
def test_whatever_the_translator_does_the_verbatim_parts_come_through(pieces, readable):
    source = "".join(["Save ", *pieces]).strip()
    ((translation,),) = ProtectedTranslator(Dictionary(readable)).translate([source], 1)
    assert keeps_verbatim(source, translation)
