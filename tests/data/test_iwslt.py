import os
import zipfile
from pathlib import Path

import httpx2
import huggingface_hub
import pytest

from qe_rank.data.corpus import Limit
from qe_rank.data.iwslt import Iwslt, read_segments
from qe_rank.errors import UserError
from tests.support.tiny_corpora import write_xml


@pytest.mark.parametrize(("target", "dev", "test"), [("de", 888, 8079), ("nl", 1003, 1777)])
def test_real_sizes(real_data, target, dev, test):
    corpus = Iwslt("en", target, Limit())
    assert (len(corpus.load("dev")), len(corpus.load("test"))) == (dev, test)


def test_xml_segments_come_unescaped_and_in_order():
    texts = ["R&D", "a < b", "", "Last."]
    write_xml(Path("set.xml"), texts)
    assert [text.strip() for text in read_segments(Path("set.xml"))] == texts


def test_training_text_loses_its_metadata_and_escapes():
    Path("train.tags.en-de.en").write_text("<url>x</url>\nR&amp;D\n <title>y</title>\nrock&not roll")
    assert read_segments(Path("train.tags.en-de.en")) == ["R&D", "rock&not roll"]


def test_the_releases_archive_reads_like_a_local_copy(monkeypatch):
    local = Iwslt("en", "de", Limit()).load("train").to_list()
    with zipfile.ZipFile("release.zip", "w") as archive:
        for file in Path(os.environ["QE_RANK_DATA"]).glob("iwslt2017/*/*"):
            archive.write(file, f"release/{file.name}")
    monkeypatch.delenv("QE_RANK_DATA")
    with pytest.raises(UserError, match=r"Cannot download .* QE_RANK_DATA"):
        Iwslt("en", "de", Limit()).load("train")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *args, **options: "release.zip")
    assert Iwslt("en", "de", Limit()).load("train").to_list() == local
    assert len(local) == 8


def test_a_dropped_download_of_the_pinned_commit_is_named(monkeypatch):
    def drop(*args, revision, **options):
        raise httpx2.RemoteProtocolError(f"closed early at {len(revision)} digits")

    monkeypatch.delenv("QE_RANK_DATA")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", drop)
    with pytest.raises(UserError, match=r"en-de.zip .*RemoteProtocolError: closed early at 40 digits"):
        Iwslt("en", "de", Limit()).load("train")
