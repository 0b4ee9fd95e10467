"""qe_rank's side of each comparison, through the code that its commands run."""

import os
import tempfile
from functools import partial
from pathlib import Path

import torch
from datasets import Dataset

import qe_rank.cli.launch
import qe_rank.experiments.runner  # noqa: F401 (imports are not timed)
from benchmarks import workloads
from qe_rank.cli.main import main
from qe_rank.generation.paraphrasers import T5Paraphraser
from qe_rank.generation.search import Search
from qe_rank.generation.seq2seq import Seq2Seq
from qe_rank.generation.translators import Seq2SeqTranslator
from qe_rank.metrics.cached import CachedMetric
from qe_rank.metrics.comet import Comet
from qe_rank.metrics.surface import ChrF
from qe_rank.models.backbone import Backbone
from qe_rank.models.heads import AttentionHead
from qe_rank.models.losses import PearsonLoss
from qe_rank.models.scorer import Scorer
from qe_rank.ranking.groups import GroupBuilder
from qe_rank.ranking.stages import Stages
from qe_rank.runtime.hardware import Hardware
from qe_rank.storage.files import read_jsonl
from qe_rank.storage.runs import RunFolder
from qe_rank.text.values import Segment
from qe_rank.training.examples import Examples
from qe_rank.training.recipe import Recipe, Schedule

SCRATCH = tempfile.TemporaryDirectory()
os.environ["QE_RANK_CACHE"] = SCRATCH.name


def encode(rows):
    """Into an empty cache, and back out of it."""
    backbone = Backbone(workloads.BERT, frozen=True, cache=True).eval()

    def work():
        sequences = backbone.tokenizer(list(map(tuple, rows)))
        return [workloads.digest(states) for states in backbone.state_cache.states(sequences)]

    return work


def qe_train(train, test, cache):
    """The whole command: config, data, training, saving, evaluation with its bootstrap, and tables."""
    os.environ["QE_RANK_CACHE"] = cache
    limits = f"data.limit={{train:{train},dev:0,test:{test}}}"
    run = Path(SCRATCH.name) / "run"

    def work():
        assert (
            main(
                [
                    "train",
                    "experiment=qe_paper",
                    "hardware=cpu",
                    limits,
                    "head.dropout=0",
                    f"hydra.run.dir={run}",
                ]
            )
            == 0
        )
        return [row["prediction"] for row in read_jsonl(run / "predictions.jsonl")]

    return work


def rank_train(groups, head, device):
    backbone = Backbone(workloads.BERT, frozen=False)
    torch.manual_seed(0)
    scorer = Scorer("output_ranker", backbone, partial(AttentionHead, **head)).to(device).eval()
    train = Examples(Dataset.from_list(groups), workloads.ranker_examples)
    segments, labels = zip(*train[[0, 1, 2, 3]], strict=True)
    scores, numbers = [label.score for label in labels], [label.group for label in labels]
    loss = PearsonLoss()(
        scorer(segments), torch.tensor(scores, device=device), torch.tensor(numbers, device=device)
    )
    check = workloads.loss_and_gradient(loss, scorer)
    optimizer = partial(torch.optim.AdamW, lr=2e-5, fused=True)
    recipe = Recipe(
        loss=PearsonLoss(),
        optimizer=optimizer,
        schedule=Schedule(batch_size=4),
        hardware=Hardware("gpu" if device == "cuda" else "cpu"),
        seed=0,
        trainer_arguments={"max_epochs": 1, "accumulate_grad_batches": 4},
    )

    def work():
        no_dev = Examples(train.records.select([]), train.unpack)
        recipe.fit(scorer, train, no_dev, folder=RunFolder(Path(SCRATCH.name)))
        return check

    return work


def _translator(name, precision="float32", device="cpu"):
    search = Search(beams=8, max_length=512, length_factor=workloads.LENGTH_FACTOR)
    translator = Seq2SeqTranslator(
        name,
        prompt=workloads.TRANSLATE,
        search=search,
        source="en",
        target="de",
        precision=precision,
        device=device,
    )
    translator.translate(["Good morning."], 1)  # loads the weights, and rounds them if they are to be int8
    return translator


def _comet(folder, precision="float32"):
    metric = Comet(folder, precision=precision)
    metric.score([Segment("Good morning.", "Guten Morgen.", "Morgen.")])
    return metric


def translate(name, texts, beams, precision="float32", device="cpu"):
    translator = _translator(name, precision, device)
    return lambda: [best for best, *_ in translator.translate(texts, beams)]


def paraphrase(name, prompts, search):
    generator = Seq2Seq(name)
    _ = generator.model, generator.tokenizer
    return lambda: generator.generate_ids(prompts, Search(**search))


def comet(folder, segments, precision="float32"):
    metric = _comet(folder, precision)
    return lambda: metric.score([Segment(*segment) for segment in segments])


def candidates(records, comet_folder=None):
    paraphraser = T5Paraphraser(
        workloads.PARAPHRASER, workloads.PARAPHRASE, Search(**workloads.PAPER_SEARCH), "en"
    )
    _ = paraphraser.generator.model, paraphraser.generator.tokenizer
    pipeline = GroupBuilder(
        Stages(lambda: paraphraser, _translator(workloads.TRANSLATOR)),
        CachedMetric(_comet(comet_folder) if comet_folder else ChrF()),
    )
    return lambda: pipeline.groups(Dataset.from_list(records), 1, "benchmark").to_list()
