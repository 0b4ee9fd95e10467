from types import SimpleNamespace

import pytest

from qe_rank.generation.base import Paraphraser, Translator
from qe_rank.ranking.paper_table import PaperTable
from qe_rank.ranking.presets import rankers
from qe_rank.ranking.stages import Stages

GROUP = {
    "row": 1,
    "source": "s",
    "reference": "r",
    "paraphrases": ["s", "p", "q"],
    "translations": [["s0", "s1"], ["p0", "p1"], ["q0", "q1"]],
    "scores": [[40, 50], [45, 30], [60, 70]],
}


class System(Paraphraser, Translator):
    beams, settings = 2, {}

    def paraphrase(self, texts):
        return [["p", "q"] for _ in texts]

    def translate(self, texts, beams):
        return [[f"{text}0", f"{text}1"] for text in texts]


def ranker(field, scores):
    return SimpleNamespace(
        margin=None, predict=lambda segments: [scores.get(getattr(segment, field), 0) for segment in segments]
    )


def picks(group=GROUP, inputs=None, outputs=None, input_weight=None, decoding="beam"):
    models = {"input_ranker": ranker("paraphrase", {"p": 2.0, "q": 1.9} if inputs is None else inputs)}
    if outputs is not None:
        models["output_ranker"] = ranker("translation", outputs)
    table = PaperTable(models, rankers(input_weight=input_weight), Stages(System, System()), seed=0)
    return {system: pick for system, (pick,) in table.picks(decoding, [group]).items()}


def test_every_column_of_the_papers_table():
    found = picks(outputs={"s1": 1, "p1": 2, "q0": 9})
    assert {name: pick for name, pick in found.items() if "random" not in name} == {
        "beam": (0, 0),
        "beam_input": (1, 0),
        "beam_input_first": (1, 0),
        "beam_input_oracle": (2, 0),
        "beam_output": (0, 1),
        "beam_output_oracle": (0, 1),
        "beam_both": (1, 1),
        "beam_both_oracle": (2, 1),
    }
    assert found["beam_input_random"][1] == found["beam_output_random"][0] == 0


@pytest.mark.parametrize(("weight", "pick"), [(0, (0, 1)), (1, (2, 0))])
def test_a_joint_choice_weighs_both_rankers(weight, pick):
    assert picks(outputs={"s1": 10, "q0": 9}, input_weight=weight)["beam_both"] == pick


def test_a_missing_ranker_leaves_out_only_its_own_columns():
    columns = {"beam_input", "beam_output", "beam_both", "beam_both_oracle"}
    assert columns & set(picks()) == {"beam_input", "beam_both_oracle"}


def test_a_tie_keeps_the_baseline():
    found = picks(inputs={}, outputs={})
    assert found["beam_input"] == found["beam_output"] == found["beam_both"] == (0, 0)


def test_a_blank_or_untranslated_output_is_never_chosen():
    group = GROUP | {"translations": [["s"], [""], ["real"]], "scores": [[0], [0], [9]]}
    assert picks(group, outputs={"s": 9, "": 9}, decoding="greedy")["greedy_output"] == (2, 0)
