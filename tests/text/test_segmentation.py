from hypothesis import given
from hypothesis import strategies as st

from qe_rank.text.segmentation import clauses, halving_points, join, passages, sentence_ranges

TEXT = st.text("ab .,!。字\n\u0301", max_size=80)


@given(TEXT, st.integers(8, 30))
def test_passages_fit_and_lose_nothing(text, size):
    parts = passages(text, size)
    assert "".join(parts) == text
    assert all(len(part.encode()) <= size for part in parts)


@given(TEXT.filter(lambda text: len(text) > 1), TEXT)
def test_halving_leaves_something_in_both_halves(first, second):
    assert 0 < sum(halving_points((first, second))) < len(first + second)


def test_texts_with_as_many_sentences_are_halved_at_the_same_one():
    texts = "A long first sentence. Short one. Last one.", "短。这是一个很长很长很长的句子。完。"
    assert halving_points(texts) == [len("A long first sentence. "), len("短。")]


def test_a_short_clause_joins_its_neighbour():
    text = "Well, it cost 1,000 euros in all; we paid it in cash, too."
    assert clauses(text) == ["Well, it cost 1,000 euros in all;", "we paid it in cash, too."]
    assert (join(clauses(text)), join(["好。", " 走。"])) == (text, "好。走。")


def test_an_abbreviation_ends_no_sentence():
    first = "Dr. Lee saw Mrs. Kim at 5 p.m. on Jan. 3 in the U.S. Capitol, e.g. in No. 7."
    text = f"{first} Er kam am 5. Mai!\n\n好。 ..."
    assert [text[start:end] for start, end in sentence_ranges(text)] == [first, "Er kam am 5. Mai!", "好。"]
    assert passages(text, 90)[0] == f"{first} "
