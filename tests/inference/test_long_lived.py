"""The Python calls keep their models, may come from any thread, and leave the process as they found it."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from safetensors.torch import load_file, save_file

import qe_rank
from qe_rank.runtime import hub
from tests.support.commands import SHORT_OUTPUTS

SOURCES = ["The train is late.", "We waited at the station."]
CALLS = {
    "score": lambda: qe_rank.score(
        SOURCES, ["Der Zug kommt.", "Wir warten."], ["Der Zug ist da.", "Wir gehen."]
    ),
    "rerank": lambda: qe_rank.rerank(SOURCES, [["Der Zug kommt.", "Ein Hund."], ["Wir warten.", "Ja."]]),
    "translate": lambda: qe_rank.translate(SOURCES, "de", overrides=SHORT_OUTPUTS),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_second_call_loads_nothing(call, monkeypatch):
    first = CALLS[call]()
    monkeypatch.setenv("QE_RANK_CACHE", "empty")  # so that the translator has to run
    for loader in "config", "tokenizer", "model":
        monkeypatch.setattr(hub.Pretrained, loader, None)
    assert CALLS[call]() == first


def test_calls_from_many_threads_give_what_they_give_alone(monkeypatch):
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda call: CALLS[call](), [*CALLS] * 4))
    monkeypatch.setenv("QE_RANK_CACHE", "empty")
    assert together == [call() for call in CALLS.values()] * 4


def test_a_model_that_is_saved_anew_is_loaded_anew():
    folder = shutil.copytree(os.environ["TINY_ESTIMATOR"], "model")
    (before,) = qe_rank.score(["Yes."], ["Ja."], model=folder)
    weights = load_file("model/head.safetensors")
    save_file(weights | {"slope": weights["slope"] / 2}, "model/head.safetensors")
    assert qe_rank.score(["Yes."], ["Ja."], model=folder)[0].score == pytest.approx(before.score / 2)


def test_a_call_leaves_the_callers_random_numbers_alone():
    state = torch.get_rng_state()
    qe_rank.score(["Yes."], ["Ja."], model=shutil.copytree(os.environ["TINY_ESTIMATOR"], "model"))
    assert torch.get_rng_state().equal(state)


def test_importing_changes_nothing_in_the_process():
    program = """
import atexit, csv, gc, logging, signal
import hydra, torch, transformers

def state():
    hooks = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    return hooks, csv.field_size_limit(), gc.isenabled(), gc.get_freeze_count() > 0, logging.root.handlers[:]

gc.freeze()
before, exits = state(), atexit._ncallbacks()
import qe_rank
assert atexit._ncallbacks() == exits
import qe_rank.formats.tables
qe_rank.score
assert state() == before
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
