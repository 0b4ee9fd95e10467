"""Google's MQM files and bio-MQM."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.data.bio_mqm import BioMqm
from qe_rank.data.corpus import Limit
from qe_rank.data.mqm import MqmNews, MqmTed
from qe_rank.data.penalties import Error, Rated, label_of, rated_rows
from qe_rank.data.spans import merge_spans
from qe_rank.errors import UserError
from tests.support.tiny_releases import MQM_HEADER, bio_error, bio_item, mqm_lines, text_of


def marked(row):
    return [(s["side"], row[s["side"]][s["start"] : s["end"]], s["severity"]) for s in row["spans"]]


def read_mqm(*marks):
    """One segment's row, from lines of rater, source, translation, category and severity."""
    Path("mqm.tsv").write_bytes(text_of([MQM_HEADER, *("mt\tdoc\t1\t1\t" + "\t".join(m) for m in marks)]))
    (row,) = MqmNews(Limit(), test=Path("mqm.tsv"), pair="en-de").load("test")
    return row


def read_bio(*items):
    Path("engine.json").write_text(json.dumps(items))
    return BioMqm(Limit(), test=Path("engine.json")).load("test").to_list()


def test_raters_penalties_are_averaged_and_their_spans_joined():
    row = read_mqm(
        ("a", "A red bus.", "Ein <v>blauer Bus</v>.", "Style/Awkward", "Minor"),
        ("a", "A red bus.", "Ein blauer Bus<v>.", "Fluency/Punctuation", "Minor"),
        ("b", "A red bus.", "Ein<v> blauer</v> Bus.", "Accuracy/Mistranslation", "Major"),
        ("b", "A <v>red</v> bus.", "Ein blauer Bus.", "Accuracy/Omission", "Minor"),
        ("c", "A red <v>bus</v>.", "Ein blauer Bus.", "Source_error", "Major"),
    )
    assert (row["pair"], row["source"], row["translation"]) == ("en-de", "A red bus.", "Ein blauer Bus.")
    assert row["penalty"] == pytest.approx((1.1 + 6 + 0) / 3)
    assert (row["harmful"], row["source_marked"]) == (None, True)
    assert marked(row) == [
        ("source", "red", "minor"),
        ("translation", "blauer", "major"),
        ("translation", "Bus.", "minor"),
    ]


def test_evening_out_takes_each_raters_leniency_off_and_keeps_the_labels():
    def rated(rater, penalty):
        return Rated("A bus.", "Ein Bus.", {rater: [Error("translation", 0, 3, "major", penalty)]})

    ratings = [rated("mild", 0), rated("mild", 6), rated("harsh", 6), rated("harsh", 12)]
    rows = rated_rows(ratings, even_out=True)
    assert [(row["label"], row["z"]) for row in rows] == [(100, 81.25), (50, 31.25), (50, 68.75), (25, 43.75)]


def test_only_the_training_split_is_evened_out():
    dev = MqmNews(Limit()).load("dev")
    assert dev["z"][:] == dev["label"][:]


def test_words_that_a_rater_typed_in_are_not_the_systems():
    row = read_mqm(
        ("a", "A red bus.", "Ein <v>roter </v>Zug.", "Accuracy/Omission", "Major"),
        ("a", "A red bus.", "Ein roter <v>Zug</v>.", "Accuracy/Mistranslation", "Major"),
        ("b", "A red bus.", "Ein Zug.", "no-error", "no-error"),
    )
    assert (row["translation"], row["penalty"], row["source_marked"]) == ("Ein Zug.", 5, False)
    assert marked(row) == [("translation", "Zug", "major")]


def test_a_csv_writers_quotes_are_undone():
    row = read_mqm(("a", '""Go,"" he said.', '"""Geh"", <v>sagt</v> er."', "Fluency/Grammar", "Minor"))
    assert (row["source"], row["translation"]) == ('"Go," he said.', '"Geh", sagt er.')
    assert marked(row) == [("translation", "sagt", "minor")]


def test_three_minor_errors_pass_and_a_major_one_fails():
    assert (label_of(0), label_of(3) > 70, label_of(5) < 70) == (100, True, True)
    assert read_mqm(*[("a", "Go.", "<v>xx</v>", "Non-translation!", "Major")] * 2)["penalty"] == 25


@pytest.mark.parametrize(
    ("mark", "message"),
    [(("a", "Go.", "Geh.", "Other", "Grave"), "line 2: the severity"), (("a", "Go."), "line 2: 6 fields")],
)
def test_a_bad_line_is_named(mark, message):
    with pytest.raises(UserError, match=message):
        read_mqm(mark)


@pytest.mark.parametrize("corpus", [MqmNews, BioMqm])
def test_a_document_lies_in_one_split_with_all_its_systems(corpus):
    splits = [corpus(Limit(), pairs=["en-de"]).load(split).to_list() for split in ("train", "dev", "test")]
    documents = [{row["document"] for row in rows} for rows in splits]
    assert sum(map(len, documents)) == len(set.union(*documents))
    assert {row["system"] for row in splits[1]} == {row["system"] for row in splits[0]}
    assert {row["system"][:3] for row in splits[1] if row["human"]} == {"ref"}


def test_ted_is_never_trained_on():
    with pytest.raises(UserError, match="evaluation only"):
        MqmTed(Limit()).load("train")


def test_a_split_may_be_several_files():
    paths = [Path("a.tsv"), Path("b.tsv")]
    for number, path in enumerate(paths):
        path.write_bytes(b"\xef\xbb\xbf" + text_of(mqm_lines([number])).replace(b"\n", b"\r\n"))
    assert set(MqmNews(Limit(), train=paths).load("train")["source"]) == {
        "Train 0 is late.",
        "Train 1 is late.",
    }


def test_bio_marks_are_found_near_their_index():
    omission = bio_error("low", 10, "Critical", "Omission")
    (row,) = read_bio(bio_item(1, "ist es, ist es", [bio_error("ist", 7)], source_errors=[omission]))
    assert marked(row) == [("source", "low", "critical"), ("translation", "ist", "major")]
    assert (row["spans"][1]["start"], row["penalty"], row["harmful"]) == (8, 15, True)


def test_bio_ratings_of_another_text_are_dropped():
    first = bio_item(1, "Dosis 1 ist hoch.", [bio_error("hoch", 12)])
    rows = read_bio(
        first, first | {"SEG_ID": "2", "target_errors": []}, bio_item(3, "Ja.", [bio_error("x", 0)])
    )
    assert [row["penalty"] for row in rows] == [5]


def test_a_bio_file_in_another_layout_is_refused():
    with pytest.raises(UserError, match=r"engine.json is not in bio-MQM's layout"):
        read_bio({"source": "Go."})


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12), st.sampled_from(["minor", "major"]))))
def test_merged_spans_give_each_letter_its_worst_severity(marks):
    text = "ab cde f gh"
    spans = merge_spans("translation", text, marks)
    for place in (place for place, letter in enumerate(text) if letter != " "):
        severities = sorted({severity for start, end, severity in marks if start <= place < end})
        assert [span["severity"] for span in spans if span["start"] <= place < span["end"]] == severities[:1]


def test_real_sizes(real_data):
    assert len(MqmTed(Limit(), pairs=["en-de"]).load("test")) == 529 * 14
