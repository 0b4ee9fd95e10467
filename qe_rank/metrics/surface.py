"""Metrics that compare a translation's characters or words with the reference's, by sacrebleu."""

from typing import Any

import sacrebleu

from qe_rank.metrics.base import Metric, Segment


class SurfaceMetric(Metric):
    def __init__(self, kind: Any, **options: Any) -> None:
        self.scorer, self.options = kind(**options), options

    @property
    def settings(self) -> dict[str, Any]:
        return {"metric": self.label, "sacrebleu": sacrebleu.__version__, **self.options}

    def score(self, segments: list[Segment]) -> list[float]:
        return [self.scorer.sentence_score(s.translation, [s.reference]).score for s in segments]


class ChrF(SurfaceMetric):
    label = "chrf"

    def __init__(self) -> None:
        super().__init__(sacrebleu.CHRF)


class Bleu(SurfaceMetric):
    """Sentence BLEU with exponential smoothing. Scripts without spaces are split into characters."""

    label = "bleu"

    def __init__(self, target: str) -> None:
        tokenizers = {"zh": "zh", **dict.fromkeys(["ja", "ko", "th", "km", "lo", "my"], "char")}
        tokenize = tokenizers.get(target.replace("_", "-").partition("-")[0], "13a")
        super().__init__(sacrebleu.BLEU, effective_order=True, tokenize=tokenize)
