from hypothesis import given
from hypothesis import strategies as st

from qe_rank.runtime.batching import length_batches, map_batches


@given(st.lists(st.integers(1, 40)), st.integers(1, 100), st.integers(0, 50))
def test_batches_fit_their_budget_and_keep_every_item(lengths, budget, most_padding):
    batches = length_batches(lengths, budget, most_padding)
    for batch in batches:
        sizes = [lengths[index] for index in batch]
        assert len(sizes) == 1 or len(sizes) * max(sizes) <= budget
        assert len(sizes) * max(sizes) - sum(sizes) <= most_padding
    assert map_batches(lambda batch: [-length for length in batch], lengths, batches) == [-n for n in lengths]
