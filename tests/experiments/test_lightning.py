"""What a Lightning user expects: any Trainer argument, callbacks, loggers, and a start from saved weights."""

import csv
import json
import os
from pathlib import Path

import pytest
import yaml
from lightning import Callback

from qe_rank.storage.files import read_jsonl
from qe_rank.training.modules import ScorerModule
from tests.support.commands import ESTIMATOR, metrics, predictions

SCRIPTED = [0.1, 0.9, 0.2, 0.3, 0.1, 0.0]


def validations(folder):
    return [point for point in read_jsonl(Path(folder, "curves/estimator.jsonl")) if "dev_loss" in point]


@pytest.fixture
def peak_in_the_second_epoch(monkeypatch):
    log = ScorerModule._log_measures

    def scripted(self, **measures):
        if "dev_pearson" in measures:
            measures["dev_pearson"] = measures["dev_pearson"] * 0 + SCRIPTED[self.current_epoch]
        log(self, **measures)

    monkeypatch.setattr(ScorerModule, "_log_measures", scripted)


def test_the_trainer_takes_lightnings_arguments(cli):
    arguments = ["trainer.batch_size=3", "+trainer.val_check_interval=0.5", "+trainer.num_sanity_val_steps=1"]
    cli("train", *ESTIMATOR, *arguments, "+trainer.max_steps=6", "trainer.decay=true", "hydra.run.dir=run")
    assert [point["epoch"] for point in validations("run")] == [0.5, 1, 1.5]


def test_the_last_validation_measures_the_saved_model(cli):
    cli("train", *ESTIMATOR, "evaluate_on=[dev]", "hydra.run.dir=run")
    assert validations("run")[-1]["dev_pearson"] == pytest.approx(
        metrics("run")["dev/en-zh/pearson_raw"], abs=1e-4
    )


def test_training_stops_early_and_keeps_the_best_weights(cli, peak_in_the_second_epoch):
    callbacks = ["callbacks=[early_stopping,best_checkpoint]", "callbacks.early_stopping.patience=2"]
    cli("train", *ESTIMATOR, "trainer.max_epochs=6", *callbacks, "hydra.run.dir=best")
    cli("train", *ESTIMATOR, "trainer.max_epochs=2", "hydra.run.dir=two_epochs")
    assert len(validations("best")) == 4
    assert predictions("best") == predictions("two_epochs")


def test_a_callback_that_needs_a_dev_set_says_so(cli):
    result = cli("train", *ESTIMATOR, "callbacks=early_stopping", "data.limit.dev=0", fails=True)
    assert "monitors dev_pearson, and this data has no dev set" in result.err


class Diary(Callback):
    def __init__(self, path: Path):
        self.path = path

    def on_train_epoch_end(self, trainer, module):
        with self.path.open("a") as file:
            print(trainer.current_epoch, file=file)


def test_a_users_callback_sees_real_epochs(cli):
    Path("mine/callbacks").mkdir(parents=True)
    Path("mine/callbacks/diary.yaml").write_text(f"diary: {{_target_: {__name__}.Diary, path: diary.txt}}")
    cli("train", "--config-dir", "mine", *ESTIMATOR, "callbacks=diary")
    assert Path("diary.txt").read_text().split() == ["0", "1"]


def test_lightnings_loggers_get_the_config_the_curves_and_the_results(cli):
    cli("train", "-m", *ESTIMATOR, "logger=csv,tensorboard", "hydra.sweep.dir=sweep")
    rows = list(csv.DictReader(Path("sweep/0/csv/version_0/metrics.csv").read_text().splitlines()))
    logged = [float(row["estimator/dev_loss"]) for row in rows if row["estimator/dev_loss"]]
    assert logged == pytest.approx([point["dev_loss"] for point in validations("sweep/0")])
    assert float(rows[-1]["test/en-zh/pearson"]) == pytest.approx(metrics("sweep/0")["test/en-zh/pearson"])
    assert yaml.safe_load(Path("sweep/0/csv/version_0/hparams.yaml").read_text())["loss"] == "mse"
    events = b"".join(file.read_bytes() for file in Path("sweep/1/tensorboard").glob("events.*"))
    assert b"estimator/train_loss" in events


def test_mixed_precision_can_clip_gradients(cli):
    for folder, most in ("clipped", 1e-9), ("free", 1e9):
        clipping = ["hardware.precision=bfloat16", f"trainer.gradient_clip_val={most}"]
        cli("train", *ESTIMATOR, *clipping, f"hydra.run.dir={folder}")
    assert predictions("clipped") != predictions("free")


def test_training_starts_from_a_saved_model(cli):
    cli("train", *ESTIMATOR, "optimizer.lr=0.01", "hydra.run.dir=first")
    for folder, rate in ("still", 0), ("further", 0.01):
        cli(
            "train",
            *ESTIMATOR,
            "model=first/model",
            "seed=1",
            f"optimizer.lr={rate}",
            f"hydra.run.dir={folder}",
        )
    assert predictions("still") == predictions("first") != predictions("further")
    assert "trains none" in cli("train", "experiment=demo_rankers", "model=first", fails=True).err


def test_training_starts_from_the_shipped_estimator(cli):
    cli("evaluate", *ESTIMATOR, "model=shipped", "hydra.run.dir=before")
    cli("train", *ESTIMATOR, "model=shipped", "optimizer.lr=0", "hydra.run.dir=after")
    before, after = ([row["prediction"] for row in predictions(run)] for run in ("before", "after"))
    assert after == pytest.approx(before, abs=1e-3)
    shipped = json.loads(Path(os.environ["TINY_ESTIMATOR"], "model.json").read_text())
    assert json.loads(Path("after/model/model.json").read_text()) == shipped


def test_optuna_maximises_the_dev_objective_and_never_reads_test(cli):
    command = ["train", "-m", *ESTIMATOR[:-1], "hydra/sweeper=optuna", "hydra.sweeper.n_trials=3"]
    command += ["optimizer.lr=tag(log, interval(1e-4, 1e-1))", "hydra.sweep.dir=sweep"]
    assert "Quality estimation, dev" in cli(*command).out
    trials = [metrics(f"sweep/{number}") for number in range(3)]
    best = yaml.safe_load(Path("sweep/optimization_results.yaml").read_text())["best_value"]
    assert best == max(trial["dev/mean/pearson"] for trial in trials)
    assert not [key for key in trials[0] if key.startswith("test/")]
    assert cli(*command).err.count("Already finished") == 3

    cli(*command, "objective=dev/mean/mse", "hydra.sweeper.direction=minimize")
    best = yaml.safe_load(Path("sweep/optimization_results.yaml").read_text())["best_value"]
    assert best == min(trial["dev/mean/mse"] for trial in trials)
    assert "try dev/mean/mse" in cli(*command, "objective=dev/mean/msee", fails=True).err
