"""Run `qe-rank`, and shrink the real experiments."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ESTIMATOR = [
    "experiment=qe_paper",
    "head.lstm_size=8",
    "trainer.max_epochs=2",
    "trainer.batch_size=5",
    "evaluate_on=[test]",
]
TINY_WORDS = [
    "experiment=qe_frozen",
    "data=sample/graded",
    "data._target_=tests.support.tiny_corpora.MarkedSample",
    "backbone.layers=2",
    "head.projection=8",
    "head.size=8",
    "head.layers=1",
    "trainer.max_epochs=1",
]
TINY_ADAPTED = [*TINY_WORDS, "experiment=qe_shipped", "backbone.tuned_layers=1", "backbone.adapter_rank=2"]
SHORT_OUTPUTS = ["paraphraser.search.max_length=8", "translator.search.max_length=6"]
RANKERS = [
    "experiment=both_rankers_small",
    "data.limit.train=6",
    "data.limit.dev=2",
    "data.limit.test=4",
    "head.sizes=[8,8]",
    "trainer.batch_size=2",
    "trainer.accumulate_grad_batches=2",
    "translator.search.beams=3",
    *SHORT_OUTPUTS,
]


@dataclass
class Result:
    code: int
    out: str
    err: str


def run_in_new_process(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "qe_rank", *arguments], capture_output=True, text=True, timeout=240
    )
    return Result(done.returncode, done.stdout, done.stderr)


def metrics(folder):
    return json.loads((Path(folder) / "metrics.json").read_text())


def predictions(folder):
    return [json.loads(line) for line in (Path(folder) / "predictions.jsonl").read_bytes().splitlines()]


def write(name, lines, encoding="utf-8"):
    Path(name).write_bytes("".join(f"{line}\n" for line in lines).encode(encoding))
    return name


def objects(text):
    return [json.loads(line) for line in text.splitlines()]
