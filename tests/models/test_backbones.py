"""Every backbone's real architecture and tokenizer class, and every head, frozen and tuned."""

import math
from pathlib import Path

import pytest
import torch
import transformers

import qe_rank
from qe_rank import conf
from qe_rank.models.backbone import Backbone
from qe_rank.models.frozen_bert import FrozenBert
from qe_rank.storage.runs import read_runs
from qe_rank.text.values import Segment
from tests.support.commands import ESTIMATOR, metrics, predictions


def options(group):
    return sorted(file.stem for file in (Path(conf.__file__).parent / group).glob("*.yaml"))


# The word-level head has tests of its own. The others take turns, so that each meets several backbones.
HEADS = [head for head in options("head") if head != "words"]
CASES = [
    (backbone, HEADS[(number + 2 * frozen) % len(HEADS)], frozen)
    for number, backbone in enumerate(options("backbone"))
    for frozen in (True, False)
]


@pytest.mark.parametrize(("backbone", "head", "frozen"), CASES)
def test_train_save_load_and_predict(cli, caplog, backbone, head, frozen):
    cli(
        *(
            "train",
            "experiment=qe_paper",
            f"backbone={backbone}",
            f"head={head}",
            f"backbone.frozen={frozen}",
        ),
        *("trainer.max_epochs=1", "data.limit={train:4,dev:0,test:4}", "hydra.run.dir=run"),
    )
    model, rows = qe_rank.load("run/model"), predictions("run")
    sources, translations = [row["source"] for row in rows], [row["translation"] for row in rows]
    assert model.score(sources, translations) == pytest.approx([row["prediction"] for row in rows], abs=1e-4)

    name = read_runs("run")[0].config["backbone.name"]
    original = Backbone(name, frozen).encoder.model.state_dict()
    weights = model.backbone.encoder.model.state_dict()
    assert all(value.dtype == torch.float32 and value.isfinite().all() for value in weights.values())
    assert all(original[key].equal(value) for key, value in weights.items()) == frozen

    long = "word " * 700
    odd = [
        Segment(sources[0], translations[0]),
        Segment("", ""),
        Segment("a", ""),
        Segment(long, long),
        Segment(sources[1], "Eins zwei drei."),
    ]
    together = model.predict(odd)
    assert together == pytest.approx([model.predict([row])[0] for row in odd], abs=1e-4)
    assert all(math.isfinite(score) and 0 <= score <= 100 for score in together)
    assert model.predict([Segment(sources[1], "Eins vier.")]) != together[-1:]
    model.coverage(enumerate([Segment("a", "b"), Segment(long, "c")], 1), "the input")
    assert "1 of the rows of the input, [2]" in caplog.text


@pytest.mark.parametrize("name", ["google-bert/bert-base-multilingual-cased", "xlnet/xlnet-base-cased"])
def test_states_are_the_libraries_own_with_or_without_the_cache(name):
    pairs = [("The train is late.", "Der Zug kommt."), ("Yes.", "Ja.")]
    for cache in False, True:
        backbone = Backbone(name, frozen=True, cache=cache).eval()
        assert isinstance(backbone.encoder.model, FrozenBert) == ("bert" in name)
        (batch,) = backbone(pairs)
        for row, pair in enumerate(pairs):
            inputs = backbone.tokenizer.pretrained(*pair, return_token_type_ids=True, return_tensors="pt")
            expected = transformers.AutoModel.from_pretrained(name)(**inputs).last_hidden_state[0]
            torch.testing.assert_close(batch.states[row][batch.mask[row]], expected, atol=1e-5, rtol=1e-5)


def test_unreadable_text_is_reported(cli, caplog):
    cli("train", *ESTIMATOR, "hydra.run.dir=run")
    assert metrics("run")["test/en-zh/unknown_share"] == 0
    unread, read = qe_rank.load("run/model").score(["මම ගෙදර යනවා", "Yes 😀"], ["Yes", "Ja 😀"])
    assert (math.isnan(unread), math.isnan(read)) == (True, False)
    assert "cannot read the input: rows [1]" in caplog.text
