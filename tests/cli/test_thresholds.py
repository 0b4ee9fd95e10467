import pytest

from qe_rank.stats.thresholds import threshold_measures
from tests.support.commands import metrics, write

ROWS = [
    ("The shop is closed.", "Der Laden ist zu.", 5),
    ("Come back tomorrow.", "Kommen Sie morgen wieder.", 4),
    ("Take 2 pills a day.", "Nehmen Sie täglich 20 Pillen.", 1),
    ("The door is open.", "Die Tür ist zu.", 3),
    ("We are on holiday.", "", 1),
    ("Thank you for your order.", "Danke für Ihre Bestellung.", 5),
]


def test_each_threshold_has_its_counts_and_an_exact_bound():
    found = threshold_measures([90, 69.996, 60, None, 20], [False, True, False, False, True])
    assert found[70] == pytest.approx(
        {
            "passed": 2,
            "passed_share": 0.4,
            "bad": 1,
            "bad_share": 0.5,
            "bad_share_bound": 0.95**0.5,
            "good_held_share": 2 / 3,
        }
    )
    assert (found[0]["passed"], found[90]["bad_share_bound"]) == (4, pytest.approx(0.95))
    assert (found[95]["passed"], found[95]["bad_share"], found[95]["bad_share_bound"]) == (0, None, None)


def test_evaluate_counts_what_score_would_let_through(cli):
    write("rated.tsv", ["source\ttranslation\trating", *("\t".join(map(str, row)) for row in ROWS)])
    scores = list(map(float, cli("score", "-i", "rated.tsv").out.split()))
    flags = ["model=shipped", "data=table", "data.test=rated.tsv", "estimator.bad_under=50"]
    printed = cli("evaluate", *flags, "hydra.run.dir=run").out
    for threshold in 0, 30, 50, 70, 90:
        ratings = [rating for (*_, rating), score in zip(ROWS, scores, strict=True) if score >= threshold]
        found = [metrics("run")[f"test/thresholds/{threshold}/{key}"] for key in ("passed", "bad")]
        assert found == [len(ratings), sum(rating < 3 for rating in ratings)]
    assert ("is under 50 (estimator.bad_under)" in printed, "good rows held back" in printed) == (True, True)
