"""Translation jobs through `score`: in, back out, filtered, and as a gate."""

import csv
import gzip
import json
from pathlib import Path

import pytest

from qe_rank.models.scorer import Scorer
from qe_rank.text.values import Prediction
from tests.support.commands import objects, write
from tests.support.jobs import pairs, po, tmx, trans_unit, tu, xliff_1

GOOD, BLANK = ("The shop is closed.", "Der Laden ist zu."), ("Come back soon.", "")
TAGGED = 'Tap <g id="1">Pay</g> to buy <x id="2"/> tickets.'
DUTCH = "Wij hebben uw betaling ontvangen, hartelijk bedankt."
SEGMENTED = (
    f'<trans-unit id="p"><source>Both.</source><seg-source><mrk mtype="seg" mid="1">{GOOD[0]}</mrk> '
    f'<mrk mtype="seg" mid="2">{BLANK[0]}</mrk></seg-source>'
    f'<target><mrk mtype="seg" mid="1">{GOOD[1]}</mrk></target></trans-unit>'
)


@pytest.fixture(autouse=True)
def lenient_model(monkeypatch):
    """It gives 90 to all, so any lower score is the rules' doing."""
    monkeypatch.setattr(Scorer, "read", lambda self, segments: [Prediction(90.0) for _ in segments])


def test_a_job_goes_back_with_a_note_on_each_segment_and_a_mean_of_those_alone(cli):
    write("job.sdlxliff", [xliff_1(trans_unit("ls -l", "", 'id="a" translate="no"') + SEGMENTED)])
    result = cli("score", "-i", "job.sdlxliff", "-o", "once.sdlxliff")
    assert ("45.00" in result.err, "Left out 1 of the segments" in result.err) == (True, True)
    notes = (
        '<note from="qe_rank">qe_rank: score 90.00 for segment 1.</note>'
        '<note from="qe_rank">qe_rank: score 0.00 for segment 2. Flags: empty.</note>'
    )
    expected = Path("job.sdlxliff").read_text().replace("</mrk></target>", f"</mrk></target>{notes}")
    cli("score", "-i", "once.sdlxliff", "-o", "twice.xlf")
    assert Path("once.sdlxliff").read_text() == Path("twice.xlf").read_text() == expected
    assert (
        "must stay whole" in cli("score", "-i", "twice.xlf", "--min-score=5", "-o", "x.xlf", fails=True).err
    )
    assert (
        "only when `score`" in cli("translate", "-i", "twice.xlf", "--to=de", "-o", "x.xlf", fails=True).err
    )


def test_a_catalogue_from_a_pipe_is_read_but_cannot_be_written_back(cli):
    content = 'msgid "{}"\nmsgstr "{}"\n'.format(*GOOD).encode()
    flags = ["score", "-i", "-", "--format", "po"]
    assert cli(*flags, stdin=content).out == "90.00\n"
    assert "reads such a file with -i" in cli(*flags, "-o", "x.po", stdin=content, fails=True).err


def test_a_memory_is_parted_into_the_kept_units_and_the_rejects(cli):
    code = tu(en="<ph>{1}</ph>", de="<ph>{1}</ph>")
    write("all.tmx", [tmx(tu(en=BLANK[0]) + code + tu(en_US=GOOD[0], de_DE=GOOD[1]))])
    cli("score", "-i", "all.tmx", "--min-score", "70", "-o", "kept.tmx.gz", "--rejects", "rejects.tmx")
    assert (pairs("kept.tmx.gz"), code in gzip.decompress(Path("kept.tmx.gz").read_bytes()).decode()) == (
        [GOOD],
        True,
    )
    rejects = Path("rejects.tmx").read_text()
    assert (rejects.count("<tu>"), "score 0.00. Flags: empty." in rejects, BLANK[0] in rejects) == (
        1,
        True,
        True,
    )


def test_a_plural_entry_is_kept_only_if_all_its_forms_pass(cli):
    plural = 'msgid "%d egg"\nmsgid_plural "%d eggs"\nmsgstr[0] "%d Ei"\nmsgstr[1] ""\n\n'
    write("all.po", [po(plural + 'msgid "{}"\nmsgstr "{}"'.format(*GOOD))])
    cli("score", "-i", "all.po", "--min-score", "70", "-o", "kept.po", "--rejects", "rejects.po")
    assert (pairs("kept.po"), pairs("rejects.po")) == ([GOOD], [("%d egg", "%d Ei"), ("%d eggs", "")])
    assert Path("rejects.po").read_text().startswith(po("# qe_rank: score 90.00 for msgstr[0].\n"))


