"""`python -m benchmarks.hostile`: how the time for checks, splitting and MBR grows on odd input."""

import random
import time
from functools import partial

from qe_rank.ranking.agreement import agreement
from qe_rank.text.checks.addition import AdditionCheck
from qe_rank.text.checks.base import Checklist
from qe_rank.text.checks.language import LanguageCheck
from qe_rank.text.checks.markup import MarkupCheck
from qe_rank.text.checks.numbers import NumbersCheck
from qe_rank.text.checks.omission import OmissionCheck
from qe_rank.text.checks.untranslated import UntranslatedCheck
from qe_rank.text.segmentation import clauses, halving_points, passages
from qe_rank.text.values import Segment

SHAPES = (
    *".1{}<%&_aAX \u0301三万🇩",
    *("1.", "1,", "1-", "1 ", ". ", "a.", "a@", "a_", "a, ", "\t ", "\\n", "A b. ", "www.", "http://a("),
    *("<a ", "<a b=", "<b>", "</b>", "{a", "{{", "%(", "%s", "%2", "{n, plural, a {"),
    *("two ", "May ", "6 pm ", "{n} mg ", "{n}000000 "),
)
SIZES = (2_500, 10_000)
KINDS = (NumbersCheck, MarkupCheck, UntranslatedCheck, LanguageCheck, OmissionCheck, AdditionCheck)


def repeat(shape, size, first=0):
    """Return a shape repeated to some size, with a running number for `{n}`."""
    text = "".join(shape.replace("{n}", str(first + number)) for number in range(size))
    return f"a {text[:size]} b"


def check_and_split(shape, size):
    checks, text = Checklist([kind() for kind in KINDS]), repeat(shape, size)
    for translation in (text, repeat(shape, size, size) + " c", "Ein Wort"):
        checks.find(Segment(text, translation, target_language="de"))
    passages(text, 500), clauses(text), halving_points([text, text])


def mbr(size):
    chance = random.Random(size)
    texts = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz ", k=60)) for _ in range(size)]
    agreement(texts, texts, 2)


def seconds(work, size):
    start = time.process_time()
    work(size)
    return time.process_time() - start


def main():
    works = {repr(shape): partial(check_and_split, shape) for shape in SHAPES} | {"MBR": mbr}
    for name, work in works.items():
        work(300)  # loads whatever it needs
        small, large = (seconds(work, size) for size in SIZES)
        print(
            f"{name}: {large:.2f} s for {SIZES[1]:,}, {large / small:.1f} times that for {SIZES[0]:,}",
            flush=True,
        )


if __name__ == "__main__":
    main()
