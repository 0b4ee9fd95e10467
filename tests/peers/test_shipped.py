"""The estimator in the package, over the real LaBSE."""

from pathlib import Path

import pytest
import torch

import qe_rank
from qe_rank.data.failures import made_up_failures
from qe_rank.models.backbone import Backbone
from qe_rank.models.saving import SHIPPED
from qe_rank.text.values import Segment
from tests.support.commands import run_in_new_process, write
from tests.support.wheel import use_a_wheel

pytestmark = pytest.mark.peers


def test_it_scores_from_a_wheel_with_no_set_up(tmp_path, monkeypatch):
    use_a_wheel(tmp_path, monkeypatch)
    Path("mes données").mkdir()
    outputs = ["Der Zug hat Verspätung.", "Ich esse gern Äpfel.", "The train is late.", "ᚠᚢᚦᚨᚱᚲ"]
    files = (
        write("mes données/source é.txt", ["The train is late."] * 4),
        write("mes données/mt, 1.txt", outputs),
    )
    result = run_in_new_process("score", "-s", files[0], "-t", files[1])
    assert result.code == 0, result.err
    good, unrelated, copy, runes = result.out.split()
    assert (float(good) > 75, float(unrelated) < 40, float(copy) <= 25, runes) == (True, True, True, "nan")
    assert sum(file.stat().st_size for file in SHIPPED.glob("*.*")) < 10_000_000


def test_made_up_failures_score_below_references_from_another_corpus(sentences):
    records = [
        {**row, "pair": "", "translation": row["reference"], "label": 100} for row in sentences(60, 400)
    ]
    failures, model = list(made_up_failures(records, len(records))), qe_rank.load()
    real, failed = (
        model.score([own[side]["source"] for own in failures], [own[side]["translation"] for own in failures])
        for side in (1, 2)
    )
    caught = {}
    for (kind, *_), high, low in zip(failures, real, failed, strict=True):
        caught.setdefault(kind, []).append(low < high)
    shares = {kind: sum(own) / len(own) for kind, own in caught.items()}
    print(shares)
    assert min(shares.values()) >= 0.95


def test_a_score_does_not_depend_on_its_neighbours():
    model, long = qe_rank.load(), "This is a longer sentence than that. " * 12
    alone, beside = model.score(["Yes."], ["Ja."]), model.score(["Yes.", long], ["Ja.", long])
    assert beside[0] == pytest.approx(alone[0], abs=0.01)


def test_its_backbone_gives_the_states_of_transformers():
    shipped = qe_rank.load().backbone
    ours, theirs = (
        Backbone(shipped.files.name, frozen, layers=shipped.layers).eval() for frozen in (True, False)
    )
    rows = [("The train is late.", "火车晚点了。"), ("Yes.", "Ja.")]
    with torch.no_grad():
        (found,), (expected,) = ours(rows), theirs(rows)
    assert type(ours.encoder.model) is not type(theirs.encoder.model)
    torch.testing.assert_close(found.states[found.mask], expected.states[found.mask], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("source", "right", "wrong", "word"),
    [
        (
            "The bridge is not safe for trucks.",
            "Le pont n'est pas sûr pour les camions.",
            "Le pont est sûr pour les camions.",
            "not",
        ),
        (
            "Prices rose sharply in Lisbon.",
            "Los precios subieron mucho en Lisboa.",
            "Los precios bajaron mucho en Lisboa.",
            "bajaron",
        ),
        (
            "My sister flew to Oslo on Monday.",
            "Моя сестра улетела в Осло в понедельник.",
            "Моя сестра улетела в Рим в понедельник.",
            "Рим",
        ),
        ("THE SOUP IS COLD", "DIE SUPPE IST KALT", "DIE SUPPE IST WARM", "WARM"),
        pytest.param(
            *("THE SOUP IS COLD", "DIE SUPPE IST KALT", "DIE SUPPE IST HEISS", "HEISS"),
            marks=pytest.mark.xfail(strict=True, reason="it catches heiß, but misses the spelling with ss"),
        ),
    ],
)
def test_a_change_of_meaning_fails_and_is_marked(source, right, wrong, word):
    passed, failed = qe_rank.load().read([Segment(source, right), Segment(source, wrong)])
    assert failed.score < 70 <= passed.score
    assert any(word in span.text for span in failed.errors)
