import subprocess
import sys
from pathlib import Path

import pytest
from hydra import compose, initialize_config_module

from qe_rank import conf
from qe_rank.cli.launch import default_name
from qe_rank.experiments.config import Config
from qe_rank.experiments.tracking import WANDB_KEYS
from qe_rank.experiments.training_setup import SCHEDULE_KEYS
from qe_rank.runtime.binding import bind
from tests.support.commands import RANKERS

ROOT = Path(conf.__file__).parent
OPTIONS = [
    "=".join(file.relative_to(ROOT).with_suffix("").as_posix().split("/", 1))
    for file in sorted(ROOT.glob("*/**/*.yaml"))
    if file.parent.name != "endpoint"  # a part of other options
]
REQUIRED = {
    **{option: ["experiment=qe_mlqe"] for option in OPTIONS if option.startswith("ablation=")},
    **{f"ablation=no_{part}": ["experiment=qe_shipped"] for part in ("made_up", "mlqe", "mqm")},
    "translator=seq2seq": ["translator.name=google/flan-t5-small"],
    "translator=command": ["translator.command=cat"],
    "paraphraser=file": ["paraphraser.path=p.jsonl"],
    **{
        f"{stage}=endpoint": [f"{stage}.endpoint.url=http://127.0.0.1", f"{stage}.endpoint.model=m"]
        for stage in ("translator", "paraphraser")
    },
}


@pytest.mark.parametrize("option", OPTIONS)
def test_every_option_composes_and_fits_its_constructors(option):
    with initialize_config_module("qe_rank.conf", version_base="1.3"):
        config = Config.read(compose("config", [option, *REQUIRED.get(option, [])]))
    ours = {"_target_", *SCHEDULE_KEYS, *WANDB_KEYS}
    for key, node in (dict(config) | config.callbacks).items():
        if isinstance(node, dict) and "_target_" in node:
            factory = bind(node, key, other_keys=ours - {"_target_"}, source="en", target="de")
            assert factory.keywords.keys() >= node.keys() - ours


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["trainer.max_epoch=3"], "Could not override 'trainer.max_epoch'"),
        (["+trainer.max_epoch=3"], "Did you mean trainer.max_epochs?"),
        (["+sead=3"], "Did you mean seed?"),
        (["backbone=brt"], "Could not find 'backbone/brt'"),
        (["trainer.batch_size=0"], "trainer.batch_size=0: Input should be greater than 0"),
        (["optimizer.lr=-1"], "Invalid learning rate"),
        (["seed=abc"], "seed=abc"),
        (["loss=mse,pearson"], "Add -m"),
        (["data.train=été"], "Quote odd values"),
        (["+data.limit.valid=3"], "data.limit.valid"),
        (["data=iwslt/en-de"], "An estimator needs translations with scores"),
        (["task=input_ranker"], "Rankers need sources with references"),
        (["data.train=[en-de/test]"], "trains and evaluates on en-de/test"),
        (["loss=pearson", "trainer.batch_size=1"], "must be 2 or more"),
        (["backbone.name=nobody/nothing"], "Cannot fetch the model nobody/nothing"),
        (["backbone.name=google/flan-t5-small"], "must be an encoder"),
        (["hardware=gpu", "hardware.devices=99"], "asks for 99 GPU"),
        ([*RANKERS, "backbone.name=nobody/nothing"], "Cannot fetch"),
        ([*RANKERS, "translator.name=nobody/nothing"], "Cannot fetch"),
        ([*RANKERS, "translator=seq2seq"], "Set translator.name"),
        ([*RANKERS, "metric=bleu"], "both bleu"),
        ([*RANKERS, "data=parallel"], "no training rows"),
        (["task=input_ranker", "data=iwslt/en-de", "translator=endpoint"], "Set translator.endpoint."),
        (["-m", "hardware=ddp", "hardware.accelerator=cpu"], "DDP cannot run in a sweep"),
    ],
)
def test_a_mistake_stops_before_any_work_with_a_short_message(cli, overrides, message):
    result = cli("train", *overrides, fails=True)
    assert message in result.err
    assert len(result.err) < 600
    assert not list(Path().rglob("*.arrow"))


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "qe_rank", "--help"], capture_output=True, text=True
    )
    assert "candidates" in done.stdout
    assert not [name for name in ("torch", "hydra", "numpy") if name in done.stderr]


def test_the_same_command_gets_the_same_folder():
    assert default_name("train", ["sweep=qe_losses"]) == "qe_losses"
    name = default_name("train", ["experiment=qe_paper", "seed=1"])
    assert name == default_name("train", ["seed=1", "hydra.verbose=true", "experiment=qe_paper"])
    assert name != default_name("train", ["experiment=qe_paper", "seed=2"])
