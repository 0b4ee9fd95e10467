"""A run that is stopped before any of its batches, again and again, ends as an undisturbed one does."""

from functools import partial
from pathlib import Path
from uuid import uuid4

import pytest
import torch
from datasets import Dataset
from lightning import Callback
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint

from qe_rank.errors import UserError
from qe_rank.models.backbone import Backbone
from qe_rank.models.heads import AttentionHead
from qe_rank.models.losses import MseLoss
from qe_rank.models.scorer import Scorer
from qe_rank.runtime.hardware import Hardware
from qe_rank.storage.runs import RunFolder
from qe_rank.text.values import Label, Segment
from qe_rank.training.examples import Example, Examples
from qe_rank.training.recipe import Recipe, Schedule

DATA = Examples(
    Dataset.from_dict({"row": range(8), "label": range(0, 80, 10)}),
    lambda record: [Example(Segment("a", str(record["row"])), Label(record["label"], 0))],
)


class Stop(Callback):
    """Interrupts each attempt at its `count`th batch, as Ctrl-C would."""

    def __init__(self, count):
        self.left = count

    def on_before_backward(self, *_):
        self.left -= 1
        if not self.left:
            raise KeyboardInterrupt


@pytest.fixture
def fit():
    backbone = Backbone("google-bert/bert-base-multilingual-cased", frozen=True)

    def run(folder, stop_at=0, **arguments):
        torch.manual_seed(0)
        scorer = Scorer("estimator", backbone, partial(AttentionHead, sizes=[4], dropout=0.3))
        recipe = Recipe(
            loss=MseLoss(),
            optimizer=partial(torch.optim.AdamW, lr=0.3),
            schedule=Schedule(batch_size=2, checkpoint_seconds=0, decay=True),
            hardware=Hardware("cpu"),
            seed=0,
            trainer_arguments={"max_epochs": 3, **arguments},
        )
        best = ModelCheckpoint(folder, "best", "dev_loss", enable_version_counter=False)
        callbacks = [Stop(stop_at), EarlyStopping("dev_loss", patience=4), best]
        curve = recipe.fit(scorer, DATA, DATA, folder=RunFolder(Path(folder)), callbacks=callbacks)
        return curve, scorer.head.query.tolist()

    return run


@pytest.mark.parametrize(
    ("stop_at", "arguments"),
    [
        (2, {}),
        (3, {"val_check_interval": 0.5}),
        (4, {"accumulate_grad_batches": 3}),
        (2, {"val_check_interval": 3, "check_val_every_n_epoch": None, "max_steps": 10}),
        (5, {"check_val_every_n_epoch": 2, "limit_train_batches": 3}),
    ],
)
def test_a_run_that_is_stopped_again_and_again_gives_the_same_numbers(fit, stop_at, arguments):
    for _ in range(12):
        try:
            resumed = fit("stopped", stop_at, **arguments)
            break
        except KeyboardInterrupt:
            continue
    assert resumed == fit("calm", **arguments)


@pytest.mark.parametrize(
    "damage", [lambda content: content[:-100], lambda content: content.replace(b"epoch", b"\0" * 5)]
)
def test_a_damaged_checkpoint_is_named(fit, damage):
    with pytest.raises(KeyboardInterrupt):
        fit(folder := uuid4().hex, stop_at=3)
    checkpoint = Path(folder, "estimator.ckpt")
    checkpoint.write_bytes(damage(checkpoint.read_bytes()))
    with pytest.raises(UserError, match=rf"{folder}/estimator\.ckpt is damaged or cut off"):
        fit(folder)
