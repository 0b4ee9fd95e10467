import json
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import qe_rank
from qe_rank import UserError
from qe_rank.models.backbone import Backbone
from qe_rank.models.heads import AttentionHead
from qe_rank.models.saving import save_scorer
from qe_rank.models.scorer import Scorer
from qe_rank.runtime import hub

BERT = "google-bert/bert-base-multilingual-cased"
TEXTS = [["The train is late.", "Yes."], ["Der Zug kommt.", "Ja."]]


def save(name=BERT, frozen=True):
    scorer = Scorer("estimator", Backbone(name, frozen), partial(AttentionHead, sizes=[4], dropout=0.5))
    save_scorer(scorer, Path("model"))
    return scorer.score(*TEXTS)


def test_a_new_process_reproduces_the_scores_without_hydra():
    scores = save(frozen=False)
    code = f"import qe_rank; print(qe_rank.load('model').score(*{TEXTS}))"
    code += "; import sys; assert 'hydra' not in sys.modules"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert json.loads(printed) == pytest.approx(scores, abs=1e-5)
    assert {file.suffix for file in Path("model").rglob("*.*")} == {".json", ".safetensors"}


def test_a_saved_model_is_as_readable_as_any_other_file():
    save(frozen=False)
    Path("plain").touch()
    assert {file.stat().st_mode for file in Path("model").rglob("*.*")} == {Path("plain").stat().st_mode}


def test_tuned_layers_over_a_local_backbone_are_saved_with_it():
    local = str(shutil.copytree(hub.fetch(BERT).folder, "local"))
    head = partial(AttentionHead, sizes=[4], dropout=0)
    scorer = Scorer("estimator", Backbone(local, True, tuned_layers=1), head)
    scorer.backbone.encoder.top[0].output.dense.bias.data[0] = 3
    save_scorer(scorer, Path("model"))
    assert qe_rank.load("model").score(*TEXTS) == pytest.approx(scorer.score(*TEXTS))


def test_a_model_outlives_the_folder_that_its_backbone_came_from():
    scores = save(str(shutil.copytree(hub.fetch(BERT).folder, "local")))
    shutil.rmtree("local")
    assert qe_rank.load(shutil.move("model", "modèle déplacé")).score(*TEXTS) == pytest.approx(scores)


def test_format_1_still_opens():
    """The folder was written by the first release, and must never be regenerated."""
    model = qe_rank.load(Path(__file__).with_name("format_1"))
    assert model.head.query[:3].tolist() == pytest.approx([0, 0.1, 0.2])
    assert (model.role, model.slope.item(), model.intercept.item(), model.label_mean.item()) == (
        "estimator",
        80,
        10,
        63,
    )
    assert len(set(model.score(*TEXTS))) == 2


def test_format_2_still_opens():
    """As above. This one has a cut backbone, a tuned layer and a margin."""
    model = qe_rank.load(Path(__file__).with_name("format_2"))
    assert (model.role, model.backbone.layers, model.margin) == ("input_ranker", 3, 0.25)
    assert model.backbone.encoder.top[0].output.dense.bias.tolist() == [0.5] * 16
    assert len(set(model.score(*TEXTS))) == 2


def test_format_2_still_scores_alike_with_experts_over_two_backbones():
    """As above. The scores pin the order of the features too."""
    model = qe_rank.load(Path(__file__).with_name("format_2_experts"))
    scores = model.score(*TEXTS, [[-0.1, -0.7], [-0.2]])
    assert scores == pytest.approx([95.11, 89.14], abs=0.05)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 4}, "newer qe_rank"),
        ({"head": "os.system"}, "needs the head os.system"),
        ({"head_settings": {"sizes": [4, 4], "dropout": 0}}, "do not fit"),
        ({"head_settings": {"sizes": [5], "dropout": 0}}, "damaged"),
        ({"role": None}, "damaged"),
        ({"layers": 9}, "has 2"),
    ],
)
def test_a_bad_folder_is_refused(change, message):
    save()
    file = Path("model/model.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(UserError, match=message):
        qe_rank.load("model")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ([["a"] * 3, ["b"] * 4], "3 sources, 4 translations"),
        (["ab", "cd"], "2 lists of texts"),
        ([["a"]], "2 lists of texts"),
        ([["a", "b"], ["c", None]], "Row 2"),
    ],
)
def test_bad_input_to_score_is_named(columns, message):
    save()
    model = qe_rank.load("model")
    assert model.score([], []) == []
    with pytest.raises(UserError, match=message):
        model.score(*columns)
