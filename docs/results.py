"""Writes the pages that hold measured figures, from the published sweeps in multirun/. Run `make results`."""

import sys
from dataclasses import replace
from pathlib import Path

import jinja2

from qe_rank.reporting.benchmark_tables import Bounded
from qe_rank.reporting.report import tables
from qe_rank.reporting.selector_tables import selector_table
from qe_rank.reporting.settings import Setting, find_settings
from qe_rank.reporting.table import Number, Table
from qe_rank.storage.runs import read_runs

DOCS = Path(__file__).parent
PAGES = {"docs/results.md": "results.md.jinja", "qe_rank/shipped/README.md": "model_card.md.jinja"}

PAIRS = ["en-de", "en-zh", "ro-en", "et-en", "ne-en", "si-en", "ru-en", "mean"]
FAILURES = ["empty", "untranslated", "unrelated", "half_missing", "looping"]
PASS_LINE_SETS = {
    "Tatoeba": "tatoeba",
    "TICO-19": "tico19",
    "Django": "django",
    "DEMETR": "demetr",
    "WMT22 critical errors": "wmt22_critical",
    "TED MQM": "ted",
}
ABLATION_MEASURES = {
    "WMT22 MQM, Spearman": "wmt22_mqm/mean/spearman",
    "WMT22 word MCC": "wmt22_mqm/mean/word_mcc",
    "WMT22 critical errors, AUC": "wmt22_critical/mean/auc",
    "WMT22 en-cs, Spearman": "wmt22_da/mean/spearman",
    "DEMETR, caught": "demetr/all/caught",
    "MLQE, Pearson": "mlqe/mean/pearson",
    "MQM news, Spearman": "mqm/mean/spearman",
    "MQM news, pairs in order": "mqm/mean/pairwise_accuracy",
    "made-up, right passed": "made_up/all/right_passed",
    "made-up, harmful failed": "made_up/all/harmful_failed",
}
MONOTRANSQUEST = [0.467, 0.478, 0.898, 0.775, 0.791, 0.653, 0.773, 0.691]  # from its documentation
# The estimator paper's Pearson on en-de and en-zh, and on en-zh with each backbone.
PAPER_MIXES = {
    "mlqe/mix_varied_en-de": (0.325, 0.286),
    "mlqe/mix_en-de": (0.376, 0.228),
    "mlqe/mix_varied_en-zh": (0.319, 0.281),
    "mlqe/mix_en-zh": (0.349, 0.394),
}
PAPER_BACKBONES = {"bert": 0.394, "canine": 0.242}


def runs(sweep, **config):
    found = read_runs(DOCS.parent / "multirun" / sweep)
    return [run for run in found if all(run.config[key] == value for key, value in config.items())]


def published(sweep, name):
    return next(table for table in tables(runs(sweep)) if table.name == name)


def merged(own):
    """The metrics of runs that each cover other language pairs."""
    metrics = {key: value for run in own for key, value in run.metrics.items()}
    return {key: value for key, value in metrics.items() if len(own) == 1 or "/mean/" not in key}


def figures(metrics, pattern, names, style=".3f"):
    values = [metrics.get(pattern.format(name)) for name in names]
    return [None if value is None else Number(value, style) for value in values]


def plain(header, rows):
    return Table("", "", header, rows).markdown().strip()


def by_pair(rows, pattern):
    return plain(["", *PAIRS], [[name, *figures(merged(own), pattern, PAIRS)] for name, own in rows.items()])


def ablations(sweep):
    return {run.config["ablation"]: [run] for run in runs(sweep)}


def judged():
    """The metrics of the shipped estimator and of `qe_mlqe`'s, which learned only direct assessments."""
    found = {run.config["model"] == "shipped": run.metrics for run in runs("qe_benchmarks")}
    return {"shipped": found[True], "qe_mlqe": found[False]}


def bounded(metrics, key, style=".3f"):
    if metrics.get(key) is None:
        return None
    low, high = (Number(metrics[f"{key}_{end}"], style) for end in ("low", "high"))
    return Bounded(metrics[key], style, low=low, high=high)


def benchmarks(titles, peers=()):
    """One row for each title, whose value is a set, a pair and a measure."""
    systems = judged()
    rows = []
    for title, key in titles.items():
        place, _, measure = f"test/{key}".rpartition("/")
        ours = [bounded(metrics, f"test/{key}") for metrics in systems.values()]
        if measure == "word_mcc":
            ours[1] = None  # it marks no words
        rows.append(
            [
                title,
                *ours,
                *(bounded(systems["shipped"], f"{place}/peers/{peer}/{measure}") for peer in peers),
            ]
        )
    return plain(["", *systems, *peers], rows)


