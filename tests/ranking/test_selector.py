from types import SimpleNamespace

import numpy as np
import pytest

from qe_rank.generation.base import Paraphraser, Translator
from qe_rank.ranking.drift import Drift, keeps_facts
from qe_rank.ranking.pool import Candidate, Choice
from qe_rank.ranking.presets import rankers, vote
from qe_rank.ranking.resources import Resources
from qe_rank.ranking.stages import Stages
from qe_rank.stats.significance import safe_margin
from qe_rank.text.values import Prediction

SOURCE = "we walked to the station, and then we took a bus."
BEAMS = {
    SOURCE: ["wir gingen.", "wir gingen zum Bahnhof."],
    "we walked to the station,": ["ein Hund bellt.", "wir gingen zum Bahnhof."],
    "and then we took a bus.": ["und nahmen dann einen Bus.", "Bus."],
    "reworded": ["anders gesagt", "noch anders"],
}


class System(Paraphraser, Translator):
    beams, settings = 2, {}

    def translate(self, texts, beams):
        return [BEAMS[text][:beams] for text in texts]

    def sample(self, texts, count):
        return [["wir liefen zum Bahnhof und nahmen einen Bus."] * count for _ in texts]

    def paraphrase(self, texts):
        return [["reworded"] for _ in texts]


def ranker(role, margin, **scores):
    def read(segments):
        texts = [
            segment.paraphrase if role == "input_ranker" else segment.translation for segment in segments
        ]
        return [Prediction(scores.get(text.split()[0], 0)) for text in texts]

    return SimpleNamespace(margin=margin, read=read)


def select(selector, **models):
    stages = Stages(System, System())
    (choice,) = selector.select([SOURCE], Resources(models, stages))
    return choice.translation, stages.calls


def test_samples_choose_each_clause_and_its_mark_is_kept():
    assert select(vote({"samples": 1})) == ("wir gingen zum Bahnhof.", 2)
    assert select(vote({"samples": 1}, extras=["clauses"])) == (
        "wir gingen zum Bahnhof, und nahmen dann einen Bus.",
        4,
    )


def test_a_head_start_keeps_the_first_beam():
    assert select(vote({"length": 1, "first": 11}))[0] == "wir gingen zum Bahnhof."
    assert select(vote({"length": 1, "first": 12}))[0] == "wir gingen."


@pytest.mark.parametrize(
    ("margin", "text"), [(0.9, "anders gesagt"), (1, "wir gingen."), (None, "wir gingen.")]
)
def test_a_ranker_leaves_the_original_only_past_its_margin(margin, text):
    assert select(rankers(margin=None), input_ranker=ranker("input_ranker", margin, reworded=1)) == (text, 1)


def test_an_output_ranker_has_its_own_margin():
    models = {
        "input_ranker": ranker("input_ranker", 0, reworded=1),
        "output_ranker": ranker("output_ranker", 2, noch=1),
    }
    assert (select(rankers(margin=0), **models)[0], select(rankers(margin=None), **models)[0]) == (
        "noch anders",
        "anders gesagt",
    )


def test_a_margin_is_set_only_where_switching_surely_pays():
    leads = np.arange(1, 201) / 100
    assert safe_margin(leads, np.where(leads > 1.5, 4, -4)) == 1.5
    assert safe_margin(leads, np.resize([4, -4], 200)) is None
    assert safe_margin(leads[:0], leads[:0]) is None


def test_weights_are_fitted_within_pools():
    chance = np.random.default_rng(0)
    pools = [
        [Candidate("", "", "", {"beams": a, "length": b}) for a, b in chance.random((4, 2))] for _ in range(5)
    ]
    merits = [
        [100 * n + 2 * rival.votes["beams"] - rival.votes["length"] for rival in pool]
        for n, pool in enumerate(pools)
    ]
    selector = vote({"beams": 1, "length": 1})
    selector.fit_weights([Choice("", "", 0, "", pool) for pool in pools], merits)
    assert selector.weights == pytest.approx({"beams": 2, "length": -1})


@pytest.mark.parametrize(
    ("paraphrase", "kept"),
    [
        ("Anna's bill was 1000 euros.", True),
        ("Then Anna paid 100 euros.", False),
        ("Then she paid 1,000 euros.", False),
        ("Then Anna paid Bob 1,000 euros.", False),
    ],
)
def test_a_paraphrase_must_keep_numbers_and_names(paraphrase, kept):
    assert keeps_facts("Then Anna paid 1,000 euros.", paraphrase) == kept


def test_the_drift_filter_drops_the_dissimilar_and_never_the_source():
    name, group = "sentence-transformers/LaBSE", ["The train is late.", "The train is  late.", "dog"]
    assert Drift(name, 0.9999).filter([group, [""]], "cpu") == [group[:2], [""]]
    assert Drift(name, -1).filter([group], "cpu") == [group]


def test_a_sample_is_no_witness_for_itself():
    class Scattered(System):
        def sample(self, texts, count):
            return [["xxxx yyyy", "wir liefen qqq", "ggg zum Bahnhof"] for _ in texts]

    (choice,) = vote({"samples": 1}, extras=["samples"]).select(
        [SOURCE], Resources({}, Stages(System, Scattered()))
    )
    assert (choice.translation, choice.candidates[2].votes) == ("wir gingen zum Bahnhof.", {"samples": 0})
