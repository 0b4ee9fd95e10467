"""`python -m benchmarks.paraphrasers OVERRIDE ...`: what a paraphraser could give a ranker, on dev.

It prints the distinct paraphrases of a source, the share of them that keep its meaning by the selectors'
filter, and the gain in sentence chrF from a random one, from the best, and from the best faithful one.
"""

import sys
from statistics import fmean

from qe_rank.experiments.components import build_stages
from qe_rank.experiments.composing import compose_config
from qe_rank.metrics.surface import ChrF
from qe_rank.ranking.drift import Drift
from qe_rank.ranking.groups import GroupBuilder

config = compose_config(["experiment=selection", "data.limit.dev=100", *sys.argv[1:]])
stages = build_stages(config, source="en", target="de", device="cpu")
groups = GroupBuilder(stages, ChrF()).groups(config.build("data").load("dev"), 1, "dev").to_list()
faithful = Drift(**config.selector["drift"]).filter([group["paraphrases"] for group in groups], "cpu")

gains = [
    {
        text: score - group["scores"][0][0]
        for text, (score,) in zip(group["paraphrases"], group["scores"], strict=True)
    }
    for group in groups
]
offered = sum(len(gain) - 1 for gain in gains)
print(f"paraphrases {offered / len(groups):.1f}")
print(f"faithful {sum(len(texts) - 1 for texts in faithful) / offered:.0%}")
print(f"random {fmean(fmean(list(gain.values())[1:] or [0]) for gain in gains):+.1f}")
print(f"oracle {fmean(max(gain.values()) for gain in gains):+.1f}")
best_faithful = (max(map(gain.get, texts)) for gain, texts in zip(gains, faithful, strict=True))
print(f"faithful oracle {fmean(best_faithful):+.1f}")
