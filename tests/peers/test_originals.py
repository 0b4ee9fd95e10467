"""Our COMET and our search against the libraries that the paper used, on real weights."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks import workloads
from benchmarks.child import PEERS_PYTHON, measure
from qe_rank.generation.search import Search
from qe_rank.generation.seq2seq import Seq2Seq
from qe_rank.generation.translators import Seq2SeqTranslator
from qe_rank.metrics.comet import Comet
from qe_rank.metrics.comet_official import OfficialComet
from qe_rank.text.values import Segment

pytestmark = pytest.mark.peers


@pytest.mark.parametrize(("kiwi", "layer_norm"), [(False, False), (True, False), (True, True)])
def test_comet_equals_unbabels(sentences, tmp_path, kiwi, layer_norm):
    records, folder = sentences(12, 194), str(tmp_path / "comet")
    # A translation is its reference with some of its words missing.
    segments = [
        Segment(r["source"], " ".join(r["reference"].split()[:: 1 + r["row"] % 3]), r["reference"])
        for r in records
    ]
    first = segments[0]
    long = Segment(
        *(" ".join([text] * 600)[:3500] for text in (first.source, first.translation, first.reference))
    )
    segments += [
        replace(first, translation=""),
        Segment("", "", ""),
        replace(first, translation="  Zwei  Leerzeichen,\u00a0ﬁ  ½ 漢字 😀 "),
        replace(first, translation=long.translation),
        replace(first, source=long.source),
        long,
    ]
    measure("peers.save_comet", folder=folder, kiwi=kiwi, layer_norm=layer_norm)
    theirs = np.array(OfficialComet(folder, str(PEERS_PYTHON)).score(segments)) / 100
    ours = np.array(Comet(folder).score(segments)) / 100
    print(f"{len(segments)} segments differ by {abs(ours - theirs).max():.1e} at most")
    assert theirs.std() > 0.01
    assert abs(ours - theirs).max() < 1e-4


@pytest.mark.parametrize("groups", [8, 4], ids=["the paper's", "two beams a group"])
def test_diverse_beam_search_equals_that_of_transformers_4(sentences, groups):
    prompts = [workloads.PARAPHRASE.format(text=record["source"]) for record in sentences(8, 100)]
    search = workloads.PAPER_SEARCH | {"groups": groups}
    theirs = measure("peers.paraphrase", name=workloads.PARAPHRASER, prompts=prompts, search=search)["output"]
    ours = Seq2Seq(workloads.PARAPHRASER).generate_ids(prompts, Search(**search))
    assert [list(map(list, beams)) for beams in ours] == theirs


@pytest.mark.parametrize("beams", [1, 8])
def test_real_flan_t5_translates_as_transformers_does(sentences, beams):
    texts = [record["source"] for record in sentences(6, 24)]
    search = Search(beams, length_factor=workloads.LENGTH_FACTOR)
    ours = Seq2SeqTranslator(
        workloads.TRANSLATOR, prompt=workloads.TRANSLATE, search=search, source="en", target="de"
    ).translate(texts, beams)
    assert [best for best, *_ in ours] == measure(
        "baselines.translate", name=workloads.TRANSLATOR, texts=texts, beams=beams
    )["output"]
