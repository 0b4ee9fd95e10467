"""How well translations agree with others of the same source."""

from collections import Counter
from statistics import fmean

import fastchrf

LARGE_POOL = 200  # witnesses. fastchrf is quicker up to here, but reads all their n-grams for every text
ORDERS = range(1, 7)


def agreement(texts: list[str], witnesses: list[str], beta: float) -> list[float]:
    """Return each text's chrF against the witnesses' averaged n-grams (Vamvas and Sennrich, 2024).

    `beta` is how much more chrF values recall than precision. Above 1 it favours long texts.
    """
    if not witnesses:
        return [0.0] * len(texts)
    if len(witnesses) <= LARGE_POOL:
        return fastchrf.aggregate_chrf([texts], [witnesses], beta=beta)[0]
    sums = [Counter(ngram for witness in witnesses for ngram in _ngrams(witness, order)) for order in ORDERS]
    totals = [counts.total() for counts in sums]
    return [_chrf(text, sums, totals, len(witnesses), beta) for text in texts]


def _chrf(text: str, sums: list[Counter[str]], totals: list[int], witnesses: int, beta: float) -> float:
    precisions, recalls = [], []
    for order, counts, total in zip(ORDERS, sums, totals, strict=True):
        ngrams = Counter(_ngrams(text, order))
        if ngrams and total:
            matches = sum(min(count * witnesses, counts[ngram]) for ngram, count in ngrams.items())
            precisions.append(matches / witnesses / ngrams.total())
            recalls.append(matches / total)
    if not any(precisions):
        return 0.0
    precision, recall = fmean(precisions), fmean(recalls)
    return 100 * (1 + beta**2) * precision * recall / (beta**2 * precision + recall)


def _ngrams(text: str, order: int) -> list[str]:
    letters = "".join(text.split())
    return [letters[start : start + order] for start in range(len(letters) - order + 1)]
