"""Made-up errors, on small texts whose right edits are known."""

import itertools
import random

import pytest
import regex
import yaml

from qe_rank.data.corpus import LabelledCorpus, Limit, as_columns, as_rows
from qe_rank.data.made_up import negation
from qe_rank.data.made_up.alignment import align
from qe_rank.data.made_up.bitext import Bitext, Pair
from qe_rank.data.made_up.corpus import MadeUp
from qe_rank.data.made_up.edits import Edit, apply
from qe_rank.data.made_up.kinds import KINDS
from qe_rank.data.made_up.words import Language
from qe_rank.data.parts import Part
from qe_rank.data.sample import FOLDER
from qe_rank.data.thinned import Thinned
from qe_rank.errors import UserError

ANIMALS = {"goat": "Ziege", "duck": "Ente", "owl": "Eule", "ant": "Ameise"}
QUALITIES = {"heavy": "schwer", "light": "leicht", "dirty": "schmutzig", "clean": "sauber"}
FARM = [
    (f"The {animal} is {quality}.", f"Die {ANIMALS[animal]} ist {QUALITIES[quality]}.")
    for animal, quality in itertools.product(ANIMALS, QUALITIES)
]


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QE_RANK_CACHE", str(tmp_path))


def bitext_of(texts, codes=("en", "de")):
    languages = [Language(code, side) for code, side in zip(codes, zip(*texts, strict=True), strict=True)]
    for language in languages:
        language.function_words = {"the", "is", "die", "ist"}
    sentences = [(languages[0].sentences[first], languages[1].sentences[second]) for first, second in texts]
    return Bitext(
        *languages, [Pair(*both, links) for both, links in zip(sentences, align(sentences), strict=True)]
    )


def results(kind, bitext, side, pair=0):
    """Every outcome for one pair, with the text that each of its spans covers."""
    found, pair = set(), bitext.pairs[pair]
    for seed in range(40):
        if edits := KINDS[kind].edit(pair, bitext, random.Random(seed)):
            text, places = apply(pair, edits, side)
            marked = [
                (where, (text if where == side else pair.counterpart.text)[a:b]) for where, a, b in places
            ]
            found.add((text, *marked))
    return found


def test_alignment_links_the_words_that_translate_each_other():
    assert all({(1, 1), (3, 3)} <= set(pair.links) for pair in bitext_of(FARM).pairs)


def test_an_opposite_is_marked_in_the_translation_whichever_side_was_edited(monkeypatch):
    monkeypatch.setattr("qe_rank.data.made_up.substitutions.COMMON", 1)
    english, german = bitext_of(FARM), bitext_of([pair[::-1] for pair in FARM], ("de", "en"))
    assert results("opposite", english, "source") == {("The goat is light.", ("translation", "schwer"))}
    assert results("opposite", german, "translation") == {
        ("Die Ziege ist leicht.", ("translation", "leicht"))
    }


def test_a_cut_is_an_omission_in_a_translation_and_an_addition_in_a_source():
    bitext = bitext_of(FARM)
    assert ("The goat is.", ("source", "schwer")) in results("word_cut", bitext, "translation")
    assert ("The goat is.", ("translation", "schwer")) in results("word_cut", bitext, "source")


def test_a_minimal_pair_takes_its_wording_from_a_near_duplicate():
    found = results("minimal_pair", bitext_of(FARM), "translation")
    assert ("The owl is heavy.", ("translation", "owl")) in found
    assert {text for text, _ in found} <= {english for english, _ in FARM[1:]}


@pytest.mark.parametrize(
    ("code", "denial", "statement"),
    [
        ("en", "The goat isn't heavy.", "The goat is heavy."),
        ("en", "Don't feed the goat.", "Feed the goat."),
        ("en", "She does not like goats.", "She likes goats."),
        ("fr", "La chèvre n'est pas lourde.", "La chèvre est lourde."),
        ("es", "No pesa la cabra.", "Pesa la cabra."),
        ("zh", "山羊不重。", "山羊重。"),
        ("ja", "ヤギは食べません。", "ヤギは食べます。"),
    ],
)
def test_a_lost_negation_is_marked_in_the_source(code, denial, statement):
    bitext = bitext_of([(denial, "Die Ziege ist nicht schwer.")], (code, "de"))
    assert results("negation_removed", bitext, "translation") == {(statement, ("source", "nicht"))}
    assert not results("negation_added", bitext, "translation")


