"""The alignment and expert heads, and the backbone's options that go with them."""

from functools import partial
from pathlib import Path

import pytest
import torch
import transformers
from safetensors.torch import load_file

import qe_rank
from qe_rank.data.corpus import Limit
from qe_rank.data.failures import FAILURES, made_up_failures
from qe_rank.data.sample import GradedSample
from qe_rank.models.alignment import PAIR_FEATURES, AlignmentHead
from qe_rank.models.backbone import Backbone
from qe_rank.models.experts import ExpertHead
from qe_rank.models.heads import MADE_UP
from qe_rank.models.scorer import Scorer
from qe_rank.text.values import Segment
from tests.support.commands import metrics, predictions, write

LABSE = "sentence-transformers/LaBSE"
PAIRS = [("The train is late.", "Der Zug kommt."), ("Yes.", "Ja.")]
SMALL = [
    "data=mlqe/en-de",
    "backbone.layers=2",
    "head.ridge=10",
    "trainer.max_epochs=1",
    "evaluate_on=[test]",
]


@pytest.mark.parametrize(
    "options", [{}, {"tuned_layers": 2}, {"tuned_layers": 1, "precision": "bfloat16"}, {"precision": "int8"}]
)
def test_a_cut_backbone_gives_that_layers_states(options):
    backbone = Backbone(LABSE, frozen=True, cache=True, layers=3, **options).eval()
    (batch,) = backbone(PAIRS)
    inputs = backbone.tokenizer.pretrained(*PAIRS[1], return_token_type_ids=True, return_tensors="pt")
    expected = transformers.AutoModel.from_pretrained(LABSE)(
        **inputs, output_hidden_states=True
    ).hidden_states[3]
    tolerance = {"bfloat16": 0.1, "int8": 0.2}.get(options.get("precision"), 1e-4)
    torch.testing.assert_close(batch.states[1][batch.mask[1]], expected[0], atol=tolerance, rtol=0)


def test_sides_are_the_first_text_and_the_last():
    backbone = Backbone(LABSE, frozen=True, layers=1)
    (batch,) = backbone([("a b", "c", "d e f")])
    sides = [torch.tensor(batch.tokens[0].ids)[batch.text_mask(text)[0]] for text in (0, -1)]
    assert backbone.tokenizer.pretrained.decode(sides) == ["a b", "d e f"]


def test_an_unmatched_token_shows_in_the_features():
    states, first = torch.eye(3)[None, [0, 1, 0, 0]], torch.tensor([[True, True, False, False]])
    features = AlignmentHead.pool(states, first, ~first)[0]
    assert features[:9].tolist() == pytest.approx([0.5, 0.5, 0, 1, 0, 0, 0, 1, 0], abs=1e-3)
    assert features[12:15].tolist() == pytest.approx(
        [0.5, 0.5, 0], abs=1e-3
    )  # mean, deviation and least match


def test_each_pair_gets_its_own_expert_and_made_up_rows_get_none():
    torch.manual_seed(0)
    head = ExpertHead(
        16, 3, ridge=1, size=1, vector_scale=1, dropout=0, alignment=True, log_probabilities=False
    )
    features, groups = torch.randn(900, len(head.centre)), torch.tensor([7, 8, MADE_UP]).repeat(300)
    features[:, :32] += 20 * (groups == 7)[:, None]
    labels = (0.5 + 0.05 * features[:, -1] * torch.where(groups == 7, 1, -1)) * (groups != MADE_UP)
    head.adapt(features, labels, groups)
    head.output.bias.data.fill_(30)
    real = groups != MADE_UP
    assert (head(features).sigmoid() - labels)[real].abs().mean() < 0.01


def test_the_script_chooses_the_expert_where_the_states_cannot():
    torch.manual_seed(0)
    settings = {"ridge": 1, "size": 1, "vector_scale": 1, "dropout": 0, "alignment": True}
    head = ExpertHead(1, 2, **settings, log_probabilities=False, scripts=True)
    (scripts,) = head.extras([Segment("a", "Zwölf µm, 1ª"), Segment("a", "Robbo 回到 Erinsborough")] * 200)
    features = torch.cat([torch.randn(400, len(head.centre) - 1), scripts], 1)
    labels = torch.tensor([0.8, 0.3]).repeat(200)
    head.adapt(features, labels, torch.tensor([7, 8]).repeat(200))
    head.output.bias.data.fill_(30)
    assert head(features).sigmoid().tolist() == pytest.approx(labels.tolist(), abs=0.01)


def test_the_control_sees_nothing_of_the_source():
    head = partial(AlignmentHead, size=4, vector_scale=1, dropout=0, alignment=True, log_probabilities=False)
    for read_source in True, False:
        scorer = Scorer(
            "estimator", Backbone(LABSE, True, cache=True, layers=1, read_source=read_source), head
        )
        scores = scorer.predict([Segment("es ist spät", "es ist spät"), Segment("A dog.", "es ist spät")])
        assert (scores[0] == pytest.approx(scores[1], abs=1e-5)) != read_source


