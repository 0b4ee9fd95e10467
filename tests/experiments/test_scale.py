"""Several real processes: DDP ranks, joblib workers and submitit jobs."""

from pathlib import Path

import pytest

from qe_rank.storage.cache import Cache
from tests.support.commands import ESTIMATOR, RANKERS, metrics, predictions, run_in_new_process

pytestmark = pytest.mark.slow

DDP = ["hardware=ddp", "hardware.accelerator=cpu"]


def succeed(*arguments):
    result = run_in_new_process(*arguments)
    assert result.code == 0, result.err
    return result


def test_two_ranks_train_the_model_that_one_process_trains(cli):
    """With SGD, a Pearson loss over one rank's rows or a gradient on the wrong scale would show."""
    command = ["train", *ESTIMATOR, "loss=pearson", "optimizer=sgd", "head.dropout=0", "data.limit.test=5"]
    command += ["evaluate_on=[test]", "data.limit.dev=5", "optimizer.lr=0.001"]
    result = succeed(*command, *DDP, "hydra.run.dir=two")
    cli(*command, "hydra.run.dir=one")
    two, one = predictions("two"), predictions("one")
    assert [row["row"] for row in two] == [row["row"] for row in one]
    assert [row["prediction"] for row in two] == pytest.approx([row["prediction"] for row in one], abs=0.05)
    assert result.out.count("Quality estimation, test") == 1


def test_two_ranks_tune_both_rankers_and_report_what_one_process_does(cli):
    succeed(
        "train",
        *RANKERS,
        *DDP,
        "backbone=xlnet",
        "data.limit.dev=1",
        "trainer.checkpoint_seconds=0",
        "hydra.run.dir=two",
    )
    cli("evaluate", *RANKERS, "model=two/model", "hydra.run.dir=one")
    assert metrics("two") == pytest.approx(metrics("one"), abs=1e-4)
    assert [row["row"] for row in predictions("two")] == [row["row"] for row in predictions("one")]


def test_four_shards_at_once_give_the_candidates_of_one_job(cli, monkeypatch):
    succeed("candidates", *RANKERS, "shards=4", "hardware=local_parallel", "hydra.launcher.n_jobs=4")
    with monkeypatch.context() as patch:
        patch.setattr(Cache, "add", None)  # nothing may be missing
        cli("train", *RANKERS, "second_metric=null", "hydra.run.dir=sharded")
    monkeypatch.setenv("QE_RANK_CACHE", "another")
    cli("train", *RANKERS, "second_metric=null", "hydra.run.dir=alone")
    assert predictions("sharded") == predictions("alone")


@pytest.mark.parametrize("launcher", ["hardware=local_parallel", "hydra/launcher=submitit_local"])
def test_a_launcher_gives_the_results_of_one_process_though_a_job_is_killed(cli, launcher):
    Path("deadly.py").write_text("import signal\ndef loss(): signal.raise_signal(signal.SIGKILL)")
    losses = "loss._target_=deadly.loss,qe_rank.models.losses.MseLoss"
    result = run_in_new_process("train", "-m", *ESTIMATOR, launcher, losses, "hydra.sweep.dir=sweep")
    assert result.code == 1
    assert "1 of 2 jobs failed" in result.err
    assert "deadly.loss: The job was killed" in result.err
    cli("train", *ESTIMATOR, "hydra.run.dir=alone")
    assert metrics("sweep/1") == pytest.approx(metrics("alone"), abs=1e-4)
    assert Path("sweep/report.html").exists()
