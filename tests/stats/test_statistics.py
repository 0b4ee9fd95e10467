import numpy as np
import pytest
from scipy import stats

from qe_rank.stats.correlation import certainty, correlations, errors, pearson, pearson_difference
from qe_rank.stats.significance import williams_test
from qe_rank.stats.tally import mean_gain


def test_measures_are_scipys():
    predictions, labels, z = np.random.default_rng(0).integers(0, 20, (3, 50)).astype(float)
    assert correlations(predictions, labels, z) == pytest.approx(
        {
            "pearson": stats.pearsonr(predictions, z).statistic,
            "pearson_raw": stats.pearsonr(predictions, labels).statistic,
            "spearman": stats.spearmanr(predictions, z).statistic,
        }
    )
    assert errors(np.array([1, 7]), np.zeros(2)) == {"mae": 4, "mse": 25, "rmse": 5}


def test_constant_predictions_have_no_correlation():
    constant, labels = np.full(9, 0.1), np.arange(9.0)
    assert set((correlations(constant, labels, labels) | certainty(constant, labels, labels)).values()) == {
        None
    }


def test_the_interval_is_close_to_fishers():
    z, noise = np.random.default_rng(0).normal(size=(2, 500))
    measures, fisher = certainty(z + noise, z, None), stats.pearsonr(z + noise, z).confidence_interval()
    assert list(measures.values()) == pytest.approx(list(fisher), abs=0.015)


def test_williams_p_values_are_uniform_between_equal_predictors():
    def p_value(seed, lead):
        z, shared, first, second = np.random.default_rng(seed).normal(size=(4, 60))
        first, second = first + shared + (1 + lead) * z, second + shared + z
        return williams_test(pearson(first, z), pearson(second, z), pearson(first, second), 60)

    assert stats.kstest([p_value(seed, 0) for seed in range(1500)], "uniform").pvalue > 0.05
    assert p_value(0, 3) < 0.001


def test_the_paired_test_of_correlations_is_close_to_williams():
    z, shared, first, second = np.random.default_rng(0).normal(size=(4, 600))
    first, second = first + shared + 1.15 * z, second + shared + z
    found = pearson_difference(first[None], second[None], z, list(map(str, range(600))))
    one_sided = williams_test(pearson(first, z), pearson(second, z), pearson(first, second), 600)
    assert (found.value, found.p) == pytest.approx(
        (pearson(first, z) - pearson(second, z), 2 * one_sided), abs=0.07
    )
    assert pearson_difference(first[None], first[None], z, list(map(str, range(600)))).p == 1


def test_the_paired_bootstrap_is_close_to_a_t_test():
    gains = np.random.default_rng(1).normal(0.15, 1, 400)
    found, test = mean_gain(gains, one_sided=True), stats.ttest_1samp(gains, 0)
    assert [found.low, found.high] == pytest.approx(list(test.confidence_interval()), abs=0.015)
    assert found.p == pytest.approx(test.pvalue / 2, abs=0.02)
    assert mean_gain(np.zeros(5), one_sided=True).p == 1
