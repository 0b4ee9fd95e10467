"""Made-up gross failures, of which human-scored corpora hold too few to learn from or to test on."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from qe_rank.data.corpus import Record, by_pair
from qe_rank.text.values import Side


class Failure(NamedTuple):
    """`make` takes a real record, another of its language pair, and a source of chance."""

    make: Callable[[Record, Record, random.Random], str]
    penalty: float  # points off the real translation's score
    wrong_side: Side | None = None  # the text that is one error from end to end, if either is


def _units(text: str) -> tuple[list[str], str]:
    """Words and a space; or, in a script with few spaces, characters and nothing."""
    words = text.split()
    return (words, " ") if len(words) > max(1, len(text) / 12) else (list(text), "")


def _half(record: Record, _: Record, chance: random.Random) -> str:
    units, space = _units(record["translation"])
    kept = max(1, round(len(units) * chance.uniform(0.4, 0.6)))
    end = record["translation"][-1:] if chance.random() < 0.5 else ""  # so that a full stop is no proof
    if chance.random() < 0.25:
        return space.join(units[-kept:])
    return space.join(units[:kept]) + end * (not end.isalnum())


def _loop(record: Record, _: Record, chance: random.Random) -> str:
    units, space = _units(record["translation"])
    end = chance.choice([len(units), chance.randint(len(units) // 3, len(units))])
    size = chance.choice([1, 2, 3, 4, 6, len(units)])
    repeats = chance.randint(1, 2) if size == len(units) else chance.randint(3, 4 + 10 // size)
    rest = units[end:] if chance.random() < 0.3 else []
    return space.join(units[:end] + units[max(0, end - size) : end] * repeats + rest)


FAILURES = {
    "empty": Failure(lambda record, other, chance: "", 100, "source"),
    "untranslated": Failure(lambda record, other, chance: record["source"], 45, "translation"),
    "unrelated": Failure(lambda record, other, chance: other["translation"], 100, "translation"),
    "half_missing": Failure(_half, 30),
    "looping": Failure(_loop, 35),
}


def made_up_failures(records: Sequence[Record], count: int) -> Iterator[tuple[str, Record, Record]]:
    """Up to `count` of each kind, the same in every run: the kind, a real record and its failed twin."""
    pairs = by_pair(records)
    for kind, failure in FAILURES.items():
        chance = random.Random(kind)
        for record in chance.sample(records, len(records))[:count]:
            text = failure.make(record, chance.choice(pairs[record["pair"]]), chance)
            if text != record["translation"]:
                label = max(0.0, record["label"] - failure.penalty)
                failed = record | {"translation": text, "label": label, "z": None}
                yield kind, record, failed | ({"spans": _spans(failure, failed)} if "spans" in record else {})


def _spans(failure: Failure, failed: Record) -> list[Record] | None:
    if not (side := failure.wrong_side):
        return None
    return [{"side": side, "start": 0, "end": len(failed[side]), "severity": "critical"}]
