from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
from datasets import Dataset

from qe_rank.data.corpus import Limit
from qe_rank.data.sample import GradedSample
from qe_rank.errors import UserError
from qe_rank.models.backbone import Backbone
from qe_rank.models.heads import AttentionHead, BiLstmHead
from qe_rank.models.losses import ListwiseLoss, MseLoss, PearsonLoss
from qe_rank.models.scorer import Scorer
from qe_rank.runtime.hardware import Hardware
from qe_rank.storage.runs import RunFolder
from qe_rank.text.values import Label, Segment
from qe_rank.training.examples import Example, Examples
from qe_rank.training.recipe import Recipe, Schedule

BILSTM = partial(BiLstmHead, lstm_size=32, sizes=[32, 32, 16], dropout=0)
ATTENTION = partial(AttentionHead, sizes=[32, 16], dropout=0)
RECORDS = GradedSample(Limit()).load("train").to_list()[:12]  # four sources, each with three translations
LABELS = np.array([record["label"] for record in RECORDS])
GPU = pytest.param("gpu", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))


def fit(role, head, loss, frozen, epochs=60, lr=0.01, accelerator="cpu", watch=None):
    """Train on the twelve rows, and return the scores for them."""
    rows = [
        Segment(
            r["source"], r["translation"], paraphrase=r["translation"] if role == "input_ranker" else "same"
        )
        for r in RECORDS
    ]
    data = Examples(
        Dataset.from_dict({"row": range(12), "label": LABELS}),
        lambda record: [Example(rows[record["row"]], Label(record["label"], record["row"] // 3))],
    )
    torch.manual_seed(0)
    scorer = Scorer(role, Backbone("google-bert/bert-base-multilingual-cased", frozen, cache=not watch), head)
    if watch:
        scorer.backbone.encoder.model.register_forward_pre_hook(lambda module, _: watch(module))
    recipe = Recipe(
        loss=loss,
        optimizer=partial(torch.optim.AdamW, lr=lr),
        schedule=Schedule(batch_size=12),
        hardware=Hardware(accelerator),
        seed=0,
        trainer_arguments={"max_epochs": epochs},
    )
    recipe.fit(scorer, data, Examples(data.records.select([]), data.unpack), folder=RunFolder(Path("run")))
    return np.array(scorer.predict(rows))


@pytest.mark.parametrize("accelerator", ["cpu", GPU])
@pytest.mark.parametrize("loss", [MseLoss(), PearsonLoss()], ids=["mse", "pearson"])
def test_the_estimator_overfits_on_the_labels_own_scale(loss, accelerator):
    scores = fit("estimator", BILSTM, loss, frozen=True, accelerator=accelerator)
    assert abs(scores - LABELS).mean() < 4


@pytest.mark.parametrize("accelerator", ["cpu", GPU])
@pytest.mark.parametrize(
    ("role", "loss"),
    [("input_ranker", PearsonLoss()), ("output_ranker", PearsonLoss()), ("output_ranker", ListwiseLoss(0.1))],
)
def test_a_ranker_overfits(role, loss, accelerator):
    scores = fit(role, ATTENTION, loss, frozen=False, accelerator=accelerator)
    assert scores.reshape(4, 3).argmax(1).tolist() == LABELS.reshape(4, 3).argmax(1).tolist()


@pytest.mark.parametrize("frozen", [True, False])
def test_only_a_tuned_backbone_trains_with_dropout(frozen):
    modes = []
    fit(
        "input_ranker",
        ATTENTION,
        MseLoss(),
        frozen,
        epochs=1,
        watch=lambda module: modes.append(module.training),
    )
    assert (modes[0], modes[-1]) == (not frozen, False)


def test_a_run_that_diverges_stops():
    with pytest.raises(UserError, match="no longer finite"):
        fit("input_ranker", ATTENTION, MseLoss(), frozen=True, lr=1e20)
