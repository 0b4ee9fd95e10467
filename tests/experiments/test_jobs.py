import json
from pathlib import Path
from statistics import fmean

import pytest

from qe_rank.models.encoder import Encoder
from qe_rank.models.heads import BiLstmHead
from qe_rank.runtime import hub
from tests.support.commands import ESTIMATOR, RANKERS, metrics, predictions


def test_a_run_holds_its_results_and_its_provenance(cli):
    result = cli("train", *ESTIMATOR, "data=mlqe/mix_varied_en-de", "hydra.run.dir=run")
    assert {path.name for path in Path("run").iterdir()} == {
        *(".hydra", "run.json", "metrics.json", "predictions.jsonl", "curves", "model", "job.log")
    }
    found, record = metrics("run"), json.loads(Path("run/run.json").read_text())
    assert found["test/mean/pearson"] == pytest.approx(
        fmean(found[f"test/{p}/pearson"] for p in ("en-de", "en-zh"))
    )
    rows = [row for row in predictions("run") if row["pair"] == "en-zh"]
    assert found["test/en-zh/mse"] == pytest.approx(
        fmean((row["label"] - row["prediction"]) ** 2 for row in rows)
    )
    assert (record["seed"], record["inputs"]["rows"]["train"]) == (0, 48)
    assert record["inputs"]["backbone"]["revision"]
    assert record["versions"]["torch"]
    assert all(word in result.out for word in ("log-probability", "constant", "Spearman", "RMSE"))


def test_a_seed_decides_the_result_even_when_it_is_zero(cli):
    for folder, seed in ("a", 0), ("b", 0), ("c", 1):
        cli("train", *ESTIMATOR, f"seed={seed}", f"hydra.run.dir={folder}")
    assert predictions("a") == predictions("b") != predictions("c")


def test_constant_predictions_give_null_and_a_warning(cli, monkeypatch):
    forward = BiLstmHead.forward
    monkeypatch.setattr(BiLstmHead, "forward", lambda *inputs: 0 * forward(*inputs))
    result = cli("train", *ESTIMATOR, "loss=pearson", "hydra.run.dir=run")
    assert metrics("run")["test/en-zh/pearson"] is None
    assert "Correlation is undefined" in result.err


def test_a_sweep_encodes_each_text_once(cli, monkeypatch):
    encoded, encode = [], Encoder.forward
    monkeypatch.setattr(Encoder, "forward", lambda self, batch: encoded.extend(batch) or encode(self, batch))
    cli("train", *ESTIMATOR, "loss=mse,pearson", "-m", "seed=0,1")
    assert len(encoded) == len({tuple(tokens.ids) for tokens in encoded}) > 24


@pytest.mark.parametrize("task", [ESTIMATOR, RANKERS], ids=["estimator", "rankers"])
def test_evaluate_reproduces_training(cli, task):
    cli("train", *task, "hydra.run.dir=run")
    cli("evaluate", *task, "model=run/model", "hydra.run.dir=again")
    assert metrics("again") == pytest.approx(metrics("run"), abs=1e-4)


def test_rankers_trained_apart_give_the_row_of_those_trained_together(cli):
    cli("train", "-m", *RANKERS, "task=input_ranker,output_ranker,both_rankers", "hydra.sweep.dir=sweep")
    assert "test/chrf/beam_both/score" not in metrics("sweep/0")
    cli("evaluate", *RANKERS, "model=[sweep/0/model,sweep/1/model]", "hydra.run.dir=joined")
    found, rows = metrics("joined"), predictions("joined")
    assert found == pytest.approx(metrics("sweep/2"))
    assert found["test/chrf/greedy_input_oracle/score"] == pytest.approx(
        fmean(max(row["scores"]) for row in rows)
    )
    gains = [
        row["scores"][row["input_scores"].index(max(row["input_scores"]))] - row["scores"][0] for row in rows
    ]
    assert found["test/chrf/greedy_input/worse"] == fmean(gain < 0 for gain in gains)
    assert found["test/chrf/beam_both_oracle/score"] >= found["test/chrf/beam_both/score"]
    assert "test/bleu/beam_both/score" in found


@pytest.mark.parametrize("loss", ["mse", "pearson", "listwise"])
@pytest.mark.parametrize(
    "task",
    [
        [*ESTIMATOR[:1], "head=attention", "backbone.frozen=false"],
        [*RANKERS, "head=bilstm", "backbone.frozen=true", "selector=joint"],
    ],
    ids=["estimator", "rankers"],
)
def test_each_task_takes_the_other_papers_head_and_any_loss(cli, task, loss):
    cli("train", *task, f"loss={loss}", "trainer.max_epochs=1", "hydra.run.dir=run")
    assert None not in [
        value for key, value in metrics("run").items() if key.endswith(("mean/mse", "/score"))
    ]


def test_after_candidates_no_generation_or_metric_model_is_loaded(cli, monkeypatch):
    command = [*RANKERS, "metric=comet"]
    cli("candidates", *command)
    loaded, load = [], hub.Pretrained.model
    monkeypatch.setattr(
        hub.Pretrained, "model", lambda self, *a, **k: loaded.append(self.name) or load(self, *a, **k)
    )
    monkeypatch.setattr("qe_rank.metrics.comet.CometNetwork", None)
    cli("train", *command)
    assert set(loaded) == {"google-bert/bert-base-multilingual-cased"}


def test_the_cache_can_be_seen_and_cleared(cli):
    cli("candidates", *RANKERS)
    Path("cache/mine.txt").write_text("not ours")
    assert all(word in cli("cache").out for word in ("paraphrase", "google/flan-t5-small", "MB"))
    assert "translate" not in cli("cache", "--clear", "translate").out
    assert "holds no '..'" in cli("cache", "--clear", "..", fails=True).err
    assert "0.0 MB" in cli("cache", "--clear", "all").out
    assert [file.name for file in Path("cache").rglob("*") if file.is_file()] == ["mine.txt"]


@pytest.mark.parametrize("task", [ESTIMATOR, RANKERS], ids=["estimator", "rankers"])
def test_mixed_precision_trains_and_leaves_a_float32_model(cli, task):
    cli("train", *task, "hardware.precision=bfloat16", "hydra.run.dir=run")
    cli("evaluate", *task, "model=run/model", "backbone.cache=false", "hydra.run.dir=again")
    assert metrics("again") == pytest.approx(metrics("run"), abs=1e-3)
