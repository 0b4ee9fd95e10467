"""Users' own training data."""

from pathlib import Path

import pytest

from qe_rank.data.corpus import Limit
from qe_rank.data.parallel import ParallelFiles
from qe_rank.data.sample import GradedSample
from tests.support.commands import ESTIMATOR, RANKERS, metrics, predictions, write

ROWS = GradedSample(Limit()).load("train").to_list()


def ratings(label, name="mes notes, été.csv"):
    rows = [r for r in ROWS if '"' not in r["source"] + r["translation"]]
    lines = [f'"{r["source"]}";"{r["translation"]}";{label(r["label"])}' for r in rows]
    return write(name, ["\ufeffRatings;;", "Source;MT;Rating", *lines])


@pytest.mark.parametrize(
    ("label", "overrides"),
    [
        (lambda score: score, []),
        (lambda score: str(1 + score / 25).replace(".", ","), []),
        (lambda score: 25 - score / 4, ["data.scale=[25,0]"]),
    ],
    ids=["0-100", "1-5", "penalties"],
)
def test_a_table_on_any_scale_trains_an_estimator_on_sources_that_it_is_not_tested_on(cli, label, overrides):
    cli(
        "train",
        *ESTIMATOR,
        f"data={ratings(label)}",
        *overrides,
        "evaluate_on=[dev,test]",
        "hydra.run.dir=run",
    )
    rows, labels = predictions("run"), {(r["source"], r["translation"]): r["label"] for r in ROWS}
    assert [row["label"] for row in rows] == pytest.approx(
        [labels[r["source"], r["translation"]] for r in rows]
    )
    dev, test = ({row["source"] for row in rows if row["split"] == split} for split in ("dev", "test"))
    assert (bool(dev), bool(test), dev & test) == (True, True, set())
    assert len(rows) < len(ROWS) / 2


@pytest.mark.parametrize(
    ("label", "overrides", "message"),
    [
        ("nan", [], "line 3: Rating is 'nan'"),
        ("", [], "line 3: Rating is ''"),
        (9, ["data.scale=[1,5]"], "outside"),
    ],
)
def test_a_bad_label_is_named(cli, label, overrides, message):
    assert message in cli("train", *ESTIMATOR, f"data={ratings(lambda _: label)}", *overrides, fails=True).err


def test_parallel_files_with_labels_train_an_estimator(cli):
    for ending, column in {"en": "source", "de": "translation", "label": "label"}.items():
        write(f"all.{ending}", [row[column] for row in ROWS])
    cli("train", *ESTIMATOR, "data=parallel", "data.train=all", "data.holdout=0.2", "hydra.run.dir=run")
    assert {(r["source"], r["label"]) for r in predictions("run")} < {(r["source"], r["label"]) for r in ROWS}


def test_a_table_trains_rankers(cli):
    write("pairs.tsv", ["source\ttarget", *(f"{row['source']}\t{row['translation']}" for row in ROWS)])
    cli("train", *RANKERS, "task=input_ranker", "data=pairs.tsv", "hydra.run.dir=run")
    assert {row["reference"] for row in predictions("run")} < {row["translation"].strip() for row in ROWS}


def test_labels_train_an_output_ranker_that_reranks_although_the_file_lists_the_best_first(cli, monkeypatch):
    monkeypatch.setattr(
        "qe_rank.experiments.job.build_stages", None
    )  # no translator or paraphraser is needed
    grades = {"gut": 5, "so so so": 3, "falsch falsch falsch falsch falsch": 1}
    sources = sorted({row["source"] for row in ROWS})
    rows = [f"{source}\t{text}\t{label}" for text, label in grades.items() for source in sources]
    write("graded.tsv", ["source\tmt\trating", *rows])
    settings = ["experiment=both_rankers_frozen", "backbone.layers=1", "trainer.max_epochs=20"]
    data = ["data=graded.tsv", "data.holdout=0.25", "task=output_ranker"]
    assert "by output" in cli("train", *settings, *data, "optimizer.lr=0.01", "hydra.run.dir=run").out

    assert {tuple(row["scores"]) for row in predictions("run")} == {(100, 50, 0)}
    assert metrics("run")["test/label/first_output/score"] == 100
    write("nbest.txt", [f"0 ||| {text}" for text in reversed(grades)])
    chosen = cli("rerank", "-s", write("src.txt", sources[:1]), "--nbest", "nbest.txt", "--model", "run")
    assert chosen.out == "gut\n"
    cli("report", "run")
    assert "first + output" in Path("run/report.html").read_text("utf-8")


def test_labelled_paraphrases_train_both_rankers_against_the_original_wording(cli):
    sources = sorted({row["source"] for row in ROWS})
    for ending, lines in {
        "en": sources * 2,
        "paraphrase": [f"Well, {source}" for source in sources] + [""] * len(sources),
        "de": ["Nun ja."] * len(sources) + ["Ja."] * len(sources),
        "label": [0.25] * len(sources) + [0.75] * len(sources),
    }.items():
        write(f"all.{ending}", lines)
    cli("train", *RANKERS, "data=parallel", "data.train=all", "data.holdout=0.2", "hydra.run.dir=run")
    assert metrics("run")["test/label/first/score"] == 75
    assert all(row["paraphrases"] == [row["source"], f"Well, {row['source']}"] for row in predictions("run"))


def test_translations_into_other_languages_are_not_rivals(cli):
    rows = [
        f"{pair}\tTrain {n}.\t{pair} {k}\t{k}"
        for n in range(5)
        for pair in ("en-de", "en-fr")
        for k in (1, 5)
    ]
    write("all.tsv", ["lp\tsrc\tmt\tscore", *rows])
    cli("train", *RANKERS, "task=output_ranker", "data=all.tsv", "hydra.run.dir=run")
    assert [row["translations"] for row in predictions("run")] == [
        ["en-de 1", "en-de 5"],
        ["en-fr 1", "en-fr 5"],
    ]


def test_an_input_ranker_needs_labelled_paraphrases(cli):
    assert "set task=output_ranker" in cli("train", *RANKERS, f"data={ratings(int)}", fails=True).err


@pytest.mark.parametrize("repeats", [1, 2])
def test_rankers_use_references_where_labels_have_no_rivals_or_the_column_is_named(cli, repeats):
    pairs = {row["source"]: row["translation"] for row in ROWS}
    write("mined.tsv", ["source\ttarget\tscore", *[f"{a}\t{b}\t0.9" for a, b in pairs.items()] * repeats])
    named = ["data.columns.reference=target"] * (repeats > 1)
    cli("train", *RANKERS, "task=input_ranker", "data=mined.tsv", *named, "hydra.run.dir=run")
    assert "test/chrf/greedy_input/score" in metrics("run")


@pytest.mark.parametrize(("count", "sizes"), [(1, [1, 0, 0]), (3, [1, 1, 1]), (30, [24, 3, 3])])
def test_even_a_short_file_gives_each_split_its_share(count, sizes):
    for language in "en", "de":
        write(f"all.{language}", [f"Train {number}." for number in range(count)])
    corpus = ParallelFiles("en", "de", Path("all"), None, None, Limit(), holdout=0.1)
    assert [len(corpus.load(split)) for split in ("train", "dev", "test")] == sizes
