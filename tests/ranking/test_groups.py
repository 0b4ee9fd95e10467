from datasets import Dataset

from qe_rank.errors import ItemError
from qe_rank.generation.base import Paraphraser, Translator
from qe_rank.metrics.base import Metric
from qe_rank.metrics.cached import CachedMetric
from qe_rank.ranking.groups import GroupBuilder
from qe_rank.ranking.stages import Stages


class System(Paraphraser, Translator, Metric):
    label, beams, settings = "length", 2, None

    def __init__(self):
        self.settings, self.calls = {}, []

    def paraphrase(self, texts):
        self.calls += [("paraphrase", text) for text in texts]
        return [[text, "shared", " shared ", ""] for text in texts]

    def translate(self, texts, beams):
        self.calls += [("translate", text) for text in texts]
        return [[text.upper() + "!" * beam for beam in range(beams)] for text in texts]

    def score(self, segments):
        self.calls += segments
        return [len(segment.translation) + len(segment.source) / 10 for segment in segments]


def builder(system):
    return GroupBuilder(Stages(lambda: system, system), CachedMetric(system))


def test_groups_hold_distinct_candidates_and_nothing_is_computed_twice(monkeypatch):
    monkeypatch.setattr("qe_rank.ranking.groups.BLOCK", 3)
    corpus = Dataset.from_dict(
        {"row": [1, 2, 3, 4], "source": ["a", "", "bb", "a"], "reference": list("wxyw")}
    )
    system = System()
    groups = builder(system).groups(corpus, 2, "test").to_list()
    assert groups[2] == {
        "row": 3,
        "source": "bb",
        "reference": "y",
        "paraphrases": ["bb", "shared"],
        "translations": [["BB", "BB!"], ["SHARED", "SHARED!"]],
        "scores": [[2.2, 3.2], [6.2, 7.2]],  # judged with the original source
    }
    assert (groups[1]["paraphrases"], groups[1]["translations"]) == ([""], [[""]])
    assert groups[3] == groups[0] | {"row": 4}
    assert builder(system).groups(corpus, 2, "test").to_list() == groups
    assert len(system.calls) == len(set(system.calls))
    assert ("translate", "") not in system.calls


def test_each_line_of_a_wording_is_translated_apart_and_keeps_its_mark():
    system = System()
    stages = Stages(lambda: system, system)
    assert stages.translate(["a,\nb", "b"], 2) == {"a,\nb": ["A, B", "A,!, B!"], "b": ["B", "B!"]}
    assert (sorted(system.calls), stages.calls) == ([("translate", "a,"), ("translate", "b")], 2)


def test_a_wording_is_blank_if_one_of_its_lines_fails():
    system = System()
    system.translate = lambda texts, beams: [ItemError("No.") if text == "b" else [text] for text in texts]
    found = Stages(lambda: system, system, skip_failures=True).translate(["a\nb", "a\nc"], 1)
    assert found == {"a\nb": [""], "a\nc": ["a c"]}
