import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qe_rank.text.checks.addition import AdditionCheck
from qe_rank.text.checks.base import Checklist, flags_of
from qe_rank.text.checks.language import LanguageCheck
from qe_rank.text.checks.markup import MarkupCheck
from qe_rank.text.checks.numbers import NumbersCheck
from qe_rank.text.checks.omission import OmissionCheck
from qe_rank.text.checks.untranslated import UntranslatedCheck
from qe_rank.text.estimating import estimate
from qe_rank.text.values import Prediction, Segment, Span

KINDS = (NumbersCheck, MarkupCheck, UntranslatedCheck, LanguageCheck, OmissionCheck, AdditionCheck)
CHECKS = Checklist([kind() for kind in KINDS])
PIECES = [
    *"0129.,:-/ %${}<>&_#@'½万三点é\u0301٣\n",
    "two ",
    " mg",
    " pm",
    "May ",
    " million",
    "<b>",
    "%s",
    "İ",
    "XI",
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map("".join).filter(str.strip)


def flags(source, translation, target=None, **fields):
    return flags_of(CHECKS.find(Segment(source, translation, target_language=target, **fields)))


def model_that_dislikes_everything(segments):
    return [Prediction(5.0) for _ in segments]


@pytest.mark.parametrize(
    "text",
    [
        "The train is late.",
        "Choose A New Password",
        "Billing Address",
        "KEEP OUT",
        "Delete",
        "Log Out",
        "&Print",
        "Hello {name}",
        "Sign In With Google",
        "Open",
        "No",
        "Invalid URL",
        "Search Google",
        "January",
        "Germany",
        "Änderungen speichern",
        "Einstellungen",
        "Поезд опаздывает.",
        "火车晚点了。",
    ],
)
def test_a_copy_is_untranslated_in_any_case_and_script(text):
    assert flags(text, text) == flags(text, text.upper().replace("{NAME}", "{name}")) == ["untranslated"]


@pytest.mark.parametrize(
    "text",
    [
        *["%d", "{file_name}", "%(a)s: %(b)s", "https://example.org/a/b", "me@example.org", "-", "<br/>"],
        *["25 kg", "120 km/h", "512 MB", "A4", "setup.py", "Ctrl+C", "--force", "4821-7730", "PDF", "OK"],
        *["Berlin", "John Smith", "Microsoft Windows", "iPhone 15", "New York", "Status", "BMW X5"],
    ],
)
def test_text_that_rightly_stays_has_no_flag_and_a_high_score_whatever_the_model_says(text):
    assert flags(text, text) == []
    assert estimate(model_that_dislikes_everything, [Segment(text, text)]) == [Prediction(100)]


@pytest.mark.parametrize("text", ["Angela Merkel", "Microsoft Flight Simulator", "Tschüss", "Москва"])
def test_a_copy_that_may_be_a_name_is_left_to_the_model(text):
    assert flags(text, text) == []
    assert estimate(model_that_dislikes_everything, [Segment(text, text)]) == [Prediction(5)]


def test_the_target_language_decides_whether_a_word_may_stay():
    assert [flags("Description", "Description", code) for code in ("fr", "ru")] == [[], ["untranslated"]]
    assert [flags("April", "April", code) for code in ("de", "fr")] == [[], ["untranslated"]]
    assert flags("Save changes", "Save changes", "en-GB", source_language="en-US") == []


def test_one_copied_sentence_is_marked():
    source = "Close the lid. Then wait until the light goes out."
    segment = Segment(source, "Schließen Sie den Deckel. Then wait until the light goes out.")
    assert [span.text for span in CHECKS.find(segment)] == ["Then wait until the light goes out."]


@pytest.mark.parametrize(
    ("translation", "target", "wrong"),
    [
        ("Het pakket is vandaag verzonden.", "de", True),
        ("Het pakket is vandaag verzonden.", "nl-BE", False),
        ("Het pakket is vandaag verzonden.", "af", False),
        ("Het pakket is vandaag verzonden.", None, False),
        ("Het pakket is vandaag verzonden.", "x-default", False),
        ("Het pakket is vandaag verzonden.", "ja", True),
        ("Verzonden", "de", False),
        ("Посилку було надіслано сьогодні вранці.", "ru", True),
        ("Paket je danas poslan na vašu adresu.", "sr", False),
        ("Pakken ble sendt til deg i dag tidlig.", "da", False),
        ("Pakken ble sendt til deg i dag tidlig.", "nb", False),
        ("包裹已經在今天早上寄出了。", "zh-TW", False),
        ("包裹已经寄出了，请您耐心等待。", "ja", True),
        ("Modification du mot de passe", "fr", False),
    ],
)
def test_another_language_is_flagged_only_when_that_is_sure(translation, target, wrong):
    assert ("language" in flags("The parcel was sent today.", translation, target)) == wrong


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("The shop is closed.", "...", ["omission"]),
        ("Yes", "-", ["omission"]),
        ("and", "&", []),
        ("Start the engine. Stay clear of the fan.", "Starten Sie den Motor.", ["omission"]),
        ("Start the engine. Stay clear of the fan.", "Motor starten, vom Lüfter fernbleiben.", []),
        (
            "Pull the lever to open the gate. Keep your feet off the rails.",
            "Ziehen Sie den Hebel, um das Tor zu öffnen.",
            ["omission"],
        ),
        ("-", "- Das weiß ich nicht", ["addition"]),
        ("…", "Hallo", ["addition"]),
        ("%s - %s", "%s bis %s", []),
        ("The shop is closed.", "Voici la traduction : Le magasin est fermé.", ["addition"]),
        ("Translation: none", "Übersetzung: keine", []),
        ("Stop.", "Halt. " * 20, ["addition"]),
    ],
)
def test_lost_and_invented_text(source, translation, expected):
    assert flags(source, translation) == expected


def test_the_models_errors_are_located_in_the_text_as_given():
    def read(segments):
        assert [(each.source, each.translation) for each in segments] == [("Open X now", "X später öffnen")]
        return [Prediction(40.0, [Span("translation", 2, 8, "später", "major")])]

    translation = "<b>{file}</b> &spa\u0308ter öffnen"
    (prediction,) = estimate(read, [Segment("&Open <b>{file}</b> now", translation)])
    assert prediction.errors == [Span("translation", 15, 22, "spa\u0308ter", "major")]


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(TEXTS, TEXTS, st.sampled_from([None, "de", "zh", "th"]))
def test_every_finding_lies_in_its_text_and_a_text_agrees_with_itself(source, translation, target):
    segment = Segment(source, translation, target_language=target)
    for span in CHECKS.find(segment):
        assert span.text == getattr(segment, span.side)[span.start : span.end] != ""
    assert set(flags(source, source)) <= {"untranslated"}
