"""The word-level head: tags from spans, spans from tags, and training both with the score."""

import random
import unicodedata
from functools import partial
from pathlib import Path

import pytest
import torch
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st

import qe_rank
from qe_rank import UserError
from qe_rank.experiments.tasks.estimator_examples import estimator_examples
from qe_rank.models.backbone import Backbone
from qe_rank.models.losses import MseLoss, PearsonLoss, WordLoss, weighted_mean
from qe_rank.models.pieces import join_pieces, split_to_fit
from qe_rank.models.scorer import Scorer
from qe_rank.models.tagger import OK, TAGS
from qe_rank.models.tagging import UNKNOWN, Tagged, spans_of, tags_of
from qe_rank.models.word_head import WordHead
from qe_rank.text.values import Label, Prediction, Segment, Span
from qe_rank.training.calibration import calibrate
from qe_rank.training.preparation import adapt_head
from tests.support.commands import TINY_WORDS, predictions

LABSE = "sentence-transformers/LaBSE"
MINOR, MAJOR = TAGS.index("minor"), TAGS.index("major")
OVER_EXPERTS = [*TINY_WORDS, "estimator.experts_from=shipped"]
TRAIN = Segment("The train is late.", "Der Zugg kommt heute.")
SPANS = (Span("source", 13, 17, "late", "major"), Span("translation", 4, 14, "Zugg kommt", "minor"))


def word_scorer(name=LABSE, role="estimator", max_length=None, **changes):
    torch.manual_seed(0)
    settings = {"projection": 16, "size": 16, "layers": 1, "dropout": 0, "threshold": 0.5} | changes
    backbone = Backbone(name, True, layers=1, max_length=max_length)
    scorer = Scorer(role, backbone, partial(WordHead, **settings))
    scorer.head.knows_spans.fill_(True)
    return scorer


def tokens_of(segment, name=LABSE):
    return Backbone(name, True, layers=1).tokenizer([(segment.source, segment.translation)])[0]


@pytest.mark.parametrize("name", [LABSE, "FacebookAI/xlm-roberta-base", "xlnet/xlnet-base-cased"])
def test_spans_become_tags_and_come_back(name):
    tokens = tokens_of(TRAIN, name)
    tags = torch.from_numpy(tags_of(Label(40, 0, SPANS), tokens))
    assert set(tags.tolist()) == {UNKNOWN, OK, MINOR, MAJOR}
    logits = 9 * torch.eye(len(TAGS))[tags.clamp(min=0)]
    assert spans_of(Tagged(tokens, logits), TRAIN, 0.5, at_least_one=False) == list(SPANS)


def test_what_nobody_judged_has_no_tag():
    tokens = tokens_of(TRAIN)
    assert set(tags_of(Label(40, 0, None), tokens)) == {UNKNOWN}
    tags = tags_of(Label(40, 0, SPANS, source_marked=False), tokens)
    assert (set(tags[tokens.places[0]]), set(tags[tokens.places[1]])) == ({UNKNOWN, MAJOR}, {OK, MINOR})


def test_one_doubtful_token_marks_its_whole_word_if_a_span_is_needed():
    tokens = tokens_of(TRAIN)
    logits = torch.tensor([3.0, 0, 0, 0]).repeat(len(tokens.ids), 1)
    logits[tokens.places[1][tokens.offsets[1][:, 1].tolist().index(8)], MAJOR] = 1  # the last letter of Zugg
    assert spans_of(Tagged(tokens, logits), TRAIN, 0.5, at_least_one=False) == []
    assert [span.text for span in spans_of(Tagged(tokens, logits), TRAIN, 0.5, at_least_one=True)] == ["Zugg"]


def test_errors_point_into_the_text_as_given_through_normalising_and_pieces():
    translation = "  " + unicodedata.normalize("NFD", "Der Zug ist spät. " * 6)
    segment = Segment("THE TRAIN IS LATE. " * 6, translation)
    (found,) = word_scorer(max_length=32, threshold=1e-6).read([segment])
    assert found.flags == ["pieces"]
    assert all(span.text == getattr(segment, span.side)[span.start : span.end] for span in found.errors)
    for side in "source", "translation":
        marked = "".join(span.text for span in found.errors if span.side == side)
        assert marked.replace(" ", "") == getattr(segment, side).replace(" ", "")


