"""Metrics that compare a translation's characters or words with the reference's, by sacrebleu."""

import unicodedata
from collections.abc import Sequence
from functools import partial
from typing import Any, Final

import regex
import sacrebleu

from qe_rank.metrics.base import Metric
from qe_rank.text.languages import main_language
from qe_rank.text.values import Segment

FORM: Final = "NFC"  # texts that differ only in Unicode form are the same text

# The languages that BLEU cannot split at spaces, by a script that gives each away.
UNSPACED = {
    "ja": "Hiragana",
    "ko": "Hangul",
    "zh": "Han",
    "th": "Thai",
    "km": "Khmer",
    "lo": "Lao",
    "my": "Myanmar",
}


class SurfaceMetric(Metric):
    def __init__(self, kind: Any, **options: Any) -> None:
        self.scorer, self.options = kind(**options), options

    @property
    def settings(self) -> dict[str, Any]:
        return {"metric": self.label, "sacrebleu": sacrebleu.__version__, "form": FORM, **self.options}

    def score(self, segments: list[Segment]) -> list[float]:
        return [self.scorer.sentence_score(text, [reference]).score for text, reference in _texts(segments)]

    def statistics(self, segments: list[Segment]) -> list[list[float]]:
        # sacrebleu's own significance tests are built on these two methods, and it has no public ones.
        return [
            self.scorer._extract_corpus_statistics([text], [[reference]])[0]
            for text, reference in _texts(segments)
        ]

    def total(self, sums: Any) -> float:
        return self.scorer._compute_score_from_stats(list(sums)).score


class ChrF(SurfaceMetric):
    label = "chrf"

    def __init__(self) -> None:
        super().__init__(sacrebleu.CHRF)


class Bleu(SurfaceMetric):
    """Sentence BLEU with exponential smoothing. Scripts without spaces are split into characters."""

    label = "bleu"

    def __init__(self, target: str) -> None:
        tokenizers = dict.fromkeys(UNSPACED, "char") | {"zh": "zh"}
        tokenize = tokenizers.get(main_language(target), "13a")
        super().__init__(sacrebleu.BLEU, effective_order=True, tokenize=tokenize)


def _texts(segments: list[Segment]) -> list[tuple[str, str]]:
    compose = partial(unicodedata.normalize, FORM)
    return [(compose(segment.translation), compose(segment.reference)) for segment in segments]


def language_by_script(texts: Sequence[str]) -> str:
    """Return a language code for some texts, which is right as far as BLEU needs it to be."""
    text = unicodedata.normalize(FORM, "".join(texts[:1000]))
    common = (
        code
        for code, script in UNSPACED.items()
        if len(regex.findall(rf"\p{{{script}}}", text)) > len(text) / 10
    )
    return next(common, "und")