def test_only_the_top_layers_are_tuned_and_they_are_saved(cli):
    cli("train", "experiment=qe_mlqe", *SMALL, "backbone.tuned_layers=1", "hydra.run.dir=run")
    tuned, original = qe_rank.load("run").backbone.encoder, Backbone(LABSE, False).encoder.model.encoder.layer
    assert tuned.model.encoder.layer[0].output.dense.weight.equal(original[0].output.dense.weight)
    assert not tuned.top[0].output.dense.weight.equal(original[1].output.dense.weight)
    assert not Path("run/model/backbone").exists()


def test_log_probabilities_are_read_and_required(cli):
    cli("train", "experiment=qe_best", *SMALL, "hydra.run.dir=run")
    sure, unsure = qe_rank.load("run").score(["Yes."] * 2, ["Ja."] * 2, [[-0.1, -0.1], [-0.9, -0.5, -1]])
    assert sure != unsure
    command = ["score", "-s", write("s", ["Yes."]), "-t", write("t", ["Ja."]), "--model", "run"]
    assert "needs the translator's token log-probabilities" in cli(*command, fails=True).err
    assert cli(*command, "--log-probabilities", write("p", ["-0.1 -0.1"])).out == f"{sure:.2f}\n"


def test_a_second_backbone_counts_and_is_saved_by_name(cli):
    result = cli("train", "experiment=qe_best", *SMALL, "head.log_probabilities=false", "hydra.run.dir=run")
    assert "second_backbone google-bert/bert-base-multilingual-cased" in result.out
    model, rows = qe_rank.load("run"), predictions("run")
    texts = [row["source"] for row in rows], [row["translation"] for row in rows]
    scores = model.score(*texts)
    assert scores == pytest.approx([row["prediction"] for row in rows], abs=1e-3)
    assert not any("backbone" in name for name in load_file("run/model/head.safetensors"))
    model.second_backbone.encoder.model.layer[0].norm.bias += torch.arange(16)
    assert model.score(*texts) != pytest.approx(scores, abs=0.01)
    assert "head=alignment" in cli("train", "backbone@second_backbone=xlmr", fails=True).err


def test_a_row_is_read_in_pieces_that_fit_both_backbones():
    head = partial(AlignmentHead, size=4, vector_scale=1, dropout=0, alignment=True, log_probabilities=False)
    scorer = Scorer("estimator", Backbone(LABSE, True, layers=1), head, Backbone(LABSE, True, max_length=16))
    row = Segment("a b c d e f g h i j", "a b c d e f g h i j")
    assert (scorer.read([row])[0].flags, scorer.coverage([(1, row)], "").cut_rows) == (["pieces"], [1])


def test_two_backbones_features_keep_each_kind_together():
    narrow, wide = torch.arange(4 + PAIR_FEATURES)[None], -torch.arange(8 + PAIR_FEATURES)[None]
    joined = AlignmentHead.join([narrow, wide])[0].tolist()
    assert joined[:16] == [0, 0, -1, 1, -2, -3, 2, -4, -5, 3, -6, -7, 4, -8, 5, -9]
    assert AlignmentHead.join([wide]).equal(wide)


def test_several_estimators_are_judged_by_their_mean(cli):
    cli(
        "train",
        "-m",
        "experiment=qe_mlqe",
        *SMALL,
        "backbone=labse,xlmr",
        "backbone.layers=2",
        "hydra.sweep.dir=s",
    )
    cli("evaluate", "model=[s/0,s/1]", "estimator.test_failures=4", "hydra.run.dir=both")
    first, second, both = ([row["prediction"] for row in predictions(run)] for run in ("s/0", "s/1", "both"))
    assert both == pytest.approx([(a + b) / 2 for a, b in zip(first, second, strict=True)], abs=1e-3)
    assert {key.rpartition("/")[2] for key in metrics("both") if "/failures/" in key} == set(FAILURES)


def test_made_up_failures_are_what_they_are_called():
    records = GradedSample(Limit()).load("train").to_list()
    failures = list(made_up_failures(records, 20))
    assert failures == list(made_up_failures(records, 20))
    for kind, real, failed in failures:
        before, after = real["translation"], failed["translation"]
        assert failed["label"] <= max(0, real["label"] - 30)
        assert {
            "empty": after == "",
            "untranslated": after == real["source"],
            "unrelated": after != before,
            "half_missing": len(after) < len(before),
            "looping": len(after.split()) > len(set(after.split())) or len(before.split()) < 3,
        }[kind]


def test_a_long_run_of_letters_is_read_or_reported_and_never_scored_as_one_unknown_word():
    read, unread = qe_rank.load().read([Segment("a", "ab" * 70), Segment("a", "ab" * 700)])
    assert (read.score is None, unread.score is None) == (False, True)
