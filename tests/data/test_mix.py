from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.data.corpus import LabelledCorpus, Limit, as_columns
from qe_rank.data.mix import Mix
from qe_rank.data.parts import Part
from qe_rank.data.sampling import whole_sources
from qe_rank.errors import UserError

NEWS = {"_target_": "qe_rank.data.mqm.MqmNews", "pairs": ["en-de"]}
TED = {"_target_": "qe_rank.data.mqm.MqmTed"}


class Sources(LabelledCorpus):
    def __init__(self, limit=None, **sources):
        super().__init__(limit or Limit())
        self.sources = sources

    def read(self, split):
        row = {"pair": "en-de", "translation": "Ja.", "label": 50.0, "z": 0.0, "log_probability": None}
        return as_columns([row | {"source": source} for source in self.sources.get(split, [])])


@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("stuvwxyz")), min_size=1), st.integers(1, 12)
)
def test_a_limit_takes_whole_sources_and_a_larger_one_includes_them(rows, limit):
    columns = {"pair": [pair for pair, _ in rows], "source": [source for _, source in rows]}
    taken = whole_sources(columns, limit)
    sources = {rows[place] for place in taken}
    assert taken == [place for place, row in enumerate(rows) if row in sources]
    assert len(taken) <= limit or len(sources) == 1
    assert set() < set(taken) <= set(whole_sources(columns, limit + 1))


def test_a_limit_is_shared_equally_among_pairs():
    columns = {"pair": ["a"] * 90 + ["b"] * 10, "source": list(map(str, range(100)))}
    assert Counter(columns["pair"][place] for place in whole_sources(columns, 10)) == {"a": 5, "b": 5}


def test_parts_have_their_own_limits_and_weights_and_can_be_switched_off():
    parts = {
        "news": NEWS | {"weight": 0.5, "limit": {"train": 9}},
        "mine": Part(Sources(train=["Yes."])),
        "resting": NEWS | {"weight": 0},
        "gone": None,
        "ted": TED,
    }
    mix = Mix(parts, Limit())
    train = mix.load("train").to_list()
    assert Counter((row["set"], row["weight"]) for row in train) == {("news", 0.5): 8, ("mine", 1): 1}
    assert train[-1]["spans"] is None
    assert (set(mix.load("dev")["set"]), set(mix.load("test")["set"])) == ({"news", "resting"}, {"ted"})


def test_no_benchmarks_source_nor_any_parts_held_out_one_is_trained_on():
    benchmarks = ["Zug 2 ist spät.", "train 300 is late .", "Bus 10 is late.", "BUS 20 IS LATE"]
    parts = {
        "first": Part(Sources(train=[*benchmarks, "In dev.", "In test.", "New."])),
        "second": Part(Sources(Limit(dev=0), dev=["In dev."], test=["In test!"])),
    }
    assert Mix(parts, Limit()).load("train")["source"] == ["New."]
    assert Mix(parts, Limit(), drop_benchmarks=False).load("train")["source"] == [*benchmarks, "New."]


def test_tables_on_different_scales_can_be_parts():
    parts = {}
    for name, label, scale in ("stars", 4, [1, 5]), ("penalties", 5, [25, 0]):
        Path(f"{name}.csv").write_text(f"source,mt,score\n{name},Ja.,{label}\n")
        parts[name] = {"_target_": "qe_rank.data.table.TableFiles", "source": "en", "target": "de"}
        parts[name] |= {"train": f"{name}.csv", "dev": None, "test": None, "scale": scale, "holdout": 0}
        parts[name] |= {"columns": {}, "dialect": {}}
    assert Mix(parts, Limit()).load("train")["label"] == [75, 80]


@pytest.mark.parametrize(
    ("part", "message"),
    [
        (TED | {"weight": 1}, "evaluation only"),
        (NEWS | {"weight": -1}, r"data.parts.one.weight"),
        (NEWS | {"wieght": 2}, r"data.parts.one.wieght"),
        (NEWS | {"pairs": ["en-fr"]}, "no pair 'en-fr'"),
        ({"weight": 1}, "names nothing"),
        ({"_target_": "qe_rank.data.iwslt.Iwslt", "source": "en", "target": "de"}, "no translations with"),
    ],
)
def test_a_bad_part_is_refused(part, message):
    with pytest.raises(UserError, match=message):
        Mix({"one": part}, Limit())
