"""If a translator has a weakness that shows in its input, the input ranker learns to avoid it."""

import json
import shlex
import sys

import pytest

from tests.support.commands import metrics, write
from tests.support.tiny_models import LINES

# It translates by reversing each word, but gives up on any text that has the word "the" in it.
WEAK = """import sys
for line in sys.stdin:
    words = line.replace("this", "the").split()
    print("???" if "the" in line.split() else " ".join(word[::-1] for word in words))
"""


def test_the_input_ranker_learns_to_avoid_a_planted_weakness(cli):
    sources = [line for line in LINES if " the " in line][:48]
    write("corpus.en", sources)
    write("corpus.de", [" ".join(word[::-1] for word in source.split()) for source in sources])
    # One paraphrase avoids the word. The others change as much, and keep it.
    paraphrases = [[f"So {source}", source.replace(" the ", " this "), f"{source} Yes"] for source in sources]
    write(
        "p.jsonl",
        [json.dumps({"source": s, "paraphrases": p}) for s, p in zip(sources, paraphrases, strict=True)],
    )
    cli(
        *("train", "experiment=input_ranker_small", "data=parallel", "data.train=corpus", "data.holdout=0.2"),
        *(
            "translator=command",
            f"translator.command='{shlex.quote(sys.executable)} {write('mt.py', [WEAK])}'",
        ),
        *("paraphraser=file", "paraphraser.path=p.jsonl", "head.sizes=[16,16]", "optimizer.lr=0.01"),
        *("trainer.max_epochs=4", "trainer.accumulate_grad_batches=1", "hydra.run.dir=run"),
    )
    gains = {
        system: metrics("run")[f"test/chrf/greedy_input{system}/gain"]
        for system in ("", "_oracle", "_random")
    }
    assert gains[""] > 0.85 * gains["_oracle"] > gains["_random"] + 20
    assert metrics("run")["test/chrf/greedy_input/gain_low"] > 0
    # Always taking the first paraphrase mends nothing, so the ranker leads that rule too.
    first, lead = (metrics("run")[f"test/chrf/greedy_input{key}"] for key in ("_first/gain", "/lead"))
    assert lead == pytest.approx(gains[""] - first)
    assert lead > 20
