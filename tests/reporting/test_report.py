import csv
import os
import re
import shutil
from pathlib import Path
from statistics import fmean, stdev

import nbclient
import nbformat
import pytest

from tests.support.commands import ESTIMATOR, RANKERS, metrics
from tests.support.tiny_corpora import MLQE_HEADER, write_archive

ROOT = Path(__file__).parents[2]


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_it_finds_what_varied_and_averages_over_seeds(cli):
    printed = cli("train", "-m", *ESTIMATOR, "loss=mse,listwise", "seed=0,1", "hydra.sweep.dir=sweep").out
    rows = read_csv("sweep/tables/estimator_test.csv")
    assert list(rows[0])[:4] == ["pair", "system", "loss", "Pearson"]
    assert [(row["system"], row["loss"]) for row in rows] == [
        *(("estimator", "mse"), ("estimator", "listwise"), ("log-probability", ""), ("constant", ""))
    ]
    seeds = [metrics(f"sweep/{job}")["test/en-zh/pearson"] for job in (2, 3)]
    assert [float(rows[1]["Pearson"]), float(rows[1]["Pearson sd"])] == pytest.approx(
        [fmean(seeds), stdev(seeds)]
    )

    assert cli("report", "sweep").out == printed
    Path("published").mkdir()
    shutil.copy("sweep/results.jsonl", "published")
    assert cli("report", "published").out == printed.partition("Settings against each other")[0]

    (paired,) = read_csv("sweep/tables/estimator_test_paired.csv")
    assert (paired["setting"], paired["against"]) == ("loss=listwise", "loss=mse")
    assert float(paired["difference"]) == pytest.approx(float(rows[1]["Pearson"]) - float(rows[0]["Pearson"]))
    assert float(paired["low"]) < float(paired["high"])


def test_rankers_are_tested_against_each_other(cli):
    cli("train", "-m", *RANKERS, "selector=cascade,joint", "hydra.sweep.dir=sweep")
    (paired,) = read_csv("sweep/tables/ranking_test_paired.csv")
    cascade, joint = (metrics(f"sweep/{job}")["test/chrf/beam_both/score"] for job in (0, 1))
    assert (paired["measure"], float(paired["difference"])) == (
        "chrf, beam + both",
        pytest.approx(joint - cascade),
    )


def test_a_folder_with_no_runs_is_named(cli):
    assert "nowhere holds no finished run" in cli("report", "nowhere", fails=True).err


def test_sentences_stay_text_and_the_page_needs_no_network(cli, monkeypatch):
    data = shutil.copytree(os.environ["QE_RANK_DATA"], "data")
    texts = ["<script>alert(1)</script>", "=SUM(A1)", "%_&"]
    rows = [f"{n}\t{text}\t{text}\t[]\t{n}\t[]\t{n}\t-1" for n, text in enumerate(texts)]
    write_archive(f"{data}/mlqe/en-zh-test.tar.gz", [MLQE_HEADER, *rows])
    monkeypatch.setenv("QE_RANK_DATA", data)
    cli("train", "-m", *ESTIMATOR, "hydra.sweep.dir=sweep")
    page = Path("sweep/report.html").read_text("utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert "<script" not in page
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"]
    assert "'=SUM(A1)" in [row["source"] for row in read_csv("sweep/tables/overrated_1.csv")]
    assert r"\%\_\&" in Path("sweep/report.tex").read_text("utf-8")


@pytest.mark.parametrize(("name", "task"), [("estimator", ESTIMATOR), ("rankers", RANKERS)])
def test_each_notebook_runs_on_a_sweep(cli, monkeypatch, tmp_path, name, task):
    cli("train", "-m", *task, "hydra.sweep.dir=sweep")
    monkeypatch.setenv("QE_RANK_SWEEP", str(tmp_path / "sweep"))
    notebook = nbclient.execute(nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4))
    kinds = {
        kind
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        for kind in output.get("data", {})
    }
    assert {"text/markdown", "image/png"} <= kinds
