"""What needs no second environment. tests/peers compares the scores with unbabel-comet's."""

import os
import sys
from pathlib import Path

import pytest
import torch

from qe_rank.errors import UserError
from qe_rank.metrics.base import Segment
from qe_rank.metrics.comet import Comet
from qe_rank.metrics.comet_model import CHECKPOINT, sparsemax
from qe_rank.metrics.comet_official import OfficialComet
from qe_rank.runtime.int8 import has_int8
from tests.support import tiny_models

SEGMENTS = [
    Segment("The train.", text, "Der Zug.") for text in ("Der Zug.", "Ein Zug.", "", "Zug " * 600, "Ein Zug.")
]


@pytest.mark.parametrize(
    ("name", "encoded"), [("Unbabel/wmt22-comet-da", 5), ("Unbabel/wmt22-cometkiwi-da", 4)]
)
def test_each_distinct_text_is_encoded_once_whatever_its_batch(caplog, name, encoded):
    metric, rows = Comet(name), []
    metric.network.encoder["model"].register_forward_pre_hook(lambda _, inputs: rows.extend(inputs[0]))
    together = metric.score(SEGMENTS)
    assert len(rows) == encoded
    assert together == pytest.approx([metric.score([segment])[0] for segment in SEGMENTS], abs=1e-3)
    assert len({round(score, 4) for score in together}) == 4
    assert "COMET cut 1 long text" in caplog.text


@pytest.mark.skipif(not has_int8(), reason="needs oneDNN's int8 operators")
def test_int8_is_close_and_has_a_cache_of_its_own():
    exact, quick = Comet("Unbabel/wmt22-comet-da"), Comet("Unbabel/wmt22-comet-da", precision="int8")
    assert exact.score(SEGMENTS) != quick.score(SEGMENTS) == pytest.approx(exact.score(SEGMENTS), abs=3)
    assert exact.settings != quick.settings


@pytest.mark.parametrize(
    "change", [{"novel": 1}, {"pool": "max"}, {"class_identifier": "xcomet_metric"}, {"layer": 8}]
)
def test_settings_that_it_does_not_know_are_refused(tmp_path, change):
    tiny_models.comet(tmp_path / "comet", tiny_models.COMET | change)
    with pytest.raises(UserError, match=f"{min(change)}.*comet_official"):
        Comet("comet")


class Payload:
    def __reduce__(self):
        return os.mkdir, ("ran",)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda weights: weights.pop("layerwise_attention.gamma"),
            "see the weight layerwise_attention.gamma",
        ),
        (lambda weights: weights.update(extra=torch.zeros(1)), "see the weight extra"),
        (lambda weights: weights.update(code=Payload()), "could run code"),
    ],
)
def test_loading_is_strict_and_runs_no_code(tmp_path, spoil, message):
    tiny_models.comet(tmp_path / "comet")
    checkpoint = torch.load(f"comet/{CHECKPOINT}")
    spoil(checkpoint["state_dict"])
    torch.save(checkpoint, f"comet/{CHECKPOINT}")
    with pytest.raises(UserError, match=message):
        Comet("comet").score(SEGMENTS)
    assert not Path("ran").exists()


def test_sparsemax_projects_onto_the_simplex():
    assert sparsemax(torch.tensor([1.0, -2.0, 0.5])).tolist() == [0.75, 0, 0.25]


@pytest.mark.parametrize(
    ("python", "message"), [("nowhere/python", "make peers"), (sys.executable, "No module named 'comet'")]
)
def test_the_official_runner_says_what_it_lacks(python, message):
    with pytest.raises(UserError, match=message):
        OfficialComet("Unbabel/wmt22-comet-da", python).score(SEGMENTS)
