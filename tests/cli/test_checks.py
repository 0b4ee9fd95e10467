"""What the checks do to `score`, `rerank` and `translate`."""

import shlex
import sys
import unicodedata

import pytest

import qe_rank
from qe_rank.text.values import Prediction, Span
from tests.support.commands import objects, write
from tests.support.jobs import trans_unit, xliff_1

SOURCE, RIGHT = "Add {n} drops to 2.5 ml.", "{n} Tropfen in 2,5 ml geben."
WRONG = {
    "numbers": "{n} Tropfen in 25 ml geben.",
    "markup": "{N} Tropfen in 2,5 ml geben.",
    "untranslated": SOURCE,
    "addition": f"Here is the translation: {RIGHT}",
}


def estimator_that_says(score):
    estimator = qe_rank.load()
    estimator.slope.fill_(0)
    estimator.intercept.fill_(score)
    return estimator


def test_a_failed_check_scores_under_the_pass_line_and_keeps_the_models_order():
    translations = [RIGHT, *WRONG.values()]
    best, middling = (
        qe_rank.score([SOURCE] * len(translations), translations, model=estimator_that_says(score))
        for score in (100, 80)
    )
    assert [row.flags for row in best] == [[], *([flag] for flag in WRONG)]
    assert (best[0].score, middling[0].score) == (100, 80)
    assert all(0 < low.score < high.score < 70 for high, low in zip(best[1:], middling[1:], strict=True))


def test_the_findings_say_where_each_fault_is(cli):
    (row,) = objects(
        cli("score", "-s", write("src", [SOURCE]), "-t", write("mt", [WRONG["numbers"]]), "--json").out
    )
    findings = [error for error in row["errors"] if error["kind"] == "numbers"]
    assert [(error["side"], row[error["side"]][error["start"] : error["end"]]) for error in findings] == [
        ("source", "2.5 ml"),
        ("translation", "25 ml"),
    ]


def test_an_error_that_both_a_check_and_the_model_find_is_listed_once(monkeypatch):
    marks = [Span("translation", 15, 17, "25", "critical"), Span("translation", 21, 26, "geben", "minor")]
    monkeypatch.setattr("qe_rank.inference.assessor.estimate", lambda *_: [Prediction(50, errors=marks)])
    (row,) = qe_rank.score([SOURCE], [WRONG["numbers"]])
    assert [(error.text, error.kind) for error in row.errors] == [
        ("2.5 ml", "numbers"),
        ("25 ml", "numbers"),
        ("geben", "meaning"),
    ]


def test_unchanged_text_scores_high_and_lost_or_invented_words_score_low():
    same = ["%d", "{file}", "https://example.org/a", "12 km", "-", "Lisbon"]
    rows = qe_rank.score(same, same, model=estimator_that_says(0))
    assert [(row.score, row.flags) for row in rows] == [(100, [])] * len(same)
    rows = qe_rank.score(["-", "Good night."], ["- Gute Nacht.", "-"], model=estimator_that_says(100))
    assert [(row.score < 50, row.flags) for row in rows] == [(True, ["addition"]), (True, ["omission"])]


def test_tags_and_accelerators_do_not_disturb_the_model():
    plain, marked = qe_rank.score(
        ["Open the door", '<a href="/x">&Open</a> the door'], ["Tür öffnen", 'Tür <a href="/x">öff&nen</a>']
    )
    assert (marked.score, marked.flags) == (pytest.approx(plain.score), [])


def test_a_jobs_languages_and_inline_codes_are_checked(cli):
    units = [
        trans_unit('Press <g id="1">Start</g>.', '<g id="1">Start</g> drücken.'),
        trans_unit('Press <g id="1">Start</g>.', "Start drücken."),
        trans_unit("The parcel left today.", "Het pakket is vandaag verzonden."),
    ]
    rows = objects(cli("score", "-i", write("job.xlf", [xliff_1("".join(units))]), "--json").out)
    assert [row["flags"] for row in rows] == [[], ["markup"], ["language"]]


def test_python_takes_the_languages():
    source, dutch, german = "The parcel left today.", "Het pakket is vandaag verzonden.", "Das Paket ist weg."
    assert [qe_rank.score([source], [dutch], target=code)[0].flags for code in (None, "de")] == [
        [],
        ["language"],
    ]
    chosen = [
        qe_rank.rerank([source], [[dutch, german]], source="en", target=code)[0] for code in ("de", "nl")
    ]
    assert chosen[0].translation == german
    assert chosen[1].candidates[0].fault is None
    with pytest.raises(qe_rank.UserError, match="not a language code"):
        qe_rank.score([source], [dutch], target="Deutsch!")


def test_checks_are_chosen_and_tuned_by_overrides():
    def scored(*overrides):
        (row,) = qe_rank.score(
            [SOURCE], [WRONG["numbers"]], model=estimator_that_says(100), overrides=overrides
        )
        return row.score, row.flags

    assert scored("checks=[markup]") == scored("checks=[]") == scored("checks.numbers=null") == (100, [])
    assert scored("checks.numbers.ceiling=10") == (pytest.approx(10), ["numbers"])
    with pytest.raises(qe_rank.UserError, match="less than 70"):
        scored("checks.numbers.ceiling=90")


@pytest.mark.parametrize("selector", ["estimator", "mbr", "longest"])
def test_a_candidate_that_fails_loses_to_one_that_passes(selector):
    (choice,) = qe_rank.rerank([SOURCE], [[*WRONG.values(), RIGHT]], overrides=[f"selector={selector}"])
    assert (choice.translation, choice.flags) == (RIGHT, [])
    assert [candidate.fault for candidate in choice.candidates] == [*WRONG, None]
    assert "fails the numbers check" in choice.reason


def test_if_all_candidates_fail_the_voters_choose_and_the_choice_is_flagged():
    candidates = ["", SOURCE, "{n} in 25 ml.", WRONG["numbers"]]
    (choice,) = qe_rank.rerank([SOURCE], [candidates], overrides=["selector=longest"])
    assert (choice.translation, choice.flags) == (WRONG["numbers"], ["numbers"])


def test_rerank_keeps_what_rightly_stays():
    sources = ["{file}", "12 km", "me@example.org"]
    others = ["{Datei}", "12 Meilen", "Keine Ahnung."]
    choices = qe_rank.rerank(sources, list(zip(others, sources, strict=True)))
    assert [(choice.translation, choice.flags) for choice in choices] == [(text, []) for text in sources]


def test_translate_flags_a_translation_that_fails():
    program = write("mt.py", ["import sys", "for line in sys.stdin: print('Es kostet 50 Euro.')"])
    overrides = ["translator=command", f"translator.command='{shlex.quote(sys.executable)} {program}'"]
    choices = qe_rank.translate(
        ["It costs 5 euros.", "It costs 50 euros."], "de", overrides=[*overrides, "selector=vote"]
    )
    assert [choice.flags for choice in choices] == [["numbers"], []]


def test_metrics_do_not_see_unicode_forms():
    text = "내일은 비가 옵니다."
    (row,) = qe_rank.score(["It will rain."], [unicodedata.normalize("NFD", text)], [text])
    assert row.metrics == {"chrf": pytest.approx(100), "bleu": pytest.approx(100)}
