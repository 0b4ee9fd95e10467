import json

import pytest

from qe_rank.data.peers import match_answers
from qe_rank.errors import UserError
from tests.support.tiny_releases import text_of

WORDS = [{"start": 0, "end": 1, "bad": False}] * 2
ROWS = [
    {"pair": pair, "source": "Go.", "translation": text, "words": WORDS}
    for pair, text in [("en-de", "Geh."), ("en-fr", "Va."), ("en-fr", "Va !")]
]


def match(*files, places=(0, 2)):
    return match_answers({f"file{n}": text_of(lines) for n, lines in enumerate(files)}, ROWS, places)


@pytest.mark.parametrize(
    "files",
    [
        [[1, 2, 3, ""]],
        [[1], [3]],
        [['{"score": 1}', '{"score": 2}', '{"score": 3}']],
        [[json.dumps(ROWS[place] | {"prediction": place + 1}) for place in (2, 0)]],
        [[9, 9, 1, "en-fr\tm\t1\t3", "en-fr\tm\t0\t2"], ["en-de\tm\t0\t1", "en-cs\tm\t0\t7"]],
    ],
    ids=["whole split", "taken rows", "json in order", "json by text", "wmt22"],
)
def test_each_format_finds_the_rows_that_a_limit_took(files):
    assert match(*files) == [{"prediction": 1}, {"prediction": 3}]


def test_a_submissions_tags_join_its_scores_and_a_pair_may_be_left_out():
    tags = ["en-de\tm\tMT\t0\t0\tGeh\tBAD", "en-de\tm\tSRC\t0\t0\tGo\tBAD", "en-de\tm\tMT\t0\t1\t.\tOK"]
    assert match(["en-de\tm\t0\t1"], tags) == [{"prediction": 1, "tags": [True, False]}, {}]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([1, 2, 3, 4], "4 predictions, but the data has 3 rows"),
        ([1, "", 3], "file0, line 2"),
        (['{"score": 1'], "file0, line 1"),
        (["en-fr\tm\t0\t2"], "1 segments of en-fr, but the data has 2"),
        (["en-de\tm\tMT\t0\t0\tGeh\tBAD"], "1 tags, but 2 words"),
        ([json.dumps(ROWS[1] | {"score": 5})], "some rows of en-fr have no prediction"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(lines, message):
    with pytest.raises(UserError, match=message):
        match(lines, places=(0, 1, 2))
