from types import SimpleNamespace

import pytest
from qe_rank.ranking.selectors import Cascade, Joint
from qe_rank.ranking.systems import choose

GROUP = {
    "row": 1,
    "source": "s",
    "reference": "r",
    "paraphrases": ["s", "p", "q"],
    "translations": [["s0", "s1"], ["p0", "p1"], ["q0", "q1"]],
    "scores": [[40, 50], [45, 30], [60, 70]],
}
INPUT_SCORES = [[0.0, 2.0, 1.9]]


def ranker(**scores):
    return SimpleNamespace(role="output_ranker", predict=lambda rows: [scores.get(row[2], 0) for row in rows])


def picks(group=GROUP, input_scores=INPUT_SCORES, output=None, selector=None, decoding="beam"):
    return {
        name: own[0]
        for name, own in choose(decoding, [group], input_scores, output, selector or Cascade(), 0).items()
    }


def test_every_column_of_the_papers_table():
    found = picks(output=ranker(s1=1, p1=2, q0=9))
    assert {name: pick for name, pick in found.items() if "random" not in name} == {
        "beam": (0, 0),
        "beam_input": (1, 0),
        "beam_input_oracle": (2, 0),
        "beam_output": (0, 1),
        "beam_output_oracle": (0, 1),
        "beam_both": (1, 1),
        "beam_both_oracle": (2, 1),
    }
    assert found["beam_input_random"][1] == found["beam_output_random"][0] == 0


@pytest.mark.parametrize(("weight", "pick"), [(0, (0, 1)), (1, (2, 0))])
def test_a_joint_choice_weighs_both_rankers(weight, pick):
    assert picks(output=ranker(s1=10, q0=9), selector=Joint(weight))["beam_both"] == pick


def test_a_missing_ranker_leaves_out_only_its_own_columns():
    assert {"beam_input", "beam_output", "beam_both", "beam_both_oracle"} & set(picks()) == {
        "beam_input",
        "beam_both_oracle",
    }


def test_a_tie_keeps_the_baseline():
    found = picks(input_scores=[[1.0] * 3], output=ranker())
    assert found["beam_input"] == found["beam_output"] == found["beam_both"] == (0, 0)


def test_a_blank_or_untranslated_output_is_never_chosen():
    group = GROUP | {"translations": [["s"], [""], ["real"]], "scores": [[0], [0], [9]]}
    assert picks(group, output=ranker(**{"s": 9, "": 9}), decoding="greedy")["greedy_output"] == (2, 0)
