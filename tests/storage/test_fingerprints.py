import importlib
import sys
from functools import partial
from pathlib import Path

from qe_rank.models.backbone import Backbone
from qe_rank.models.scorer import Scorer
from qe_rank.text.values import Segment

HEAD = """
from qe_rank.models.heads import PooledHead

class Pooled(PooledHead):
    def __init__(self, input_size):
        super().__init__(input_size)

    @staticmethod
    def pool(states, first, last):
        return states[:, 0] * FACTOR

FACTOR = {factor}  {comment}
"""


def test_an_edited_pooling_function_misses_the_cache_and_a_new_comment_does_not(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    backbone = Backbone("google-bert/bert-base-multilingual-cased", frozen=True, cache=True)
    features = []
    for factor, comment in (1, ""), (1, "# as before"), (20, ""):
        Path("edited_head.py").write_text(HEAD.format(factor=factor, comment=comment))
        monkeypatch.delitem(sys.modules, "edited_head", raising=False)
        importlib.invalidate_caches()
        scorer = Scorer("estimator", backbone, partial(importlib.import_module("edited_head").Pooled))
        features.append(scorer.features(scorer.head, [Segment("Yes.", "Ja.")]))
    assert features[2].allclose(20 * features[0])
    assert len(list(Path("cache/stages/pool").iterdir())) == 2
