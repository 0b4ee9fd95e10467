"""WMT's measures, against scipy's and against counting by hand."""

import numpy as np
import pytest
from scipy import stats

from qe_rank.stats import agreement, detection, picking
from qe_rank.stats.resampling import mean_of, share

RANDOM = np.random.default_rng(1)
HUMAN = RANDOM.integers(5, size=60).astype(float)
SCORES = HUMAN + RANDOM.integers(6, size=60)
ALONE = np.arange(60)
UNDEFINED = {"m": None, "m_low": None, "m_high": None}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (agreement.pearson, stats.pearsonr),
        (agreement.spearman, stats.spearmanr),
        (agreement.kendall, stats.kendalltau),
    ],
)
def test_correlations_and_their_resamples_are_scipys(ours, theirs):
    measured = ours(SCORES, HUMAN, ALONE)
    drawn = stats.bootstrap((ALONE,), lambda rows: theirs(SCORES[rows], HUMAN[rows])[0], n_resamples=9, rng=0)
    assert measured.value == pytest.approx(theirs(SCORES, HUMAN)[0])
    assert measured.resamples[:9] == pytest.approx(drawn.bootstrap_distribution)
    assert ours(np.full(60, 0.1), HUMAN, ALONE).named("m") == UNDEFINED


def test_repeating_a_sources_rows_does_not_narrow_an_interval():
    once, thrice = (share(np.repeat(HUMAN > 1, n), np.repeat(HUMAN < 9, n), ALONE.repeat(n)) for n in (1, 3))
    assert once.named("m") == pytest.approx(thrice.named("m"))
    assert once.named("m")["m_low"] < (HUMAN > 1).mean() == once.value < once.named("m")["m_high"]
    assert mean_of([once, thrice]).named("m") == pytest.approx(once.named("m"))


def test_auc_is_mann_whitneys_statistic():
    harmful = HUMAN < 2
    expected = stats.mannwhitneyu(SCORES[~harmful], SCORES[harmful])[0] / harmful.sum() / (~harmful).sum()
    assert detection.auc(SCORES, harmful, ALONE).value == pytest.approx(expected)


def test_word_mcc_pools_the_words_of_all_sentences():
    predicted, gold = SCORES > 4, HUMAN > 2
    measured = detection.word_mcc(np.split(predicted, [0, 5, 40]), np.split(gold, [0, 5, 40]), np.arange(4))
    assert measured.value == pytest.approx(np.corrcoef(predicted, gold)[0, 1])


def test_edits_are_caught_under_the_threshold_that_rejects_a_tenth():
    scores, unedited = np.array([*range(20), 0, 1.5, 2, 9]), np.arange(24) < 20
    assert detection.share_caught(scores, unedited, ~unedited, np.arange(24)).value == 0.5
    assert detection.share_caught(scores * 0, unedited, ~unedited, np.arange(24)).value == 0


def test_picks_and_pairs_are_judged_within_each_source():
    scores, penalties = np.array([9, 5, 1, 70, 70, 3.0]), np.array([1, 0, 5, 0, 4, 9.0])
    sources = np.array([0, 0, 0, 1, 1, 2])
    assert picking.pairwise_accuracy(scores, penalties, sources).value == 2.5 / 4
    picks = {name: found.value for name, found in picking.pick_penalties(scores, penalties, sources).items()}
    assert picks == {"pick_penalty": 1.5, "random_penalty": 2, "oracle_penalty": 0, "pick_saving": 0.25}
    assert picking.pairwise_accuracy(SCORES, HUMAN, ALONE).named("m") == UNDEFINED


def test_systems_are_compared_only_on_the_sources_that_they_share():
    scores, penalties = np.array([3, 2, 1, 90, 80.0]), np.array([0, 5, 1, 20, 22.0])
    sources, systems = np.array([0, 0, 0, 1, 1]), np.array([0, 1, 2, 3, 4])
    assert picking.system_accuracy(scores, penalties, sources, systems).value == 3 / 4
