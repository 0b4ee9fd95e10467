import hashlib
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest

from qe_rank.data import mlqe
from qe_rank.data.corpus import Limit
from qe_rank.data.mlqe import Mlqe
from qe_rank.errors import UserError
from qe_rank.stats.correlation import pearson
from tests.support.servers import serve
from tests.support.tiny_corpora import MLQE_HEADER, write_archive

PUBLISHED = {
    "en-de": 0.208,
    "en-zh": 0.257,
    "ro-en": 0.647,
    "et-en": 0.486,
    "ne-en": 0.483,
    "si-en": 0.401,
    "ru-en": 0.536,
}


@pytest.mark.parametrize("pair", PUBLISHED)
def test_real_rows_and_the_published_baseline(real_data, pair):
    corpus = Mlqe([f"{pair}/train"], [f"{pair}/dev"], [f"{pair}/test"], Limit())
    train, dev, test = (corpus.load(split) for split in ("train", "dev", "test"))
    assert (len(train), len(dev), len(test)) == (7000, 1000, 1000)
    assert round(pearson(np.array(test["log_probability"][:]), np.array(test["z"][:])), 3) == PUBLISHED[pair]


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A corpus whose archive lies on a loopback server, with the archive's path."""
    archive = tmp_path / "site" / "test" / "en-de-test.tar.gz"
    archive.parent.mkdir(parents=True)
    write_archive(
        archive, [MLQE_HEADER, '0\t"Open quote\tNone\t[]\t70\t[]\t0.5\t-0.2', "1\tb\tNA\t[]\t9\t[]\t1\t-1"]
    )
    monkeypatch.delenv("QE_RANK_DATA")
    monkeypatch.setitem(mlqe.CHECKSUMS, archive.name, hashlib.sha256(archive.read_bytes()).hexdigest())
    with serve(partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")) as url:
        yield Mlqe([], [], ["en-de/test"], Limit(), url), archive


def test_it_downloads_once(served):
    corpus, archive = served
    first = corpus.load("test").to_list()
    archive.unlink()
    assert corpus.load("test").to_list() == first
    assert [(row["source"], row["translation"], row["label"]) for row in first] == [
        ('"Open quote', "None", 70),
        ("b", "NA", 9),
    ]


def test_a_wrong_checksum_keeps_nothing(served):
    corpus, archive = served
    write_archive(archive, [MLQE_HEADER])
    with pytest.raises(UserError, match="checksum"):
        corpus.load("test")
    assert not list(Path("cache").rglob("*.gz"))


def test_a_failed_download_points_to_a_local_copy(served):
    corpus, archive = served
    archive.unlink()
    with pytest.raises(UserError, match=r"Cannot download .* QE_RANK_DATA"):
        corpus.load("test")


@pytest.mark.parametrize(
    ("train", "dev", "test", "message"),
    [
        (["en-de/dev"], ["en-de/dev"], [], "trains and evaluates on en-de/dev"),
        (["ro-en/dev", "en-zh/test"], [], ["en-zh/test"], "trains and evaluates on en-zh/test"),
        (["en-de-dev"], ["en-de/dev"], [], "no 'en-de-dev'"),
        (["en/de-dev"], ["en-de/dev"], [], "no 'en/de-dev'"),
        (["en-fr/train"], [], [], "no 'en-fr/train'"),
        ([], [], ["en-de/test", "en-de/test"], "twice"),
    ],
)
def test_a_bad_mix_is_refused(train, dev, test, message):
    with pytest.raises(UserError, match=message):
        Mlqe(train, dev, test, Limit())
