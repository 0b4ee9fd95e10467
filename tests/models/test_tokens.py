import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.errors import UserError
from qe_rank.models.backbone import Backbone
from qe_rank.models.tokens import longest_kept

LIMITS = {
    "google-bert/bert-base-multilingual-cased": 512,
    "google/canine-c": 2048,
    "xlnet/xlnet-base-cased": 512,
    "vinai/phobert-base": 256,
    "microsoft/deberta-v3-base": 512,
    "FacebookAI/xlm-roberta-base": 512,
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_pair_is_joined_as_its_own_tokenizer_joins_it(name):
    tokenize = Backbone(name, frozen=True).tokenizer
    pair = ("The train is late.", "Der Zug hat Verspätung.")
    (tokens,), expected = tokenize([pair]), tokenize.pretrained(*pair, return_token_type_ids=True)
    assert tokens.ids == expected.input_ids
    assert tokenize.max_length == LIMITS[name]
    if any(expected.token_type_ids):
        assert tokens.segment_ids == expected.token_type_ids
    with pytest.raises(UserError, match="at most"):
        Backbone(name, frozen=True, max_length=LIMITS[name] + 1 if "xlnet" not in name else 10**31)


@pytest.mark.parametrize("name", ["google-bert/bert-base-multilingual-cased", "FacebookAI/xlm-roberta-base"])
def test_each_token_knows_its_characters(name):
    texts = ("The train is late.", "Der Zug kommt.")
    (tokens,) = Backbone(name, frozen=True).tokenizer([texts])
    for text, place, offsets in zip(texts, tokens.places, tokens.offsets, strict=True):
        assert len(place) == len(offsets)
        assert {at for start, end in offsets for at in range(start, end)} >= {
            at for at, character in enumerate(text) if character != " "
        }


def test_a_special_token_in_a_text_stays_text():
    tokenize = Backbone("google-bert/bert-base-multilingual-cased", frozen=True).tokenizer
    (tokens,) = tokenize([("a [SEP] b", "c")])
    assert tokens.ids.count(tokenize.pretrained.sep_token_id) == 2


@given(st.lists(st.integers(0, 30), min_size=1, max_size=3), st.integers(3, 60))
def test_as_little_as_possible_is_cut(lengths, room):
    keep = longest_kept(lengths, room)
    assert sum(min(length, keep) for length in lengths) <= room
    assert keep == max(lengths) or sum(min(length, keep + 1) for length in lengths) > room
