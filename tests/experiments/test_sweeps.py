from pathlib import Path

import pytest

from qe_rank import conf
from qe_rank.storage.runs import read_runs
from tests.support.commands import SHORT_OUTPUTS

SHRUNK = ["trainer.max_epochs=1", "data.limit={train:4,dev:2,test:3}", *SHORT_OUTPUTS]

FEW_MADE_UP = [
    "ablation=none,no_made_up",
    "backbone.layers=2",
    "data.limit.dev=40",
    "data.parts.made_up.parts={django:null,tico19:null,news:null,bio:null,wikipedia:null}",
    "data.parts.made_up.parts.tatoeba.pairs=[en-de]",
    "data.parts.made_up.edits={tatoeba:50,words:0,django:0,tico19:0,news:0,bio:0,wikipedia:0}",
    "data.parts.made_up.held_out=1",
]

# Each sweep's number of settings, and words that its tables must hold.
SWEEPS = {
    "demo": (4, ["demonstration", "qe-rank train experiment=qe_paper", "Spearman", "beam + both"]),
    "qe_data_mixes": (4, ["mlqe/mix_varied_en-de", "mlqe/mix_en-zh", "the paper's measure"]),
    "qe_backbones": (4, ["bert", "phobert", "canine", "xlnet"]),
    "qe_losses": (2, ["mse", "pearson"]),
    "qe_ablations": (7, ["no_alignment", "log_probabilities", "half_missing", "LaBSE"]),
    "qe_encodings": (4, ["layer_12", "no_source", "tuned_layer"]),
    "qe_data_kinds": (2, ["no_made_up", "word MCC", "right, passed"]),
    "selectors": (5, ["sample_consensus", "longest beam", "chrf gain", "seconds"]),
    "rank_en_de": (
        5,
        ["flan-t5-xxl", "beam + both", "oracle", "sentence comet", "sentence chrf", "deberta-v3"],
    ),
    "rank_en_nl": (6, ["nllb", "improved", "iwslt/en-nl"]),
    "rank_losses": (3, ["listwise", "pearson"]),
}


@pytest.mark.parametrize(
    "sweep", sorted(file.stem for file in (Path(conf.__file__).parent / "sweep").glob("*.yaml"))
)
def test_each_named_sweep_reaches_its_tables(cli, sweep):
    settings, words = SWEEPS[sweep]
    command = "evaluate" if sweep == "selectors" else "train"
    # The tiny mBERT has too few layers to be cut at the eighth.
    shallow = ["ablation=none,layer_12,no_source,tuned_layer"] * (sweep == "qe_encodings")
    shallow += FEW_MADE_UP * (sweep == "qe_data_kinds")
    result = cli(command, f"sweep={sweep}", "seed=0", *SHRUNK, *shallow)
    (folder,) = Path("multirun").iterdir()
    assert len(read_runs(folder)) == settings
    assert [word for word in words if word not in result.out] == []
    assert (folder / "report.html").exists()
    if sweep.startswith("rank"):
        assert len(list(Path("cache/stages/paraphrase").iterdir())) == 1
