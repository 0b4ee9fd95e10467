"""Adapters over a frozen backbone, and the precision that a saved model runs in."""

import shutil
from functools import partial
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import qe_rank
from qe_rank import UserError
from qe_rank.models.adapters import adapters_of
from qe_rank.models.backbone import Backbone
from qe_rank.models.heads import AttentionHead
from qe_rank.models.saving import load_scorer, save_scorer
from qe_rank.models.scorer import Scorer
from qe_rank.runtime import hub
from qe_rank.runtime.int8 import has_int8
from qe_rank.text.values import Segment
from tests.support.commands import TINY_ADAPTED, predictions

LABSE = "sentence-transformers/LaBSE"
ROWS = [
    ("The train is late.", "Der Zug kommt heute."),
    ("Yes.", "Ja."),
    ("No.", "Nein."),
    ("A dog. " * 9, "Hund"),
]
TEXTS = list(zip(*ROWS, strict=True))

needs_int8 = pytest.mark.skipif(not has_int8(), reason="needs oneDNN's int8 operators")


def adapted(name=LABSE, **options):
    """A backbone whose adapters are far from where they start."""
    torch.manual_seed(0)
    backbone = Backbone(name, True, layers=3, tuned_layers=2, adapter_rank=2, **options)
    for adapter in adapters_of(backbone).values():
        adapter.randomise()
        adapter.up.data.normal_()
    return backbone


def states(backbone, rows=ROWS):
    """Each row's states, in the rows' order."""
    found = {}
    for batch in backbone(rows):
        found |= {
            index: row[kept] for index, row, kept in zip(batch.indices, batch.states, batch.mask, strict=True)
        }
    return [found[index] for index in range(len(rows))]


def test_new_adapters_change_nothing_and_are_all_that_trains():
    backbone = Backbone(LABSE, True, layers=3, tuned_layers=2, adapter_rank=2)
    torch.testing.assert_close(states(backbone), states(Backbone(LABSE, True, layers=3)))
    trained = [
        name.rpartition(".")[2] for name, weight in backbone.named_parameters() if weight.requires_grad
    ]
    assert trained == ["down", "up"] * 12


@pytest.mark.parametrize("name", [LABSE, "FacebookAI/xlm-roberta-base"])
def test_merged_adapters_follow_training(name):
    torch.manual_seed(0)
    backbone = Backbone(name, True, layers=2, tuned_layers=1, adapter_rank=2)
    for adapter in adapters_of(backbone).values():
        adapter.randomise()
    optimizer = torch.optim.AdamW(
        [weight for weight in backbone.parameters() if weight.requires_grad], lr=0.3
    )
    merged = []
    for _ in range(2):
        torch.cat(states(backbone.train()))[:, 0].sum().backward()
        optimizer.step()
        apart = torch.cat(states(backbone.eval()))
        with torch.no_grad():
            merged.append(torch.cat(states(backbone)))
        torch.testing.assert_close(merged[-1], apart, atol=1e-4, rtol=1e-4)
    assert not torch.allclose(*merged, atol=0.01)


@needs_int8
def test_training_in_int8_stays_close_to_float32():
    found, gradients = [], []
    for precision in "float32", "int8":
        backbone = adapted(precision=precision).train()
        found.append(torch.cat(states(backbone)))
        found[-1][:, 0].sum().backward()
        gradients.append(next(iter(adapters_of(backbone).values())).up.grad)
    for (exact, rough), tolerance in (found, 0.1), (gradients, 0.3):
        assert 0 < (exact - rough).norm() < tolerance * exact.norm()


@needs_int8
@torch.no_grad()
def test_int8_states_do_not_depend_on_their_batch_in_any_bit():
    backbone = adapted(precision="int8").eval()
    alone = [states(backbone, [row])[0] for row in ROWS]
    torch.testing.assert_close(states(backbone), alone, atol=0, rtol=0)


@pytest.mark.parametrize("is_local", [False, True])
def test_only_the_adapters_are_saved_and_they_score_alike(is_local):
    name = str(shutil.copytree(hub.fetch(LABSE).folder, "local")) if is_local else LABSE
    scorer = Scorer("estimator", adapted(name), partial(AttentionHead, sizes=[4], dropout=0))
    save_scorer(scorer, Path("model"))
    assert qe_rank.load("model").score(*TEXTS) == pytest.approx(scorer.score(*TEXTS), abs=1e-4)
    assert {key.partition(".")[0] for key in load_file("model/head.safetensors")} >= {"adapters", "head"}
    assert not any(key.startswith("backbone") for key in load_file("model/head.safetensors"))


def test_adapters_need_layers_to_tune():
    with pytest.raises(UserError, match=r"needs backbone\.tuned_layers"):
        Backbone(LABSE, True, adapter_rank=2)


@needs_int8
def test_a_model_runs_in_the_precision_that_it_was_trained_over_unless_told_otherwise(cli):
    cli("train", *TINY_ADAPTED, "evaluate_on=[test]", "hydra.run.dir=run")
    model, rows = qe_rank.load("run"), predictions("run")
    assert all(adapter.up.any() for adapter in adapters_of(model).values())
    found = model.read([Segment(row["source"], row["translation"]) for row in rows])
    assert [each.score for each in found] == pytest.approx([row["prediction"] for row in rows], abs=1e-3)
    others = (
        load_scorer(Path("run/model"), precision="float32"),
        qe_rank.load(Path(__file__).with_name("format_2")),
    )
    assert [each.backbone.encoder.precision for each in (model, *others)] == ["int8", "float32", "float32"]


def test_format_3_still_opens():
    """The folder was written by version 0.4.0, and must never be regenerated."""
    model = load_scorer(Path(__file__).with_name("format_3"), precision="float32")
    assert model.score(*TEXTS) == pytest.approx([53.08, 42.12, 62.23, 27.2], abs=0.05)
