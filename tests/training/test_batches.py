from dataclasses import replace

from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.training.batches import Batches
from qe_rank.training.examples import Examples


def examples(count):
    return Examples(Dataset.from_dict({"row": range(count)}), lambda record: [record["row"]])


@given(st.integers(3, 30), st.integers(3, 8), st.integers(1, 3))
def test_ranks_share_an_epoch_with_no_repeat_and_no_empty_batch(count, size, ranks):
    streams = [
        Batches(examples(count), size, epochs=1, seed=0, rank=rank, ranks=ranks) for rank in range(ranks)
    ]
    batches = [batch.examples for step in zip(*streams, strict=True) for batch in step]
    assert all(batches)
    assert len(batches) == ranks * len(streams[0])
    assert sorted(row for batch in batches for row in batch) == list(range(count))


@given(st.integers(0, 9))
def test_a_stream_resumes_anywhere(done):
    stream = Batches(examples(18), 4, epochs=2, seed=0)
    assert list(replace(stream, done=done)) == list(stream)[done:]


def test_the_order_follows_the_seed_and_the_epoch():
    first, second = Batches(examples(20), 20, epochs=2, seed=0)
    (other,) = Batches(examples(20), 20, epochs=1, seed=1)
    assert (first.epoch, second.epoch) == (1, 2)
    assert second.examples != first.examples != other.examples
