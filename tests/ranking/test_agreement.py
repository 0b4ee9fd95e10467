import fastchrf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.ranking.agreement import LARGE_POOL, agreement

TEXTS = st.lists(st.text("abc é字", max_size=12), min_size=1, max_size=5)


@given(TEXTS, TEXTS, st.sampled_from([1, 2]))
def test_a_large_pool_gets_the_same_chrf_as_fastchrf_gives(texts, witnesses, beta):
    witnesses = witnesses * (LARGE_POOL + 1)
    expected = fastchrf.aggregate_chrf([texts], [witnesses], beta=beta)[0]
    assert agreement(texts, witnesses, beta) == pytest.approx(expected, abs=1e-3)
