import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.text.checks.markup import MarkupCheck
from qe_rank.text.neutralising import neutralise
from qe_rank.text.values import InlineCode, Segment

PLURAL = "{n, plural, one {# file} other {# files}}"

# A source, a right translation and a wrong one.
CASES = [
    ("Cannot read %s.", "%s ist nicht lesbar.", "%d ist nicht lesbar."),
    ("%s of %s", "%s von %s", "%s von"),
    ("%s has %d items", "%2$d Dinge hat %1$s", "%2$s Dinge hat %1$s"),
    ("%1$s and %2$s", "%2$s und %1$s", "%1$s und %1$s"),
    ("%(user)s left", "%(user)s ging, ja %(user)s", "%(Nutzer)s ging"),
    ("%.2f%% done", "%.2f %% fertig", "% .2f %% fertig"),
    ("Copy %1 to %2", "%1 nach %2 kopieren", "%1 kopieren"),
    ("Hi %@", "Hallo %@", "Hallo"),
    ("Hi {name}!", "Hallo {name}!", "Hallo {Name}!"),
    ("{0} sent {1}", "{1} kam von {0}", "{1 kam von {0}"),
    ("Hi {{ user.name }}", "Hallo {{user.name}}", "Hallo {user.name}"),
    ("In ${HOME} or $dir", "In $dir oder ${HOME}", "In $dir oder {HOME}"),
    ("{% if a %}Yes{% endif %}", "{% if a %}Ja{% endif %}", "{% if a %}Ja"),
    (PLURAL, "{n, plural, one {# plik} few {# pliki} other {# plików}}", "{n, Plural, other {# plików}}"),
    (PLURAL, "{n, plural, other {#个文件}}", "{n, plural, other {#个文件}"),
    ("{g, select, a {He} other {They}}", "{g, select, a {Er} other {Sie}}", "{g, select, other {Sie}}"),
    ("Press <b>Go</b> <i>now</i>", "<i>Jetzt</i> <b>Los</b> drücken", "<i>Jetzt</i> <b>Los<b> drücken"),
    ("<b>Go</b>", "<b>Los</b>", "</b>Los<b>"),
    ("<0>Go</0><br>on", "<0>Los</0><br />weiter", "<0>Los</0> weiter"),
    ('<a href="/a" title="Go">x</a>', "<a title='Los' href='/a'>x</a>", '<a href="/b" title="Los">x</a>'),
    ("See https://a.org/news.", "Siehe (https://a.org/news)", "Siehe https://a.org/neues."),
    ("See https://a.org/x for more", "详见https://a.org/x。", "详见网站。"),
    ("Mail help@a.com.", "请联系help@a.com获取帮助", "Schreiben Sie an help@a.org."),
]


def found(source, translation, **codes):
    return [(span.side, span.text) for span in MarkupCheck().find(Segment(source, translation, **codes))]


@pytest.mark.parametrize(("source", "right", "wrong"), CASES)
def test_markup_is_kept_in_any_order(source, right, wrong):
    assert found(source, right) == []
    assert found(source, wrong)


@pytest.mark.parametrize(
    "texts",
    [
        ("Get 50% off, 100% sure", "50%iger Rabatt, 100 % sicher"),
        ("It rose 1% and 5%", "%1 ve %5 arttı"),
        ("<no name>", "<kein Name>"),
        ("if a < b and c > d", "wenn a < b und c > d"),
        ("It costs US$200", "Il coûte 200 $US"),
    ],
)
def test_text_that_only_looks_like_markup_is_text(texts):
    assert found(*texts) == []


def test_inline_codes_are_compared_and_shown_by_the_word_beside_them():
    codes = (InlineCode("g 1", 6), InlineCode("x 2", 10))
    assert found("Press Stop", "Stopp drücken", source_codes=codes, translation_codes=codes[::-1]) == []
    assert found("Press Stop", "Stopp drücken", source_codes=codes, translation_codes=codes[:1]) == [
        ("source", "Stop")
    ]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ('Click <a href="x">here</a>,<br>%(name)s', "Click here, X"),
        ("Sa&ve as", "Save as"),
        ("_Open", "Open"),
        ("E_xit", "Exit"),
        ("ファイル(&F)", "ファイル"),
        ("R&D at AT&T, salt &amp; user_name", "R&D at AT&T, salt & user_name"),
        (PLURAL, " X file X files "),
    ],
)
def test_the_model_reads_the_words_alone(text, read):
    assert neutralise(text).text == read


@given(
    st.lists(st.sampled_from([*"ae\u0301 &_{}<>%s#;", "<b>", "&amp;", "{n, plural, a {", "(&F)"])).map(
        "".join
    )
)
def test_each_neutralised_character_leads_back_to_its_place(text):
    excerpt = neutralise(text)
    assert len(excerpt.text) == len(excerpt.starts) == len(excerpt.ends)
    assert list(excerpt.starts) == sorted(excerpt.starts)
    assert all(0 <= start < end <= len(text) for start, end in zip(excerpt.starts, excerpt.ends, strict=True))
