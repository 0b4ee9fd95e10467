import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from qe_rank.models.losses import ListwiseLoss, MseLoss, PearsonLoss

VALUE = st.integers(0, 10).map(lambda value: value / 10)
# Ragged and interleaved groups, many of them with equal scores or equal labels.
ROWS = st.lists(st.tuples(VALUE, VALUE, st.sampled_from([3, 7, 1000])), min_size=1, max_size=14)


def run(loss, rows):
    scores, labels, groups = map(torch.tensor, zip(*rows, strict=True))
    value = loss(scores.requires_grad_(), labels, groups)
    value.backward()
    assert scores.grad.isfinite().all()
    return value.item()


def grouped(rows):
    return [np.array([row[:2] for row in rows if row[2] == group]).T for group in {row[2] for row in rows}]


@given(ROWS)
def test_pearson_is_scipys_mean_over_groups(rows):
    expected = [
        stats.pearsonr(scores, labels).statistic if np.ptp(scores) else 0
        for scores, labels in grouped(rows)
        if np.ptp(labels)
    ]
    assert run(PearsonLoss(), rows) == pytest.approx(-np.mean(expected or [0]), abs=1e-5)


@given(ROWS, st.sampled_from([0.01, 0.1, 1.0]))
def test_listwise_is_scipys_divergence(rows, temperature):
    expected = [stats.entropy(special.softmax(y / temperature), special.softmax(x)) for x, y in grouped(rows)]
    assert run(ListwiseLoss(temperature), rows) == pytest.approx(np.mean(expected), abs=1e-5)


def test_mse_ignores_groups():
    assert run(MseLoss(), [(0.5, 0.0, 1), (0.0, 1.0, 2)]) == pytest.approx(0.625)
