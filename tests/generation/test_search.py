"""Our search against transformers' own. tests/peers has the group search, which transformers 5 lacks."""

from functools import partial

import pytest
import torch
import transformers

from qe_rank.errors import UserError
from qe_rank.generation.search import Search, SpecialTokens, beam_search
from qe_rank.generation.seq2seq import Seq2Seq
from qe_rank.runtime.int8 import Int8Linear, has_int8
from tests.support.tiny_models import LINES

PROMPTS = [*LINES[:9], "Hi"]


@pytest.mark.parametrize("name", ["google/flan-t5-small", "humarin/chatgpt_paraphraser_on_T5_base"])
@pytest.mark.parametrize(
    "search",
    [
        Search(max_length=70),
        Search(beams=4, max_length=40),
        Search(beams=3, length_factor=1.5),
        Search(beams=3, repetition_penalty=1.7, no_repeat_ngram_size=2, max_length=20),
        Search(no_repeat_ngram_size=1, max_length=20),
    ],
)
def test_one_group_gives_what_transformers_gives_for_each_text_alone(name, search):
    generator, model = Seq2Seq(name), transformers.AutoModelForSeq2SeqLM.from_pretrained(name)
    for prompt, ours in zip(PROMPTS, generator.generate_ids(PROMPTS, search), strict=True):
        inputs = generator.tokenizer(prompt, return_tensors="pt")
        theirs = model.generate(
            **inputs,
            num_beams=search.beams,
            num_return_sequences=search.beams,
            max_length=search.length_limit(inputs.input_ids.shape[1]),
            repetition_penalty=search.repetition_penalty,
            no_repeat_ngram_size=search.no_repeat_ngram_size,
        )
        expected = [ids[: ids.index(1) + 1] if 1 in ids else ids for ids in theirs[:, 1:].tolist()]
        assert list(map(list, ours)) == expected


def test_a_diverse_search_does_not_depend_on_its_batch():
    generator, search = Seq2Seq("google/flan-t5-base"), Search(8, 4, 3.0, 10.0, 2, 40)
    together = generator.generate_ids(PROMPTS, search)
    assert together == [generator.generate_ids([prompt], search)[0] for prompt in PROMPTS]
    assert len({len(ids) for beams in together for ids in beams}) > 3


@pytest.mark.skipif(not has_int8(), reason="needs oneDNN's int8 operators")
@pytest.mark.parametrize("sampling", [False, True])
def test_int8_does_not_depend_on_its_batch_and_has_a_cache_of_its_own(sampling):
    generator, search = Seq2Seq("google-t5/t5-base", "int8"), Search(beams=4, max_length=30)
    generate = partial(generator.generate_ids, search=search, sampling=sampling)
    assert generate(PROMPTS) == [generate([prompt])[0] for prompt in PROMPTS]
    assert isinstance(generator.model.lm_head, Int8Linear)
    assert generator.settings != Seq2Seq("google-t5/t5-base").settings


class Steady:
    """Always prefers token 2, then 3, then 4."""

    def step(self, tokens, sources, parents):
        return torch.tensor([1e-4, 1e-3, 0.6, 0.3, 0.1]).log().expand(len(tokens), -1)


@pytest.mark.parametrize(("penalty", "tokens"), [(0, [2, 2, 2]), (0.8, [2, 2, 3]), (3, [2, 3, 4])])
def test_later_groups_pay_for_each_earlier_use_of_a_token(penalty, tokens):
    search = Search(beams=3, groups=3, diversity_penalty=penalty)
    (found,) = beam_search(Steady(), [2], search, SpecialTokens(0, 1, 0), torch.device("cpu"))
    assert sorted(ids[0] for ids in found) == tokens


def test_beams_must_divide_into_groups():
    with pytest.raises(UserError, match="8 beams do not divide into 3"):
        Search(beams=8, groups=3)
