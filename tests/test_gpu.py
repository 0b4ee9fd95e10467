"""Each kind of model gives on a GPU what it gives on a CPU. Without a GPU these are skipped."""

from pathlib import Path

import pytest
import torch

from qe_rank.generation.llm import LocalChat
from qe_rank.generation.search import Search
from qe_rank.generation.seq2seq import Seq2Seq
from qe_rank.metrics.comet import Comet
from qe_rank.models.saving import load_scorer
from qe_rank.text.values import Segment
from tests.support import tiny_generators
from tests.support.commands import RANKERS, TINY_ADAPTED, metrics, objects, predictions, write
from tests.support.tiny_models import LINES

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

SEGMENTS = [Segment(*LINES[start : start + 3]) for start in range(8)]


@pytest.mark.parametrize("folder", ["format_1", "format_2", "format_2_experts", "format_2_words", "format_3"])
def test_a_saved_model_scores_alike(folder):
    path = Path(__file__).parent / "models" / folder
    on_cpu, on_gpu = (load_scorer(path, precision="float32", device=device) for device in ("cpu", "cuda"))
    assert on_gpu.backbone.device.type == "cuda"
    assert on_gpu.predict(SEGMENTS) == pytest.approx(on_cpu.predict(SEGMENTS), abs=0.05)


def test_adapters_that_trained_on_a_gpu_run_in_int8_on_a_cpu(cli):
    cli("train", *TINY_ADAPTED, "hardware=gpu", "evaluate_on=[test]", "hydra.run.dir=run")
    rows = predictions("run")
    exact, usual = load_scorer(Path("run/model"), precision="float32"), load_scorer(Path("run/model"))
    found = exact.read([Segment(row["source"], row["translation"]) for row in rows])
    assert [each.score for each in found] == pytest.approx([row["prediction"] for row in rows], abs=0.05)
    assert usual.backbone.encoder.precision == "int8"


def test_both_rankers_train_and_fill_their_table(cli):
    cli("train", *RANKERS, "hardware=gpu", "hydra.run.dir=run")
    found = metrics("run")
    assert found["test/chrf/beam_both/score"] <= found["test/chrf/beam_both_oracle/score"]


@pytest.mark.parametrize("name", ["google/flan-t5-small", "facebook/nllb-200-distilled-600M"])
@pytest.mark.parametrize("sampling", [False, True])
def test_a_translator_writes_the_same(name, sampling):
    on_cpu, on_gpu = (
        Seq2Seq(name, device=device).generate(LINES[:6], Search(beams=3, max_length=12), sampling=sampling)
        for device in ("cpu", "cuda")
    )
    assert on_gpu == on_cpu


def test_a_chat_model_replies_the_same(tmp_path):
    name = tiny_generators.build(tiny_generators.qwen3, tmp_path / "model")
    on_cpu, on_gpu = (LocalChat(name, 200, "float32", device) for device in ("cpu", "cuda"))
    assert on_gpu.complete(LINES[:3], samples=2) == on_cpu.complete(LINES[:3], samples=2)


@pytest.mark.parametrize("name", ["Unbabel/wmt22-comet-da", "Unbabel/wmt22-cometkiwi-da"])
def test_comet_scores_alike(name):
    assert Comet(name, device="cuda").score(SEGMENTS) == pytest.approx(Comet(name).score(SEGMENTS), abs=0.01)


def test_the_score_command_gives_the_same(cli):
    files = "-s", write("source.txt", LINES[:4]), "-t", write("translation.txt", LINES[4:8])
    on_cpu, on_gpu = (
        [row["score"] for row in objects(cli("score", *files, "--json", f"hardware={device}").out)]
        for device in ("cpu", "gpu")
    )
    assert on_gpu == pytest.approx(on_cpu, abs=0.1)