def test_right_pieces_do_not_hide_a_failing_one():
    tokenizer = Backbone(LABSE, True, layers=1, max_length=16).tokenizer
    (pieces,) = split_to_fit([Segment("a b c d. " * 4, "e f g h. " * 4)], "estimator", [tokenizer])
    right = [Prediction(98)] * (len(pieces) - 1)
    assert (
        join_pieces(pieces, [*right, Prediction(30)]).score > 70
    )  # a head that marks nothing keeps its mean
    failed = join_pieces(pieces, [*right, Prediction(30, [Span("translation", 0, 1, "e", "major")])])
    assert (failed.score, failed.errors[0].start) == (50, 27)


def test_a_score_depends_neither_on_its_batch_nor_on_capitals():
    scorer, long = word_scorer(), Segment("A dog. " * 20, "Ein Hund. " * 20)
    others = [long, Segment("THE TRAIN IS LATE.", "Der Zugg kommt heute."), Segment("", ""), Segment("a", "")]
    (alone,), together = scorer.predict([TRAIN]), scorer.predict([TRAIN, *others])
    assert together[0] == pytest.approx(alone, abs=1e-3) == together[2]
    assert all(0 <= score <= 100 for score in together)


def test_it_learns_to_mark_a_word_that_the_source_lacks():
    chance, scorer, loss = random.Random(0), word_scorer(), WordLoss(1, 2)

    def example():
        *letters, other = chance.sample("abcdefghijklmnopqrstuvwxyz", 5)
        wrong = chance.choice([0, 1, 2, 3, None, None, None])
        copy = [other if place == wrong else letter for place, letter in enumerate(letters)]
        spans = () if wrong is None else (Span("translation", 2 * wrong, 2 * wrong + 1, other, "major"),)
        return Segment(" ".join(letters), " ".join(copy)), Label(30 if spans else 100, 0, spans)

    optimizer = torch.optim.Adam(scorer.head.parameters(), 0.02)
    for _ in range(90):
        segments, labels = zip(*(example() for _ in range(16)), strict=True)
        scores, tagged = scorer.tag(segments)
        targets = torch.tensor([label.score / 100 for label in labels])
        optimizer.zero_grad()
        (loss(scores, targets, None) + loss.of_tags(tagged, labels).mean()).backward()
        optimizer.step()
    segments, labels = zip(*(example() for _ in range(20)), strict=True)
    found = [(tuple(prediction.errors), prediction.score < 70) for prediction in scorer.read(segments)]
    assert found == [(label.spans, bool(label.spans)) for label in labels]


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1), st.integers(1, 4)), min_size=1, max_size=6))
def test_a_weight_counts_as_that_many_copies_of_a_row(rows):
    scores, labels, counts = map(torch.tensor, zip(*rows, strict=True))
    copies = MseLoss()(scores.repeat_interleave(counts), labels.repeat_interleave(counts), None)
    torch.testing.assert_close(MseLoss().weighted(scores, labels, None, counts), copies)
    torch.testing.assert_close(weighted_mean(scores, counts), scores.repeat_interleave(counts).mean())


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3)), min_size=1, max_size=8))
def test_rivals_cost_nothing_if_each_source_is_off_by_one_amount(rows):
    labels, sources = map(torch.tensor, zip(*rows, strict=True))
    assert WordLoss(1, 1, 2).of_rivals(labels + sources / 7, labels, sources).max() < 1e-10


def test_rivals_in_the_wrong_order_cost_and_a_lone_translation_does_not():
    scores, labels = torch.tensor([0.4, 0.6, 0.1]), torch.tensor([0.6, 0.4, 0.9])
    losses = WordLoss(1, 1, 2).of_rivals(scores, labels, torch.tensor([7, 7, 3]))
    assert losses.tolist() == pytest.approx([0.08, 0.08, 0])


