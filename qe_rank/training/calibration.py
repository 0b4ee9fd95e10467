"""The last touches to a word-level head: whether it may report errors, and where its pass line lies."""

import logging
import math

import numpy as np
from more_itertools import chunked

from qe_rank.models.heads import MADE_UP
from qe_rank.models.scorer import Scorer
from qe_rank.models.word_head import WordHead
from qe_rank.text.values import PASS_LINE
from qe_rank.training.examples import Examples

log = logging.getLogger(__name__)

FEWEST_RIGHT = 100  # with fewer right translations, a low quantile of their scores is mostly chance


def calibrate(scorer: Scorer, head: WordHead, train: Examples, dev: Examples) -> None:
    """Bend the scale until `head.pass_rate` of dev's right translations pass. No order changes."""
    labels = (example.label for block in chunked(range(len(train)), 1024) for example in train[block])
    if any(label.spans and label.group != MADE_UP for label in labels):
        head.knows_spans.fill_(True)
    if not head.knows_spans:
        log.warning("The training data marks no errors, so this model will report none.")

    right = [
        segment for segment, label in dev[list(range(len(dev)))] if label.score == 100 and label.spans == ()
    ]
    if head.pass_rate is None or len(right) < FEWEST_RIGHT:
        return
    lowest = float(np.clip(np.quantile(scorer.predict(right), 1 - head.pass_rate), 1, 99))
    head.exponent *= math.log(PASS_LINE / 100) / math.log(lowest / 100)
