"""Users' own training data."""

import pytest

from qe_rank.data.corpus import Limit
from qe_rank.data.sample import GradedSample
from tests.support.commands import ESTIMATOR, RANKERS, predictions, write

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
