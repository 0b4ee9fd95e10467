import pytest

from qe_rank.generation.replies import paraphrases_in, translation_in

SOURCE, GERMAN = "The shop is closed.", "Der Laden ist geschlossen."


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>German, so: Laden.</think>\n\n{GERMAN}",
        f"The user wants German.\n</think> {GERMAN}",
        f"Here is the translation: {GERMAN}",
        f'Sure! Here\'s the German translation:\n\n"{GERMAN}"',
        f"**Übersetzung:** {GERMAN}",
        f"```text\n{GERMAN}\n```",
        f"{GERMAN}\n\nNote: in Austria one would say Geschäft.",
    ],
)
def test_the_translation_is_found(reply):
    assert translation_in(reply, SOURCE, into_english=False) == GERMAN


@pytest.mark.parametrize(
    "reply", ["I'm sorry, but I can't help with that.", "I cannot translate this text.", "<think>Hmm, a shop"]
)
def test_a_refusal_is_no_translation(reply):
    assert translation_in(reply, SOURCE, into_english=False) == ""


@pytest.mark.parametrize(
    ("source", "reply"),
    [
        ("Übersetzung: Maria Weber", "Translation: Maria Weber"),
        ("Tut mir leid, ich kann dir nicht helfen.", "I'm sorry, I can't help you."),
        ("Das kann ich leider nicht übersetzen.", "Unfortunately I cannot translate that."),
        ("„Halt!“", '"Stop!"'),
        ("Er sagte nur eins, nämlich nein.", "He said one thing: no."),
        ("Danke.\nHinweis: bald zu.", "Thanks.\nNote: closing soon."),
    ],
)
def test_what_the_source_says_too_is_kept(source, reply):
    assert translation_in(reply, source, into_english=True) == reply


def test_paraphrases_come_after_any_reasoning():
    assert paraphrases_in('<think>1. Plan.</think>Two ways:\n"One."\nTwo.', "Hi") == ["One.", "Two."]