def test_a_loss_that_cannot_weigh_rows_says_so():
    values = torch.tensor([0.1, 0.9])
    with pytest.raises(UserError, match="cannot weigh rows"):
        PearsonLoss().weighted(values, values, torch.zeros(2), values)


def test_calibration_lets_the_chosen_share_of_right_translations_pass():
    rows = [{"source": f"Train {n}", "translation": f"Zug {n * n}", "spans": []} for n in range(200)]
    data = Dataset.from_list([row | {"pair": "en-de", "label": 100.0, "z": 0.0} for row in rows])
    scorer, right = word_scorer(pass_rate=0.8), estimator_examples(data, "raw", 0)
    adapt_head(scorer, right)
    calibrate(scorer, scorer.head, right, right)
    scores = scorer.predict([example.segment for example in right.sample(200)])
    assert sum(score >= 70 for score in scores) == 160


def test_training_keeps_the_borrowed_experts_and_saves_what_it_evaluated(cli):
    cli("train", *OVER_EXPERTS, "seed=1", "head.threshold=0.01", "evaluate_on=[test]", "hydra.run.dir=run")
    model, lender, rows = qe_rank.load("run"), qe_rank.load(), predictions("run")
    torch.testing.assert_close(model.head.experts.state_dict(), lender.head.experts.state_dict())
    assert model.head.experts.expert_weights.any()
    found = model.read([Segment(row["source"], row["translation"]) for row in rows])
    assert [prediction.score for prediction in found] == pytest.approx(
        [row["prediction"] for row in rows], abs=1e-3
    )
    assert all(prediction.errors for prediction in found)


def test_a_model_that_saw_no_spans_reports_none(cli):
    scores_only = [override for override in TINY_WORDS if "_target_" not in override]
    result = cli("train", *scores_only, "head.threshold=0.01", "evaluate_on=[]", "hydra.run.dir=run")
    assert "marks no errors" in result.err
    assert qe_rank.load("run").read([TRAIN])[0].errors == []


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("loss=mse", "trains with loss=words"),
        ("backbone.layers=1", "read layer 2 of"),
        ("backbone=xlmr", "For another backbone"),
        (f"estimator.experts_from={Path(__file__).with_name('format_1')}", "needs a model like"),
    ],
)
def test_parts_that_do_not_fit_are_refused(cli, override, message):
    assert message in cli("train", *OVER_EXPERTS, override, fails=True).err


@pytest.mark.parametrize("changes", [{"name": "vinai/phobert-base"}, {"role": "input_ranker"}])
def test_it_needs_an_estimator_with_offsets(changes):
    with pytest.raises(UserError, match="gives offsets"):
        word_scorer(**changes)


def test_a_saved_word_level_model_still_reads_alike():
    """The folder was written by version 0.3.0, and must never be regenerated."""
    model = qe_rank.load(Path(__file__).with_name("format_2_words"))
    found = model.read([Segment("The train is late.", "Der Zug kommt."), Segment("Yes.", "Ja.")])
    assert [prediction.score for prediction in found] == pytest.approx([63.58, 67.78], abs=0.05)
    assert found[0].errors == [Span("translation", 8, 13, "kommt", "critical")]


def test_the_experts_pull_a_score_their_way_only_outside_training():
    scorer = qe_rank.load(Path(__file__).with_name("format_2_words"))
    head = scorer.head

    def score(share, expert_bias, training=False):
        head.experts_share = share
        head.experts.expert_biases.fill_(expert_bias)
        torch.manual_seed(0)
        return scorer.train(training)([TRAIN]).item()

    assert score(0.6, -9) == pytest.approx((1 - 0.6 * 5 / 8) * score(0, -9), abs=1e-4)  # 5 source tokens
    assert score(0, 9) < score(0.6, 9) <= score(0, 9) + 0.6 * 0.2
    assert score(0.6, -9, training=True) == score(0, -9, training=True)
