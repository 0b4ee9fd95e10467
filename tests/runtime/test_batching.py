from hypothesis import given
from hypothesis import strategies as st

from qe_rank.runtime.batching import length_batches, map_batches


@given(st.lists(st.integers(1, 40)), st.integers(1, 100), st.booleans())
def test_batches_fit_their_budget_and_keep_every_item(lengths, budget, mix_lengths):
    batches = length_batches(lengths, budget, mix_lengths)
    for batch in batches:
        sizes = [lengths[index] for index in batch]
        assert len(sizes) == 1 or len(sizes) * max(sizes) <= budget
        assert mix_lengths or len(set(sizes)) == 1
    assert map_batches(lambda batch: [-length for length in batch], lengths, batches) == [-n for n in lengths]
