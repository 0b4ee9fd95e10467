import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from qe_rank.text.normalising import normalise


@given(st.text("ae \n\u0301\u0308\u1112\u1161\u212bé字", max_size=20))
def test_the_text_is_composed_and_stripped_and_each_character_leads_back(original):
    excerpt = normalise(original)
    assert excerpt.text == unicodedata.normalize("NFC", original).strip()
    for place, character in enumerate(excerpt.text):
        start, end = excerpt.locate(place, place + 1)
        assert character in unicodedata.normalize("NFC", original[start:end])


def test_a_part_still_points_into_the_original():
    original = "  Cafe\u0301 ferme\u0301 hier"
    start, end = normalise(original).cut(5, 15).locate(0, 5)
    assert original[start:end] == "ferme\u0301"
