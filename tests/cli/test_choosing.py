"""`rerank`, `translate`, and `evaluate` with a selector."""

import shlex
import sys
from pathlib import Path

import pytest
import sacrebleu
from hydra import compose, initialize

import qe_rank
from tests.support.commands import RANKERS, SHORT_OUTPUTS, metrics, objects, predictions, write

SOURCES = ["The train is late.", "", "We walked to the old station, and then we waited for a bus."]
SHOUT = "import sys\nfor line in sys.stdin: print('! ' + line.strip().upper() + ' !!x')"


@pytest.fixture
def shouting():
    return [
        "translator=command",
        f"translator.command='{shlex.quote(sys.executable)} {write('mt.py', [SHOUT])}'",
    ]


def test_rerank_never_picks_a_blank_or_a_copy_and_returns_the_line_as_it_came(cli):
    candidates = [["", "The train is late .", "Der Z@@ ug kommt ."], [], ["Wir gehen.", "Wir gehen."]]
    lines = [f"{n} ||| {text} ||| F0= -1 ||| -1" for n, texts in enumerate(candidates) for text in texts]
    arguments = ["rerank", "-s", write("src", SOURCES), "--nbest", write("list", lines)]
    expected = ["Der Z@@ ug kommt .", "", "Wir gehen."]
    for selector in [], ["selector=mbr"], ["selector=longest"], ["selector=estimator"]:
        assert cli(*arguments, *selector).out.split("\n") == [*expected, ""]
    assert [choice.translation for choice in qe_rank.rerank(SOURCES, candidates)] == expected
    first = objects(cli(*arguments, "--json").out)[0]
    assert ([candidate["fault"] for candidate in first["candidates"]], first["index"]) == (
        ["empty", "untranslated", None],
        2,
    )
    assert "only `translate`" in cli(*arguments, "selector=sample_consensus", fails=True).err


@pytest.mark.parametrize(
    ("candidate", "marked"),
    [("  Ich ha@@ be 5@@ 00 Züge .", "5@@ 00"), ("▁Ich ▁ha be ▁5 00 ▁Züge .", "5 00")],
)
def test_a_candidates_errors_point_into_its_text_as_it_came(candidate, marked):
    (choice,) = qe_rank.rerank([" I have 50 trains."], [[candidate]], source="en", target="de")
    texts = {"source": choice.source, "translation": candidate}
    errors = choice.candidates[0].errors
    assert [texts[error.side][error.start : error.end] for error in errors] == ["50", marked]
    assert [error.text for error in errors] == ["50", marked]


def test_rerank_takes_systems_files_or_columns_and_follows_the_estimator(cli):
    systems = [["Der Zug kommt.", "x", "Ja."], ["Ein Hund.", "x", "Wir warten."]]
    scores = [qe_rank.load().score(SOURCES, texts) for texts in systems]
    best = [systems[scores[1][n] > scores[0][n]][n] for n in range(3)]
    files = [write(name, texts) for name, texts in zip("ab", systems, strict=True)]
    assert (
        cli("rerank", "-s", write("src", SOURCES), "-t", *files, "selector=estimator").out.splitlines()
        == best
    )
    write("t.tsv", ["src\tA\tB", *map("\t".join, zip(SOURCES, *systems, strict=True))])
    assert cli("rerank", "-i", "t.tsv", "-t", "A", "B", "selector=estimator").out.splitlines() == best


