"""Post-editing, critical errors, DEMETR, WMT22, right translations, and downloading them."""

import hashlib
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.data.corpus import Limit
from qe_rank.data.critical import CriticalErrors
from qe_rank.data.demetr import Demetr
from qe_rank.data.mlqe import Mlqe
from qe_rank.data.post_editing import PostEditing
from qe_rank.data.right_translations import Django, Tatoeba, Tico19
from qe_rank.data.spans import locate_tokens
from qe_rank.data.wmt22 import Wmt22Critical, Wmt22Da, Wmt22Mqm
from qe_rank.errors import UserError
from tests.support.servers import serve
from tests.support.tiny_releases import write_files

POST_EDITED = {
    "a.src": ["The old red bus"],
    "a.mt": ["Der blaue Zug"],
    "a.hter": [0.75],
    "a.tags": ["OK OK BAD BAD OK BAD OK"],
    "a.source_tags": ["OK BAD BAD BAD"],
    "a.src-mt.alignments": ["0-0 2-1 3-2"],
}


def marked(row):
    return [(span["side"], row[span["side"]][span["start"] : span["end"]]) for span in row["spans"]]


@given(st.lists(st.tuples(st.text('ab"語', min_size=1), st.sampled_from(["", " ", "\u00a0 "]))))
def test_tokens_are_found_however_they_were_spaced_or_escaped(parts):
    text = "".join(token + space for token, space in parts)
    ranges = locate_tokens([token.replace('"', "&quot;") for token, _ in parts], text)
    assert [text[start:end] for start, end in ranges] == [token for token, _ in parts]
    assert ranges == sorted(set(ranges))


def test_post_editing_keeps_the_direct_assessments_texts_and_scores():
    plain = Mlqe([], ["ro-en/dev"], [], Limit()).load("dev")
    tagged = PostEditing(Limit(), pairs=["ro-en"]).load("dev")
    assert tagged.select_columns(plain.column_names).to_list() == plain.to_list()
    for row in tagged:
        assert [text for _, text in marked(row)] == row["translation"].split()[: row["label"] < 70]


def test_only_source_words_with_no_wrong_translation_are_omissions():
    (row,) = PostEditing(Limit(), dev=write_files(Path("edits.zip"), POST_EDITED)).load("dev")
    assert (row["label"], marked(row)) == (25, [("source", "old"), ("translation", "blaue Zug")])


@pytest.mark.parametrize(
    ("tags", "message"),
    [(["OK OK"], "3 tokens, but 2 tags"), (["OK OK no"], "neither OK nor BAD"), ([], ".tags has 0")],
)
def test_tags_that_do_not_fit_are_refused(tags, message):
    with pytest.raises(UserError, match=message):
        PostEditing(Limit(), dev=write_files(Path("edits"), POST_EDITED | {"a.tags": tags})).load("dev")


def test_demetr_has_odd_ids_for_dev_and_only_checked_edits():
    rows = Demetr(Limit(), kinds=["negation", "noun_removed"]).load("dev").to_list()
    assert sorted(row["translation"] for row in rows if row["kind"] == "unedited") == [
        f"Train {number} is late." for number in (1, 3, 5, 7)
    ]
    negated = [row for row in rows if row["kind"] == "negation"]
    assert [(row["pair"], row["harmful"], marked(row)) for row in negated] == [
        ("de-en", True, [("translation", "not")])
    ] * 3
    assert len(rows) == 10
    with pytest.raises(UserError, match="no kind 'negations'"):
        Demetr(Limit(), kinds=["negations"])


@pytest.mark.parametrize("split", ["dev", "test"])
def test_wmt22s_words_point_into_the_untokenised_text(split):
    row = Wmt22Mqm(Limit(), pairs=["en-ru"]).load(split)[1]
    words = [(row["translation"][word["start"] : word["end"]], word["bad"]) for word in row["words"]]
    assert words[2:] == [("ist", False), ("früh", True), (".", False), ("", False)]
    assert (row["label"], row["z"] < 0) == (0, True)


@pytest.mark.parametrize("corpus", [CriticalErrors, Wmt22Critical])
def test_only_critical_errors_are_under_the_pass_line(corpus):
    assert {(row["harmful"], row["label"] < 70) for row in corpus(Limit()).load("dev")} == {
        (True, True),
        (False, False),
    }


@pytest.mark.parametrize("corpus", [Demetr, Wmt22Mqm, Wmt22Da, Wmt22Critical])
def test_benchmarks_are_never_trained_on(corpus):
    with pytest.raises(UserError, match="evaluation only"):
        corpus(Limit()).load("train")


@pytest.mark.parametrize(
    ("corpus", "pairs"),
    [(Tatoeba, ["en-fr", "de-en", "en-de"]), (Tico19, ["pt-en", "en-zh"]), (Django, ["en-de", "en-zh"])],
)
def test_an_english_sentence_lies_in_one_split_for_all_pairs(corpus, pairs):
    splits = [corpus(Limit(), pairs=pairs).load(split).to_list() for split in ("train", "dev", "test")]
    english = [{r["source" if r["pair"][:2] == "en" else "translation"] for r in rows} for rows in splits]
    assert sum(map(len, english)) == len(set.union(*english)) > len(english[0])
    assert {(row["label"], len(row["spans"])) for row in splits[0]} == {(100, 0)}


def test_a_missing_local_file_is_named(monkeypatch):
    monkeypatch.setenv("QE_RANK_DATA", "nowhere")
    with pytest.raises(UserError, match=r"QE_RANK_DATA has no nowhere.demetr.dataset"):
        Demetr(Limit()).load("dev")


def test_a_download_is_checked_and_kept(monkeypatch, tmp_path):
    name = "ende_majority_dev.tsv"
    site = write_files(tmp_path / "site", {name: ["1\tGo.\tBleib .\t[1, 1, 1]\tERR"]})
    monkeypatch.delenv("QE_RANK_DATA")
    with serve(partial(SimpleHTTPRequestHandler, directory=site)) as url:
        corpus = CriticalErrors(Limit(), pairs=["en-de"], url=url)
        with pytest.raises(UserError, match=f"{name} does not match its checksum"):
            corpus.load("dev")
        with pytest.raises(UserError, match=r"Cannot download .*train.tsv \(HTTPError: 404"):
            corpus.load("train")
        monkeypatch.setitem(
            corpus.release.checksums, name, hashlib.sha256((site / name).read_bytes()).hexdigest()
        )
        assert corpus.load("dev")["translation"] == ["Bleib ."]
    assert corpus.load("dev")["harmful"] == [True]
