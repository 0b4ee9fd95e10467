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
    tokenize = Backbone(name, frozen=True).tokenize
    pair = ("The train is late.", "Der Zug hat Verspätung.")
    (tokens,), own = tokenize([pair]), tokenize.tokenizer(*pair, return_token_type_ids=True)
    assert tokens.ids == own.input_ids
    assert tokenize.max_length == LIMITS[name]
    if any(own.token_type_ids):
        assert tokenize.segment_ids(tokens) == own.token_type_ids
    with pytest.raises(UserError, match="at most"):
        Backbone(name, frozen=True, max_length=LIMITS[name] + 1 if "xlnet" not in name else 10**31)


def test_a_special_token_in_a_text_stays_text():
    tokenize = Backbone("google-bert/bert-base-multilingual-cased", frozen=True).tokenize
    (tokens,) = tokenize([("a [SEP] b", "c")])
    assert tokens.ids.count(tokenize.tokenizer.sep_token_id) == 2


@given(st.lists(st.integers(0, 30), min_size=1, max_size=3), st.integers(3, 60))
def test_as_little_as_possible_is_cut(lengths, room):
    keep = longest_kept(lengths, room)
    assert sum(min(length, keep) for length in lengths) <= room
    assert keep == max(lengths) or sum(min(length, keep + 1) for length in lengths) > room
