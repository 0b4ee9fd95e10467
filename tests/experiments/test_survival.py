"""Whatever stops a sweep, the same command finishes it, with the results of an undisturbed one."""

import errno
import functools
import itertools
import multiprocessing
import os
import re
import shutil
import signal
from pathlib import Path

import pytest
import transformers as tf

from qe_rank.cli.main import main
from qe_rank.data.sample import FOLDER
from qe_rank.experiments.tasks.ranking import Ranking
from qe_rank.storage import files as storage
from qe_rank.storage.cache import Cache
from qe_rank.storage.runs import RunFolder
from qe_rank.training.modules import Ranker, ScorerModule
from tests.support.commands import ESTIMATOR, RANKERS, metrics, predictions

# Each of its two jobs trains two rankers, each for two epochs of four batches, two batches to a step.
SWEEP = [
    "train",
    "-m",
    *RANKERS,
    "seed=0,1",
    "data.limit.train=8",
    "trainer.max_epochs=2",
    "trainer.checkpoint_seconds=0",
    "optimizer.lr=0.01",
]


def results(sweep):
    return [
        (metrics(job), predictions(job), [file.read_text() for file in sorted(job.glob("curves/*"))])
        for job in (Path(sweep) / "0", Path(sweep) / "1")
    ]


def on_call(owner, name, number, action):
    """A stand-in for a function, which first does `action` on that one call."""
    original, calls = getattr(owner, name), itertools.count(1)

    @functools.wraps(original)
    def function(*args, **options):
        if next(calls) == number:
            action()
        return original(*args, **options)

    return function


def run_until_signal(arguments, owner, name, number, kind):
    def child():
        setattr(owner, name, on_call(owner, name, number, lambda: os.kill(os.getpid(), kind)))
        main(arguments)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(120)
    assert process.exitcode in (-kind, 128 + kind)


@pytest.mark.slow
def test_a_sweep_killed_at_many_points_gives_the_same_results(cli, monkeypatch):
    cli(*SWEEP, "hydra.sweep.dir=calm")
    shutil.rmtree("cache")
    command = [*SWEEP, "hydra.sweep.dir=killed"]
    for point in [
        (Cache, "add", 3, signal.SIGKILL),  # while filling the cache
        (ScorerModule, "training_step", 3, signal.SIGKILL),  # within an epoch
        (ScorerModule, "training_step", 4, signal.SIGKILL),  # in the next, with a gradient pending
        (ScorerModule, "training_step", 2, signal.SIGTERM),  # pre-empted
        (Ranker, "finish", 1, signal.SIGKILL),  # trained but not saved
        (tf.PreTrainedModel, "save_pretrained", 1, signal.SIGKILL),  # half-way through saving
        (Ranking, "evaluate", 1, signal.SIGKILL),
        (ScorerModule, "training_step", 16, signal.SIGKILL),  # near the end
    ]:
        run_until_signal(command, *point)

    steps, step = [], ScorerModule.training_step
    monkeypatch.setattr(
        ScorerModule, "training_step", lambda self, batch: steps.append(1) or step(self, batch)
    )
    assert "Already finished" in cli(*command).err
    assert len(steps) == 2
    assert results("killed") == results("calm")
    assert not [*Path("killed").rglob("*.ckpt"), *Path("killed").rglob("*.partial")]


@pytest.mark.parametrize("write", [2, 6, 9, 12, 14, 17])
def test_a_full_disk_costs_nothing_but_time(cli, monkeypatch, write):
    def disk_full():
        raise OSError(errno.ENOSPC, "No space left on device")

    command = ["train", *ESTIMATOR, "trainer.checkpoint_seconds=0"]
    with monkeypatch.context() as patch:
        patch.setattr(storage.os, "fsync", on_call(os, "fsync", write, disk_full))
        assert re.search(
            r"Cannot write \S+: No space left", cli(*command, "hydra.run.dir=full", fails=True).err
        )
    assert not Path("full/metrics.json").exists()
    cli(*command, "hydra.run.dir=full")
    cli(*command, "hydra.run.dir=calm")
    assert predictions("full") == predictions("calm")


def test_the_same_run_started_twice_is_refused_and_the_first_carries_on(cli, monkeypatch):
    command, seconds = ["train", *ESTIMATOR, "hydra.run.dir=run"], []
    start_again = on_call(ScorerModule, "training_step", 2, lambda: seconds.append(cli(*command, fails=True)))
    monkeypatch.setattr(ScorerModule, "training_step", start_again)
    cli(*command)
    assert "Another process is running a job in" in seconds[0].err
    assert RunFolder(Path("run")).finished


def test_sigterm_leaves_no_draft_file(cli):
    run_until_signal(["train", *ESTIMATOR, "hydra.run.dir=run"], os, "fsync", 5, signal.SIGTERM)
    assert Path("run/run.json").exists()
    assert not list(Path().rglob("*.partial"))


def test_a_change_is_never_taken_for_finished_and_overwrites_nothing(cli):
    shutil.copytree(FOLDER, "corpus")
    files = ["data=parallel", "data.train=corpus/train", "data.test=corpus/dev"]
    command = [
        "train",
        *RANKERS,
        "task=input_ranker",
        *files,
        "data.limit.test=null",
        "translator.search.beams=1",
        "hydra.run.dir=runs/run",
    ]
    cli(*command)
    before = {file: file.read_bytes() for file in Path("runs").rglob("*") if file.is_file()}
    assert "Already finished" in cli(*command).err
    assert "Already finished" not in cli(*command, "optimizer.lr=0.1").err
    Path("corpus/dev.de").write_text("Anders. " + Path("corpus/dev.de").read_text("utf-8"), "utf-8")
    assert "Already finished" not in cli(*command).err
    assert len(list(Path("runs").iterdir())) == 3
    assert all(file.read_bytes() == content for file, content in before.items())
    header = next(line for line in cli("report", "runs").out.splitlines() if "chosen by" in line)
    assert "optimizer.lr" in header
    assert "inputs.data.test" in header


def test_one_failed_job_does_not_cost_the_others(cli):
    result = cli("train", "-m", *ESTIMATOR, "optimizer.lr=-1,0.01", "hydra.sweep.dir=sweep", fails=True)
    assert "1 of 2 jobs failed" in result.err
    assert "  optimizer.lr=-1: optimizer: Invalid learning rate" in result.err
    assert "Invalid learning rate" in Path("sweep/0/job.log").read_text()
    assert metrics("sweep/1")["test/en-zh/rows"] == 12
    assert Path("sweep/report.html").exists()
