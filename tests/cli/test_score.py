import csv
import json
import unicodedata
from pathlib import Path

import lxml.html
import pytest
import sacrebleu

import qe_rank
from qe_rank.data.corpus import Limit
from qe_rank.data.sample import ParallelSample
from qe_rank.inference.comparison import Comparison
from qe_rank.runtime.batching import BLOCKS
from tests.support.commands import ESTIMATOR, RANKERS, objects, predictions, write

SAMPLE = ParallelSample("en", "de", Limit(train=12)).load("train")
SOURCES, REFERENCES = SAMPLE["source"][:], SAMPLE["reference"][:]
HALVES = [text[: len(text) // 2] for text in REFERENCES]
FILES = ["-s", "src.txt", "-t", "mt.txt"]


@pytest.fixture(autouse=True)
def files(empty_folder):
    write("src.txt", SOURCES), write("mt.txt", HALVES), write("ref.txt", REFERENCES)


def numbers(result):
    return [float(line) for line in result.out.split("\n")[:-1]]


def test_every_way_in_gives_the_same_scores(cli, monkeypatch):
    monkeypatch.setitem(BLOCKS, "score", 5)
    expected = pytest.approx(qe_rank.load().score(SOURCES, HALVES), abs=0.006)
    assert numbers(cli("score", *FILES, "hardware=cpu")) == expected
    assert [row.score for row in qe_rank.score(SOURCES, HALVES)] == expected
    assert numbers(cli("score", "-s", "src.txt", "-t", "-", stdin=Path("mt.txt").read_bytes())) == expected
    table = Path(write("t.tsv", ["src\tmt", *map("\t".join, zip(SOURCES, HALVES, strict=True))]))
    assert numbers(cli("score", "-i", "-", stdin=table.read_bytes())) == expected
    odd = write(
        "mes données, été=1.txt", [unicodedata.normalize("NFD", text) + " \r" for text in HALVES], "utf-8-sig"
    )
    assert numbers(cli("score", "-s", "src.txt", "-t", odd)) == expected
    assert not Path("cache").exists()


def test_odd_segments_keep_their_places_and_are_flagged(cli):
    long = " ".join(SOURCES * 8)
    pairs = {
        ("It is late.", "Es ist\rspät.\u2028\x85"): [],
        ("It is late.", ""): ["empty"],
        ("", "Es ist spät."): ["empty"],
        ("It is late.", "it is late"): ["untranslated"],
        ("Berlin 2024", "Berlin 2024"): [],
        ("Pay 1,500.50 now.", "Zahle 1.500,50 jetzt."): [],
        ("Pay 15 now.", "Zahle 50 jetzt."): ["numbers"],
        ("මම ගෙදර යනවා", "Yes"): ["unreadable"],
        (long + " The end.", long.upper() + " Das Ende."): ["pieces"],
        (long + " The end.", long.upper() + " Ein Hund."): ["pieces"],
    }
    write("src.txt", [source for source, _ in pairs]), write("mt.txt", [text for _, text in pairs])
    rows = objects((result := cli("score", *FILES, "--json")).out)
    assert {(row["source"], row["translation"]): row["flags"] for row in rows} == pairs
    assert (rows[1]["score"], rows[7]["score"], rows[3]["score"] <= 25) == (0, None, True)
    assert "cannot read the script of 1" in result.err
    assert cli("score", *FILES).out.split("\n")[7] == "nan"
    first, *_, ending, other_ending = qe_rank.score(*zip(*pairs, strict=True))
    assert ending.score != other_ending.score
    assert first.score == pytest.approx(qe_rank.score([first.source], [first.translation])[0].score, abs=0.01)


def test_systems_are_compared_in_sacrebleus_corpus_scores(cli):
    result = cli("score", *FILES, "ref.txt", "-r", "ref.txt")
    first = result.out.split("\n")[0].split("\t")
    assert (first[1], first[4:]) == (
        f"{sacrebleu.sentence_chrf(HALVES[0], REFERENCES[:1]).score:.2f}",
        ["100.00"] * 2,
    )
    found = qe_rank.compare(SOURCES, {"half": HALVES, "whole": REFERENCES, "again": HALVES}, REFERENCES)
    chrf, bleu = found["half"].scores["chrf"], found["half"].scores["bleu"]
    assert chrf.value == pytest.approx(sacrebleu.corpus_chrf(HALVES, [REFERENCES]).score)
    assert bleu.value == pytest.approx(sacrebleu.corpus_bleu(HALVES, [REFERENCES]).score)
    assert chrf.low < chrf.value < chrf.high
    assert found["whole"].gains["chrf"].p < 0.01
    assert (found["again"].gains["score"].value, found["again"].gains["score"].p) == (0, 1)
    assert f"+{100 - chrf.value:.2f}" in result.err


def test_bleu_knows_chinese_by_its_script():
    (row,) = qe_rank.score(["It is late."], ["火车又晚点了"], ["火车晚点了"])
    assert row.metrics["bleu"] == pytest.approx(
        sacrebleu.sentence_bleu("火车又晚点了", ["火车晚点了"], tokenize="zh").score
    )


def test_any_trained_run_can_score_and_changes_the_signature(cli):
    cli("train", *ESTIMATOR, "hydra.run.dir=run")
    rows = predictions("run")
    write("src.txt", [row["source"] for row in rows]), write("mt.txt", [row["translation"] for row in rows])
    ours, shipped = (
        objects(cli("score", *FILES, "--json", *model).out) for model in (["--model", "run"], [])
    )
    real = [n for n, row in enumerate(ours) if not row["flags"]]
    assert [ours[n]["score"] for n in real] == pytest.approx([rows[n]["prediction"] for n in real], abs=0.006)
    assert ours[0]["signature"] != shipped[0]["signature"]
    cli("train", *RANKERS, "task=input_ranker", "hydra.run.dir=ranker")
    assert "only orders candidates" in cli("score", *FILES, "--model", "ranker", fails=True).err


def test_a_table_keeps_its_columns_and_gains_ours(cli):
    write("t.csv", ["ID;Source;MT;qe_score", "007;It is late.;Es ist spät.;1,5"], "cp1252")
    assert "t.csv, line 2: not valid UTF-8" in cli("score", "-i", "t.csv", fails=True).err
    assert cli("score", "-i", "t.csv", "--encoding", "cp1252", "-o", "out/t.csv").out == ""
    (row,) = csv.DictReader(Path("out/t.csv").read_text("utf-8-sig").splitlines())
    assert list(row) == ["ID", "Source", "MT", "qe_score", "qe_score_new", "qe_flags", "qe_errors"]
    assert (row["ID"], row["MT"], row["qe_score"]) == ("007", "Es ist spät.", "1,5")
    assert json.loads(cli("score", "-i", "out/t.csv", "--json").out)["columns"]["ID"] == "007"


def test_a_threshold_keeps_whole_pairs_in_any_form(cli):
    scores = numbers(cli("score", *FILES))
    least = str(sorted(scores)[6])
    kept = [(s, t) for s, t, score in zip(SOURCES, HALVES, scores, strict=True) if score >= float(least)]
    cli("score", *FILES, "--min-score", least, "-o", "kept.en", "kept.de")
    assert (
        list(zip(*(Path(f"kept.{end}").read_text().splitlines() for end in ("en", "de")), strict=True))
        == kept
    )
    printed = cli("score", *FILES, "--min-score", least).out
    assert [tuple(row[:2]) for row in csv.reader(printed.splitlines()[1:], delimiter="\t")] == kept

    units = "".join(
        f'<tu><note>n</note><tuv lang="en"><seg>{s}</seg></tuv><tuv lang="de"><seg>{t}</seg></tuv></tu>'
        for s, t in zip(SOURCES, HALVES, strict=True)
    )
    write(
        "all.tmx",
        [f'<tmx><header srclang="en"><prop>y</prop></header><body>{units}</body></tmx>'],
    )
    cli("score", "-i", "all.tmx", "--min-score", least, "-o", "kept.tmx")
    assert [row["source"] for row in objects(cli("score", "-i", "kept.tmx", "--json").out)] == [
        s for s, _ in kept
    ]
    assert (Path("kept.tmx").read_text().count("<note>"), ">y</prop>" in Path("kept.tmx").read_text()) == (
        len(kept),
        True,
    )


def test_text_stays_text_in_the_review(cli):
    write("mt.txt", ["", "<script>alert(1)</script> \x1b[2J", *HALVES[2:]])
    result = cli("score", *FILES, "--worst", "12", "--html", "review.html")
    assert result.err.index("segment 1, translation: 0.0, empty") < result.err.index("segment 2,")
    assert "\x1b" not in result.err
    page = lxml.html.parse("review.html").getroot()
    assert ("<script>alert(1)</script>" in page.text_content(), len(page.findall(".//script"))) == (True, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-s", "src.txt", "-t", "short.txt"], "src.txt has 12 segments, but short.txt has 2"),
        ([*FILES, "-o", "mt.txt"], "is an input"),
        ([*FILES, "-o", "link.txt"], "is an input"),
        ([*FILES, "--html", "./src.txt"], "is an input"),
        ([*FILES, "-o", "x.txt", "--html", "x.txt"], "two outputs"),
        ([*FILES, "-o", "."], "not a plain file"),
        ([*FILES, "-o", "x.xlf"], "-o writes XLIFF only when"),
        ([*FILES, "-o", "x.xls"], "Cannot write XLS"),
        ([*FILES, "-o", "x.ODS"], "Cannot write ODS"),
        ([*FILES, "-o", "x.tsv.zip"], "Cannot write ZIP"),
        ([*FILES, "--min-score", "1", "-o", "x.en", "x.xlsx"], "one segment a line"),
        ([*FILES, "--rejects", "x.tsv"], "--min-score leaves out"),
        ([*FILES, "--min-score", "1", "--rejects", "mt.txt"], "is an input"),
        ([*FILES, "--to", "German!"], "not a language code"),
        ([*FILES, "-o", "x.csv", "--json"], "Name a .jsonl"),
        ([*FILES, "mt.txt"], "given twice"),
        ([*FILES, "--encoding", "klingon"], "not a text encoding"),
        ([*FILES, "--model", "nowhere"], "not a saved model"),
        ([*FILES, "hardwar=cpu"], "Could not override"),
        (["-s", "src.txt"], "Give -t"),
        (["-s", "-", "-t", "-"], "Only one input"),
        (["-s", "none.txt", "-t", "mt.txt"], "Cannot read none.txt"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(cli, arguments, message):
    write("short.txt", ["a", "b"]), Path("link.txt").symlink_to("mt.txt")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = cli("score", *arguments, fails=True)
    assert (message in result.err, result.out) == (True, ""), result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_output_is_replaced_only_when_complete_and_stays_private(cli, monkeypatch):
    Path(write("out.txt", ["old"])).chmod(0o600)
    monkeypatch.setitem(BLOCKS, "score", 5)
    with monkeypatch.context() as patch:
        add = Comparison.add

        def stop_in_the_second_block(self, *block):
            if self.flags:
                raise KeyboardInterrupt
            return add(self, *block)

        patch.setattr(Comparison, "add", stop_in_the_second_block)
        cli("score", *FILES, "-o", "out.txt", fails=True)
    assert (Path("out.txt").read_text(), list(Path().glob(".*"))) == ("old\n", [])
    cli("score", *FILES, "-o", "out.txt")
    assert (len(Path("out.txt").read_text().split()), Path("out.txt").stat().st_mode & 0o777) == (12, 0o600)


def test_empty_input_gives_empty_output(cli):
    write("src.txt", []), write("mt.txt", [])
    assert (cli("score", *FILES, "--html", "page.html").out, qe_rank.score([], [])) == ("", [])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: qe_rank.score(["a"] * 3, ["b"] * 4), "3 sources, 4 translations"),
        (lambda: qe_rank.score("ab", "cd"), "not one text"),
        (lambda: qe_rank.score(["a"], ["b"], []), "1 sources, 0 references"),
        (lambda: qe_rank.score(["a"], [None]), "Row 1"),
        (lambda: qe_rank.rerank(["a"], ["bc"]), "not one text"),
        (lambda: qe_rank.rerank(["a"], [[]]), "no candidates"),
        (lambda: qe_rank.translate(["a" * 100_001], "de"), "over the limit"),
    ],
)
def test_a_bad_call_is_named(call, message):
    with pytest.raises(qe_rank.UserError, match=message):
        call()


def test_each_file_may_have_its_own_encoding(cli):
    write("src.txt", ["A café"])
    write("mt.txt", ["Zwölf"], "cp1252")
    write("nbest.txt", ["0 ||| Zwölf"], "utf-16")
    (scored,) = objects(cli("score", *FILES, "--json", "--encoding", "utf-8,cp1252").out)
    (chosen,) = objects(
        cli("rerank", *FILES[:2], "--nbest", "nbest.txt", "--json", "--encoding=utf-8,utf-16").out
    )
    assert [(row["source"], row["translation"]) for row in (scored, chosen)] == [("A café", "Zwölf")] * 2
    assert "each of src.txt, mt.txt" in cli("score", *FILES, "--encoding=a,b,c", fails=True).err