def test_rejects_take_any_form_that_the_output_does(cli):
    write("src.txt", [GOOD[0], BLANK[0]]), write("mt.txt", [GOOD[1], BLANK[1]])
    flags = ["score", "-s", "src.txt", "-t", "mt.txt", "--min-score", "70"]
    assert [
        row[0]
        for row in csv.reader(cli(*flags, "--rejects", "no.en", "no.de").out.splitlines(), delimiter="\t")
    ] == ["source", GOOD[0]]
    assert (Path("no.en").read_text(), Path("no.de").read_text()) == (BLANK[0] + "\n", "\n")
    cli(*flags, "-o", "yes.tsv.gz", "--rejects", "no.json")
    assert gzip.decompress(Path("yes.tsv.gz").read_bytes()).decode().splitlines()[1].startswith(GOOD[0])
    assert b"partial" not in Path("yes.tsv.gz").read_bytes()
    assert [row["qe_flags"] for row in json.loads(Path("no.json").read_text())] == ["empty"]


def test_one_low_segment_fails_the_gate_with_its_own_code_and_the_output_is_still_written(cli):
    write("t.tsv", ["\t".join(pair) for pair in [GOOD] * 9 + [BLANK]])
    flags = ["score", "-i", "t.tsv", "-s", "1", "-t", "2"]
    result = cli(*flags, "--fail-under", "70", "-o", "out.txt", fails=True)
    assert (result.code, Path("out.txt").read_text()) == (3, "90.00\n" * 9 + "0.00\n")
    assert "1 of 10 segments do not reach 70. The first is number 10." in result.err
    write("t.tsv", ["\t".join(GOOD)])
    cli(*flags, "--fail-under", "90")


@pytest.mark.parametrize("command", ["score", "rerank"])
def test_subtitles_are_refused_under_any_name_unless_called_text(cli, command):
    cue = ["1", "00:00:05,000 --> 00:00:07,500", "Hello."]
    for name in "a.srt", "a.txt":
        write(name, cue), write(f"b{name}", cue)
        assert "subtitles (SRT" in cli(command, "-s", name, "-t", f"b{name}", fails=True).err
    assert cli(command, "-s", "a.srt", "-t", "ba.srt", "--format", "text").out.count("\n") == 3


def test_parallel_text_may_be_compressed_or_have_a_byte_order_mark(cli):
    Path("src.en.gz").write_bytes(gzip.compress(GOOD[0].encode()))
    write("mt.txt", ["Geschäft zu."], "utf-16")
    (row,) = objects(cli("score", "-s", "src.en.gz", "-t", "mt.txt", "--json").out)
    assert (row["source"], row["translation"]) == (GOOD[0], "Geschäft zu.")


def test_a_jobs_codes_and_languages_reach_the_checks(cli):
    units = [
        trans_unit(TAGGED, '<x id="2"/> Karten kaufen Sie mit <g id="1">Zahlen</g>.'),
        trans_unit(TAGGED, "Karten kaufen Sie mit Zahlen."),
        trans_unit("We have received your payment, thank you.", DUTCH),
    ]
    write("job.xlf", [xliff_1("".join(units))])
    rows = objects(cli("score", "-i", "job.xlf", "--json").out)
    assert [(row["flags"], row["score"] < 70) for row in rows] == [
        ([], False),
        (["markup"], True),
        (["language"], True),
    ]
    assert objects(cli("score", "-i", "job.xlf", "--json", "--to", "nl").out)[2]["flags"] == []
    cli("score", "-i", "job.xlf", "-o", "noted.xlf")
    assert "Flags: language. Findings: " in Path("noted.xlf").read_text()


def test_rerank_prefers_the_language_that_was_asked_for(cli):
    german = "Wir haben Ihre Zahlung erhalten, vielen Dank."
    row = {"source": "We have received your payment, thank you.", "candidates": [DUTCH, german]}
    write("list.jsonl", [json.dumps(row)])
    for code, expected in ("de", german), ("nl", DUTCH):
        assert cli("rerank", "--nbest", "list.jsonl", "--to", code).out == expected + "\n"
