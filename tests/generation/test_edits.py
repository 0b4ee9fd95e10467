import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.errors import UserError
from qe_rank.generation.edits import EDITS, EditParaphraser

LONG = "We went to the coast, and we stayed there because the trains had stopped that week."
SPLITS = ["sentences", "long_clauses", "clauses", "short_clauses", "conjunctions", "long_phrases", "phrases"]


@pytest.mark.parametrize(
    ("recipe", "text", "expected"),
    [
        (["contractions"], "I can't go, and it's late.", "I cannot go, and it is late."),
        (["contractions"], "It's been Ann's turn; she'd know.", "It's been Ann's turn; she'd know."),
        (["contractions"], "Don't you see? Isn't it odd?", "Don't you see? Isn't it odd?"),
        (["contractions"], "They don’t know we’re here.", "They do not know we are here."),
        (["fillers"], "Well, it was, you know, odd. And I like, too.", "It was, odd. I like, too."),
        (["fillers"], "So many came, and you know them.", "So many came, and you know them."),
        (["punctuation"], "It ran -- slowly; 3-4 km.", "It ran, slowly, 3-4 km."),
        (["sentences"], "Dr. Lee left. We stayed.", "Dr. Lee left.\nWe stayed."),
        (["clauses"], LONG, LONG.replace(", ", ",\n")),
        (["conjunctions"], LONG, LONG.replace(", ", ",\n").replace(" because", ",\nbecause")),
        (["long_clauses"], LONG, LONG),
        (["contractions", "sentences"], "It's late. We're off.", "It is late.\nWe are off."),
    ],
)
def test_a_recipe_makes_its_edits(recipe, text, expected):
    assert EditParaphraser([recipe], "en-GB").paraphrase([text]) == [[expected]]


@given(
    st.lists(st.sampled_from([*LONG.split(), "--", "1,500", "\ue000", "so;", " "]), min_size=1).map(" ".join)
)
def test_splitting_changes_only_spaces_and_commas(text):
    for name in SPLITS:
        assert regex.sub(r"[\s,]", "", EDITS[name](text)) == regex.sub(r"[\s,]", "", text)


@pytest.mark.parametrize(
    ("recipe", "source", "message"),
    [(["fillers"], "de", "only English"), (["filers"], "en", "no edit 'filers'")],
)
def test_what_it_cannot_do_is_refused(recipe, source, message):
    with pytest.raises(UserError, match=message):
        EditParaphraser([recipe], source)
