import json
from pathlib import Path

import pytest

from qe_rank.errors import UserError
from qe_rank.formats.nbest import candidate_texts, read_nbest
from tests.support.commands import write

SOURCES = ["one", "", "three"]
LISTS = {
    "moses": [
        "2 ||| drei\u2028. ||| LM= -1 ||| -1",
        "0 ||| eins ||| LM= -1 ||| -1",
        "0 ||| None ||| LM= -2 ||| -2",
    ],
    "fairseq": [
        "2027-01-02 | INFO | fairseq_cli.generate | {'beam': 2}",
        *("S-2\tthree", "T-2\tref", "H-2\t-0.1\tdr@@ ei", "D-2\t-0.1\tdrei\u2028.", "P-2\t-0.1 -0.2"),
        *("S-0\tone", "H-0\t-0.1\teins", "H-0\t-0.2\tNone", "S-1\t"),
        "Generate test with beam=2: BLEU4 = 1.00",
    ],
    "json": [
        json.dumps({"source": "one", "candidates": ["eins", {"text": "None"}]}),
        json.dumps({"source": "", "candidates": []}),
        json.dumps({"source": "three", "candidates": ["drei\u2028."]}, ensure_ascii=False),
    ],
}
LISTS["array"] = ["[", ",".join(LISTS["json"]), "]"]
EXPECTED = [("one", ["eins", "None"]), ("", []), ("three", ["drei\u2028."])]


def read(lines, sources=SOURCES):
    records = read_nbest(Path(write("list", lines)), sources and Path(write("src", sources)), "utf-8")
    return [(record.fields["source"], *record.values("candidates", candidate_texts)) for record in records]


@pytest.mark.parametrize("kind", LISTS)
def test_each_kind_gives_each_source_its_candidates(kind):
    first, *rest = LISTS[kind]
    assert read(LISTS[kind]) == EXPECTED
    assert read([f"{line}\r" for line in ("\ufeff" + first, "", *rest)]) == EXPECTED
    if kind != "moses":
        assert read(LISTS[kind], None) == EXPECTED


@pytest.mark.parametrize(
    ("lines", "sources", "message"),
    [
        (LISTS["moses"], SOURCES[:2], "src has 2 segments, but list counts from 0 to 2"),
        (LISTS["moses"], [*SOURCES, "four"], "src, line 4 has no candidate"),
        (LISTS["moses"], None, "Give the sources' file"),
        ([*LISTS["moses"], "2 ||| cut sho"], SOURCES, "list, line 4"),
        (["1 ||| counted from one ||| 0"], ["one"], "counts from 0 to 1"),
        (LISTS["json"], SOURCES[:2], "src has 2 segments, but list has 3"),
        (LISTS["json"], ["uno", "", "tres"], "line 1 has another source"),
        (LISTS["fairseq"], SOURCES[::-1], "src, line 1 contradicts the line S-0 of list. Leave out -s"),
        (
            ["S-0\tPlatform 12", "H-0\t0\ta", "S-1\tPlatform 13"],
            ["Platform 13", "Platform 12"],
            "contradicts",
        ),
        (["S-0\tthe <unk> is late", "H-0\t0\ta"], ["Good morning, Anna."], "contradicts"),
        (["just", "text"], SOURCES, "not a Moses or Marian"),
    ],
)
def test_a_list_that_does_not_fit_its_sources_is_refused(lines, sources, message):
    with pytest.raises(UserError, match=message):
        read(lines, sources)


@pytest.mark.parametrize(
    "printed",
    [
        "anna &apos;s ca@@ fé is op@@ en .",
        "__en__ ▁Anna ' s ▁café ▁is ▁op en . </s>",
        "<unk> 's <unk> is open .",
    ],
)
def test_preprocessing_is_no_contradiction(printed):
    source = "Anna’s café is open."
    assert read([f"S-0\t{printed}", "H-0\t-1\toffen"], [source]) == [(source, ["offen"])]


def test_a_list_with_gaps_gives_the_sources_that_it_has(caplog):
    assert read(["S-9\tnine", "D-9\t-1\tneun", "S-4\tfour", "D-4\t-1\tvier"], None) == [
        ("four", ["vier"]),
        ("nine", ["neun"]),
    ]
    assert "2 of the numbers 0 to 9" in caplog.text
    with pytest.raises(UserError, match="a line for each number from 0 to 2, blank where"):
        read(["2 ||| drei"], None)
    assert read(["2 ||| drei"], ["", "", "three"])[2] == ("three", ["drei"])
