"""The models, settings and real inputs that both sides of each comparison share."""

from functools import partial

from omegaconf import OmegaConf

from benchmarks.child import ROOT
from qe_rank.data.corpus import Limit
from qe_rank.data.iwslt import Iwslt
from qe_rank.data.mlqe import Mlqe
from qe_rank.data.wmt22 import Wmt22Mqm
from qe_rank.experiments.tasks.ranking import unpack_group


def configured(name):
    return OmegaConf.to_container(OmegaConf.load(ROOT / "conf" / f"{name}.yaml"))


BERT = configured("backbone/bert")["name"]
LARGE_ENCODER = configured("backbone/xlmr_large")["name"]
TRANSLATOR = configured("translator/flan-t5-small")["name"]
DEFAULT_TRANSLATOR = configured("translator/t5-base")["name"]
TRANSLATE = "translate English to German: {text}"
LENGTH_FACTOR = configured("translator/seq2seq")["search"]["length_factor"]
PARAPHRASER, PARAPHRASE = (configured("paraphraser/flan-t5-base")[key] for key in ("name", "prompt"))
PAPER_SEARCH = configured("paraphraser/humarin")["search"]

ranker_examples = partial(unpack_group, "output_ranker")


def head(name):
    return {key: value for key, value in configured(f"head/{name}").items() if key != "_target_"}


def mlqe(split, count):
    return Mlqe(["en-zh/train"], [], ["en-zh/test"], Limit(count, count, count)).load(split).to_list()


def mlqe_mix(count):
    """From the dev and test sets of all seven pairs."""
    parts = configured("data/mlqe/all")
    return Mlqe([], [], parts["dev"] + parts["test"], Limit(test=count)).load("test").to_list()


def wmt22(count):
    """Recent systems' translations in three pairs, on which no setting for speed was chosen."""
    return Wmt22Mqm(Limit(test=count)).load("test").to_list()


def iwslt(count):
    return Iwslt("en", "de", Limit(test=count)).load("test").to_list()


def digest(states):
    """A few numbers that depend on all of a text's states, [length, size]."""
    return [*states.mean(0)[:4].tolist(), float(abs(states).mean())]


def loss_and_gradient(loss, model):
    """Dropout makes two training runs differ, so the sides are compared on one batch without it."""
    loss.backward()
    norm = sum(weight.grad.double().square().sum() for weight in model.parameters()).sqrt()
    model.zero_grad()
    return [loss.item(), norm.log().item()]
