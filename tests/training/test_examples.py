from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.training.examples import Batches, Examples


def examples(count):
    return Examples(Dataset.from_dict({"row": range(count)}), lambda record: [record["row"]])


@given(st.integers(3, 30), st.integers(3, 8), st.integers(1, 3))
def test_ranks_share_each_epoch_with_no_repeat_and_no_empty_batch(count, size, ranks):
    loaders = [Batches(examples(count), size, 0, rank, ranks) for rank in range(ranks)]
    for _ in range(2):
        batches = [batch for step in zip(*loaders, strict=True) for batch in step]
        assert all(batches)
        assert len(batches) == ranks * len(loaders[0])
        assert sorted(row for batch in batches for row in batch) == list(range(count))


def test_the_order_follows_seed_and_epoch_and_resumes():
    loader, resumed = Batches(examples(20), 4, seed=0), Batches(examples(20), 4, seed=0)
    first, second = list(loader), list(loader)
    assert first != second
    assert first != list(Batches(examples(20), 4, seed=1))
    resumed.load_state_dict({"served": 7})
    assert list(resumed) == second[2:]
