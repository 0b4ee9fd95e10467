"""`evaluate` on mixes and beside peers, and its tables."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from qe_rank.data.corpus import Limit
from qe_rank.data.demetr import Demetr
from qe_rank.data.mqm import MqmTed
from qe_rank.data.wmt22 import Wmt22Mqm
from qe_rank.experiments.tasks.base import Results
from qe_rank.experiments.tasks.estimator_evaluation import evaluate_split
from qe_rank.text.values import Prediction, Span
from tests.support.commands import ESTIMATOR, metrics, predictions, write

FEW_PAIRS = [f"data.parts.{part}.pairs=[en-fr]" for part in ("bio", "tatoeba", "tico19", "django")]


class WordSpotter:
    """Fails and marks a translation that has one word, and declines to judge those with another."""

    label_mean = torch.tensor(50.0)

    def __init__(self, wrong, unreadable="\0"):
        self.wrong, self.unreadable = wrong, unreadable

    def read(self, segments):
        return [self._judge(segment.translation) for segment in segments]

    def _judge(self, text):
        if (start := text.find(self.wrong)) >= 0:
            return Prediction(20, [Span("translation", start, start + len(self.wrong), self.wrong, "major")])
        return Prediction(None if self.unreadable in text else 90)

    def predict(self, segments):
        return [60] * len(segments)

    def coverage(self, numbered, name):
        return SimpleNamespace(cut_rows=[], unknown_share=0)


def judge(model, corpus):
    results = Results()
    evaluate_split(model, "test", corpus.load("test").to_list(), results, peers={}, failures=0)
    return results.metrics


def test_spans_are_judged_on_the_official_words():
    assert judge(WordSpotter("rüh"), Wmt22Mqm(Limit()))["test/mean/word_mcc"] == 1
    assert judge(WordSpotter("Bus "), Wmt22Mqm(Limit()))["test/mean/word_mcc"] < 0


def test_picks_and_systems_leave_references_out_and_declined_rows_in():
    found = judge(WordSpotter("früh", unreadable="Die"), MqmTed(Limit(), pairs=["en-de"]))
    names = ["rows", "pick_penalty", "random_penalty", "pairwise_accuracy", "system_accuracy", "auc"]
    assert [found[f"test/en-de/{name}"] for name in names] == pytest.approx([18, 0, 2, 1, 1, 1])
    assert (found["test/all/right_passed"], found["test/all/harmful_failed_marked"]) == (1, 1)


def test_demetr_is_judged_by_kind_and_not_by_correlation():
    found = judge(WordSpotter("not"), Demetr(Limit()))
    assert (found["test/all/caught_negation"], found["test/all/caught_antonym"]) == (1, 0)
    assert found["test/all/caught"] == found["test/all/harmful_failed"] == pytest.approx(1 / 6)
    assert found["test/all/harmful_marked"] == pytest.approx(1 / 5)  # a dropped noun has no span
    assert not any("pearson" in key for key in found)


def test_the_test_suite_has_wmt22s_systems_on_the_same_rows(cli):
    limits = [*FEW_PAIRS, "data.parts.mlqe.pairs=[en-de]", "+data.parts.wmt22_mqm.limit.test=12"]
    printed = cli("evaluate", "model=shipped", "data=suite/test", *limits, "hydra.run.dir=run").out
    found = metrics("run")
    assert found["test/wmt22_mqm/en-de/rows"] == 4
    for key in ("wmt22_mqm/mean/{}/spearman", "wmt22_mqm/zh-en/{}/word_mcc", "wmt22_critical/pt-en/{}/auc"):
        assert found["test/" + key.format("peers/CometKiwi")] == pytest.approx(1)
    assert found["test/mlqe/mean/pearson_low"] < found["test/mlqe/en-de/pearson"]
    assert not any("peers" in key and ("passed" in key or "mlqe" in key) for key in found)
    row = next(line for line in printed.splitlines() if "wmt22_da" in line and "Spearman" in line)
    assert row.count("1.000 (1.000, 1.000)") == 2
    cli("report", "run")
    assert "CometKiwi" in Path("run/tables/estimator_test_benchmarks.csv").read_text("utf-8")


def test_a_run_or_a_file_of_scores_is_a_peer_and_a_changed_file_is_judged_again(cli):
    command = "evaluate", "model=shipped", "data=mlqe/en-de"
    cli(*command, "hydra.run.dir=first")
    write("gold.txt", [row["z"] for row in predictions("first")])
    peers = "+peers.same=first/predictions.jsonl", "+peers.gold=gold.txt"
    assert "gold" in cli(*command, *peers, "hydra.run.dir=second").out
    found = metrics("second")
    assert found["test/en-de/peers/same/pearson"] == pytest.approx(found["test/en-de/pearson"])
    assert found["test/mean/peers/gold/kendall"] == pytest.approx(1)
    write("gold.txt", [1, 2])
    assert "2 predictions, but the data has 12" in cli(*command, *peers, fails=True).err


@pytest.mark.parametrize(
    ("peer", "message"),
    [
        ("wmt22:IST-Unbabel", "only for WMT22's test sets"),
        ("{ted:a.txt}", "the part 'ted'"),
        ("a.txt", "Cannot read"),
    ],
)
def test_a_peer_that_does_not_fit_is_refused(cli, peer, message):
    assert message in cli("evaluate", "model=shipped", f"+peers.other={peer}", fails=True).err


def test_a_mix_trains_and_a_benchmark_does_not(cli):
    parts = [f"data.parts.{name}=null" for name in ("mlqe", "bio", "tatoeba", "tico19", "django")]
    cli("train", *ESTIMATOR, "data=mix/human", *parts, "evaluate_on=[dev]", "hydra.run.dir=run")
    assert {"dev/mqm/zh-en/pick_saving", "dev/critical/mean/auc"} < set(metrics("run"))
    assert "evaluation only" in cli("train", *ESTIMATOR, "data=demetr", fails=True).err
