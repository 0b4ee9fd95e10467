from itertools import groupby

from hypothesis import given
from hypothesis import strategies as st

from qe_rank.experiments.tasks.estimator_examples import bundle_rivals
from qe_rank.training.data_module import ShuffledBatches


@given(st.integers(3, 30), st.integers(3, 8), st.integers(1, 3))
def test_ranks_share_an_epoch_with_no_repeat_and_no_empty_batch(count, size, ranks):
    shares = [ShuffledBatches(count, size, seed=0, rank=rank, ranks=ranks) for rank in range(ranks)]
    batches = [batch for step in zip(*shares, strict=True) for batch in step]
    assert all(batches)
    assert len(batches) == ranks * len(shares[0])
    assert sorted(row for batch in batches for row in batch) == list(range(count))


@given(st.integers(0, 4))
def test_an_epoch_resumes_anywhere_and_the_next_is_whole(done):
    batches = ShuffledBatches(18, 4, seed=0)
    whole = list(batches)
    batches.resume_at = done
    assert (list(batches), list(batches)) == (whole[done:], whole)


def test_the_order_follows_the_seed_and_the_epoch():
    batches = ShuffledBatches(20, 20, seed=0)
    first = list(batches)
    batches.set_epoch(1)
    assert list(batches) != first != list(ShuffledBatches(20, 20, seed=1))


@given(st.lists(st.sampled_from("abcde"), min_size=1, max_size=30), st.integers(1, 4))
def test_rivals_come_side_by_side_in_bundles_of_a_limited_size(sources, size):
    bundles = bundle_rivals(sources, size)
    (order,) = ShuffledBatches(len(sources), len(sources), seed=0, bundles=bundles)
    runs = [list(rows) for _, rows in groupby(order, bundles.__getitem__)]
    assert sorted(order) == list(range(len(sources)))
    assert len(runs) == sum(-(-sources.count(source) // size) for source in set(sources))
    assert all(len(rows) <= size and len({sources[row] for row in rows}) == 1 for rows in runs)
