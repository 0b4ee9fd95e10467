"""How well translations agree with others of the same source."""

import fastchrf


def agreement(texts: list[str], witnesses: list[str], beta: float) -> list[float]:
    """Return each text's chrF against the witnesses' averaged n-grams (Vamvas and Sennrich, 2024).

    `beta` is how much more chrF values recall than precision. Above 1 it favours long texts.
    """
    if not witnesses:
        return [0.0] * len(texts)
    return fastchrf.aggregate_chrf([texts], [witnesses], beta=beta)[0]