def pass_line():
    def row(title, metrics, place):
        keys = "right_passed", "harmful_failed", "harmful_failed_marked"
        return [title, *(bounded(metrics, f"test/{place}/{key}", ".0%") for key in keys)]

    found = {
        bool(run.config["data.parts.made_up.edits.tatoeba"]): run.metrics for run in runs("qe_pass_line")
    }
    suite, made_up, words = judged()["shipped"], found[True], found[False]
    rows = [row(title, suite, f"{name}/all") for title, name in PASS_LINE_SETS.items()]
    rows += [
        row("made-up errors", made_up, "made_up/all"),
        row("the same, single words", words, "made_up/all"),
    ]
    rows += [
        row(f"the same, {pair}", made_up, f"made_up/{pair}") for pair in ("en-de", "en-cs", "en-da", "en-el")
    ]
    return plain(["", "right, passed", "harmful, failed", "failed and marked"], rows)


def data_kinds():
    found = {name: run.metrics for name, (run,) in ablations("qe_data_kinds").items()}
    rows = [
        [title, *(figures(metrics, "dev/{}", [key], ".2f")[0] for metrics in found.values())]
        for title, key in ABLATION_MEASURES.items()
    ]
    return plain(["", *found], rows)


def on_mlqe():
    (experts,) = runs("qe_mlqe")
    systems = {
        "qe_mlqe: text only, one model": [experts],
        "qe_best: with mBERT and log-probabilities": runs("qe_best", data="mlqe/all"),
        "the same, without mBERT": runs("qe_best_labse"),
        "the same, one model for each pair": [
            run for pair in PAIRS[:2] for run in runs("qe_best", data=f"mlqe/{pair}")
        ],
        "the same, trained on dev too": runs("qe_best", data="mlqe/all_with_dev"),
    }
    rows = [["the shipped estimator", *figures(judged()["shipped"], "test/mlqe/{}/pearson", PAIRS)]]
    rows += [[name, *figures(merged(found), "test/{}/pearson", PAIRS)] for name, found in systems.items()]
    rows.append(["MonoTransQuest, tuned XLM-R large", *map(Number, MONOTRANSQUEST)])
    rows.append(
        ["log-probability alone", *figures(experts.metrics, "test/{}/log_probability/pearson", PAIRS)]
    )
    return plain(["", *PAIRS], rows)


def on_dev(sweep, **config):
    (run,) = runs(sweep, **config)
    return ", ".join(f"{run.metrics[f'dev/{pair}/pearson']:.3f}" for pair in ("en-de", "en-zh", "mean"))


def failures(rows):
    return plain(
        ["", *FAILURES],
        [[name, *figures(merged(own), "test/failures/{}", FAILURES, ".1%")] for name, own in rows.items()],
    )


def mixes():
    table = published("qe_data_mixes", "estimator_test_by_pair")
    rows = [[*row, *map(Number, PAPER_MIXES[row[0]])] for row in table.rows]
    return replace(table, header=[*table.header, "paper, en-de", "paper, en-zh"], rows=rows).markdown()


def backbones():
    settings = find_settings(runs("qe_losses", loss="mse") + runs("qe_backbones"))
    rows = []
    for setting in settings:
        name = setting.runs[0].config["backbone"]
        paper = Number(PAPER_BACKBONES[name]) if name in PAPER_BACKBONES else None
        numbers = [setting.number(f"test/en-zh/{key}") for key in ("pearson", "pearson_raw")]
        rows.append(
            [setting.runs[0].config["backbone.name"], Number(len(setting.runs), "d"), *numbers, paper]
        )
    return plain(["backbone", "seeds", "Pearson", "Pearson raw", "paper, raw"], rows)


def selectors(*sweeps):
    def name(run):
        rankers = [role.partition("_")[0] for role in run.record["inputs"]["model"] if role != "estimator"]
        return ", ".join([run.config["selector"], *([" + ".join(rankers)] if rankers else [])])

    found = [sorted(runs(sweep), key=lambda run: run.metrics["test/selected/chrf/score"]) for sweep in sweeps]
    named = {name(run): Setting({}, [run]) for own in found for run in own}
    return replace(selector_table(named, "test"), caption="").markdown().strip()


def learning_curve():
    keys = {"gain": "+.2f", "gain_low": "+.2f", "gain_high": "+.2f", "improved": ".1%", "worse": ".1%"}
    rows = [
        [
            run.config["loss"],
            Number(run.config["data.limit.train"], "d"),
            *(Number(run.metrics[f"dev/chrf/greedy_input/{key}"], style) for key, style in keys.items()),
        ]
        for run in runs("input_ranker_curve")
    ]
    return plain(["loss", "training sources", *keys], rows)


if __name__ == "__main__":
    for page, template in PAGES.items():
        text = jinja2.Template((DOCS / template).read_text("utf-8"), keep_trailing_newline=True).render(
            globals()
        )
        (path := Path(sys.argv[1], page)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