def test_translate_gives_a_line_for_each_source_and_says_why(cli):
    arguments = ["translate", "-s", write("src", SOURCES), "--to", "de", *SHORT_OUTPUTS]
    rows = objects(cli(*arguments, "--json", "selector.samples=3").out)
    assert (rows[1]["translation"], rows[1]["flags"]) == ("", ["empty"])
    origins = [*(f"beam {n}" for n in range(1, 9)), "greedy", "clauses", *["sample"] * 3]
    assert [candidate["origin"] for candidate in rows[2]["candidates"]] == origins
    assert (
        len({candidate["text"] for candidate in rows[2]["candidates"] if "estimator" in candidate["votes"]})
        == 4
    )
    winner = rows[2]["candidates"][rows[2]["index"]]
    assert (winner["text"], set(winner["votes"])) == (rows[2]["translation"], {"samples", "estimator"})
    assert winner["total"] == max(
        candidate["total"] for candidate in rows[2]["candidates"] if not candidate["fault"]
    )
    with initialize(version_base="1.3"):  # a caller's own Hydra is left as it was
        choices = qe_rank.translate(SOURCES, "de", overrides=SHORT_OUTPUTS)
        assert compose(overrides=["+mine=1"]) == {"mine": 1}
    assert cli(*arguments).out.split("\n")[:-1] == [choice.translation for choice in choices]
    assert not Path("cache/stages/paraphrase").exists()


def test_a_long_source_is_translated_whole(cli, shouting):
    long = " ".join(f"This is sentence number {n}." for n in range(120)) + " " + "word " * 300 + "end"
    (choice,) = qe_rank.translate([long], "de", overrides=[*shouting, "selector=vote"])
    assert choice.translation.replace("!!x", "").replace("!", "").split() == long.upper().split()
    assert (choice.flags, len(choice.pieces) > 120) == (["pieces", "language"], True)


def test_a_translator_that_cannot_sample_gets_paraphrases(cli, shouting):
    arguments = ["translate", "-s", "-", "--to", "fr", *shouting, SHORT_OUTPUTS[0]]
    (row,) = objects(cli(*arguments, "--json", stdin=SOURCES[2].encode()).out)
    assert row["candidates"][1]["origin"] == "clauses"
    assert Path("cache/stages/paraphrase").exists()
    assert (
        "cannot sample" in cli(*arguments, "selector=sample_consensus", stdin=b"Hello there", fails=True).err
    )


@pytest.mark.parametrize(
    ("code", "message"), [("ja", "lacks the script of ja"), ("german", "not a language code")]
)
def test_a_language_that_cannot_work_is_refused(cli, code, message):
    assert (
        message
        in cli(
            "translate", "-s", write("src", SOURCES), "--to", code, "translator=flan-t5-small", fails=True
        ).err
    )


def test_trained_rankers_choose_alike_in_their_table_and_in_translate(cli):
    cli("train", *RANKERS, "hydra.run.dir=run")
    rows = predictions("run")
    arguments = [
        "translate",
        "-s",
        write("src", [row["source"] for row in rows]),
        "--to",
        "de",
        "--model",
        "run",
    ]
    arguments += [*SHORT_OUTPUTS, "translator=flan-t5-small", "translator.search.beams=3"]

    for override, system in {"selector=cascade": "beam_both", "selector.margin=1000": "beam"}.items():
        expected = [row["choices"][system]["translation"] for row in rows]
        found = cli(*arguments, override).out.split("\n")[:-1]
        assert any(expected)
        assert [
            text and ours for text, ours in zip(expected, found, strict=True)
        ] == expected  # a blank gives way
    assert "showed no gain on a dev set" in cli(*arguments).err  # two dev sources cannot show one


def test_a_selectors_table_is_in_corpus_scores_with_its_cost(cli):
    command = [
        "evaluate",
        "experiment=selection",
        *SHORT_OUTPUTS,
        "data.limit.test=5",
        "translator.search.beams=3",
    ]
    for folder in "first", "cached":
        cli(*command, "selector=longest", f"hydra.run.dir={folder}")
    found, rows = metrics("first"), predictions("first")
    outputs, references = [row["translation"] for row in rows], [[row["reference"] for row in rows]]
    assert found["test/selected/chrf/score"] == pytest.approx(
        sacrebleu.corpus_chrf(outputs, references).score
    )
    assert found["test/selected/length/score"] == found["test/longest/length/score"]
    assert found["test/selected/calls"] == 1
    assert metrics("cached")["test/baseline/seconds"] is not None
    assert "Train with selector=cascade" in cli("train", *RANKERS, "selector=mbr", fails=True).err
