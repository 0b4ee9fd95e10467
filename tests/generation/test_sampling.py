import pytest
import torch

from qe_rank.generation.sampling import draw
from qe_rank.generation.search import Search
from qe_rank.generation.seq2seq import Seq2Seq

TEXTS = ["The train is late.", "Yes.", "We walked to the old station and waited."]


def test_draws_follow_the_probabilities_above_epsilon():
    logits = torch.tensor([0.594, 0.297, 0.099, 0.01, *[1e-9] * 16]).log().expand(100, -1)
    assert draw(logits, 0, torch.arange(100), 100, torch.arange(100)).bincount().tolist() == pytest.approx(
        [60, 30, 10], abs=1
    )


@pytest.mark.parametrize("name", ["google/flan-t5-small", "facebook/nllb-200-distilled-600M"])
def test_a_texts_samples_vary_but_not_with_its_batch(name):
    model, search = Seq2Seq(name), Search(beams=4, max_length=12, length_factor=2)
    together = model.generate(TEXTS, search, sampling=True)
    assert together == [model.generate([text], search, sampling=True)[0] for text in TEXTS]
    assert [len(samples) for samples in together] == [4] * 3
    assert len(set(together[0])) > 1


def test_our_decoder_samples_what_transformers_would():
    ours, theirs = Seq2Seq("google/flan-t5-small"), Seq2Seq("google/flan-t5-small")
    theirs.is_t5, search = False, Search(beams=4, max_length=12, length_factor=2)
    assert ours.generate(TEXTS, search, sampling=True) == theirs.generate(TEXTS, search, sampling=True)