def test_every_rule_of_negation_is_text_and_compiles():
    for rules in negation._rules().values():
        assert all(isinstance(word, str) for word in rules.get("words", []))  # YAML reads a bare no as False
        for pattern, replacement in (rules["remove"] | rules.get("add", {})).items():
            assert regex.compile(pattern).groups >= (replacement or "").count("\\")


def test_spans_follow_the_text_through_several_edits():
    pair = bitext_of(FARM).pairs[0]
    text, places = apply(pair, [Edit(12, 17, "tiny"), Edit(4, 4, "enormous ")], "translation")
    assert text == "The enormous goat is tiny."
    assert [text[start:end] for _, start, end in places] == ["enormous", "tiny"]


class Sample(LabelledCorpus):
    def __init__(self, limit):
        super().__init__(limit)

    def read(self, split):
        sides = [(FOLDER / f"{split}.{code}").read_text("utf-8").splitlines() for code in ("en", "de")]
        rows = [{"pair": "en-de", "source": en, "translation": de} for en, de in zip(*sides, strict=True)]
        return as_columns([row | {"label": 100.0} for row in rows])


def made_up(**changes):
    settings = {"edits": {"sample": 6}, "kinds": dict.fromkeys(KINDS, 1), "held_out": 0.5} | changes
    return MadeUp({"sample": Part(Sample(Limit()))}, Limit(), drop_benchmarks=False, **settings)


def test_errors_have_a_span_and_fail_while_harmless_edits_have_none():
    rows = as_rows(made_up().read("train"))
    assert len({row["kind"] for row in rows}) > 12
    assert {row["pair"] for row in rows} == {"en-de", "de-en"}
    for row in rows:
        assert bool(row["spans"]) == (row["label"] < 100)
        assert not row["harmful"] or row["label"] < 70
        assert all(0 <= span["start"] < span["end"] <= len(row[span["side"]]) for span in row["spans"])


def test_rows_depend_on_the_seed_and_not_on_the_other_kinds(tmp_path, monkeypatch):
    rows = as_rows(made_up().read("train"))
    monkeypatch.setenv("QE_RANK_CACHE", str(tmp_path / "another"))
    typos = as_rows(made_up(kinds={"typo": 1}).read("train"))
    assert len(typos) >= 6
    assert all(row in rows for row in typos)
    assert typos != as_rows(made_up(kinds={"typo": 1}, seed=1).read("train"))


def test_held_out_sentences_and_languages_stay_out_of_training():
    def sentences(split):
        columns = made_up().read(split)
        return {*columns["source"], *columns["translation"]}

    dev = set((FOLDER / "dev.de").read_text("utf-8").splitlines())
    assert dev & sentences("dev")
    assert not dev & sentences("train")
    assert not made_up(unseen_languages=["de"]).read("train")
    assert made_up(unseen_languages=["de"]).read("dev")


def test_an_unknown_kind_is_refused_and_the_config_names_every_kind():
    with pytest.raises(UserError, match="no made-up error 'antonim'"):
        made_up(kinds={"antonim": 1})
    config = yaml.safe_load((FOLDER.parents[2] / "conf/data/made_up.yaml").read_text())
    assert list(config["kinds"]) == list(KINDS)


def test_thinning_keeps_a_few_different_machine_translations_for_training_only(tmp_path):
    header = "system\tdoc\tdoc_id\trater\tsource\ttarget\tcategory\tseverity\n"
    systems = {"Human-A": "Geiß", "a": "Ziege", "b": "Ziege", "c": "Zicke", "d": "Bock"}
    lines = [f"{system}\tfarm\t1\tr\tGoat\t{text}\tNo-error\tNo-error\n" for system, text in systems.items()]
    for split in "train", "dev":
        (tmp_path / f"{split}.tsv").write_text(header + "".join(lines), "utf-8")
    files = {split: str(tmp_path / f"{split}.tsv") for split in ("train", "dev")}
    corpus = Thinned({"_target_": "qe_rank.data.mqm.MqmNews", **files}, Limit(), per_source=2)
    kept = corpus.read("train")["translation"]
    assert len(set(kept) - {"Geiß"}) == len(kept) == 2
    assert len(corpus.read("dev")["translation"]) == 5
