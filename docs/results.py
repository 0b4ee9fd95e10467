"""Prints docs/results.md from the published sweeps in multirun/. Run it as `make results`."""

from dataclasses import replace
from pathlib import Path

from qe_rank.reporting.report import tables
from qe_rank.reporting.table import Number
from qe_rank.runs import read_runs

SWEEPS = Path(__file__).parents[1] / "multirun"

# The estimator paper's Pearson on en-de and en-zh.
PAPER = {
    "mlqe/mix_varied_en-de": (0.325, 0.286),
    "mlqe/mix_en-de": (0.376, 0.228),
    "mlqe/mix_varied_en-zh": (0.319, 0.281),
    "mlqe/mix_en-zh": (0.349, 0.394),
}


def published(sweep):
    return {table.name: table for table in tables(read_runs(SWEEPS / sweep))}


def beside_the_paper(table):
    rows = [[*row, *map(Number, PAPER[row[0]])] for row in table.rows]
    return replace(table, header=[*table.header, "paper, en-de", "paper, en-zh"], rows=rows)


mixes, losses, ranking = published("qe_data_mixes"), published("qe_losses"), published("rank_small")

print(
    f"""\
# Results

`make results` writes this page from the `results.jsonl` files in [multirun/](../multirun). All of it ran
in float32 on the CPU described under [speed](speed.md). [Reports](reports.md) defines the measures.

## Estimator: training mixes

`qe-rank train -m sweep=qe_data_mixes`: the paper's recipe with frozen mBERT, at full size. Our figures
are the mean ± standard deviation of three seeds, and the paper's are single runs.

{beside_the_paper(mixes["estimator_test_by_pair"]).markdown()}
## Estimator: losses

`qe-rank train -m sweep=qe_losses`, with three seeds. The model orders translations better than the
translator's log-probability does, yet its error is above the constant's, as the paper's is (MSE 181.6).

{losses["estimator_test"].markdown()}
{losses["estimator_test_significance"].markdown()}
## Rankers

`qe-rank train -m experiment=both_rankers_small`: 300 training and 100 test sources, one seed. mBERT,
Flan-T5-base and chrF stand in for the paper's DeBERTa-v3, humarin's paraphraser and COMET, so these are
not the paper's figures. A random paraphrase costs ten points, and the input ranker does harm. The output
ranker gains among the paraphrases' greedy translations, but among beams does no better than a random pick.

{ranking["ranking_test_chrf"].markdown()}
{ranking["ranking_test_chrf_significance"].markdown()}
{ranking["ranking_test_bleu"].markdown()}""",
    end="",
)
