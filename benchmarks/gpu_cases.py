"""The cases that `--gpu` runs, against transformers on the same card."""

from dataclasses import dataclass

from benchmarks import workloads
from benchmarks.comparing import close, compare, race, same, side


@dataclass
class GpuCases:
    """The arguments are those of `Cases`."""

    scale: float
    runs: int

    def gpu_score(self):
        """Ours marks errors and runs its checks, which is work for the processor that the baseline lacks."""
        records = workloads.wmt22(round(1500 * self.scale))
        texts = {f"{key}s": [record[key] for record in records] for key in ("source", "translation")}
        large = {"name": workloads.LARGE_ENCODER, "device": "cuda", "dtype": "bfloat16"}
        found = race(
            self.runs,
            ours=side("scoring.call", **texts, overrides=["hardware=gpu"]),
            plain=side("scoring.large_in_transformers", **texts, **large),
        )
        return compare(found["ours"], found["plain"], f"{len(records)} pairs")

    def gpu_translate(self):
        texts = [record["source"] for record in workloads.iwslt(round(500 * self.scale))]
        arguments = {"name": workloads.TRANSLATOR, "texts": texts, "beams": 8, "device": "cuda"}
        found = race(
            self.runs,
            ours=side("ours.translate", **arguments),
            plain=side("baselines.translate", **arguments),
        )
        return same(found["ours"], found["plain"], f"{len(texts)} sources", least=0.9)

    def gpu_rank_train(self):
        """Each source's candidates are its reference, cut short by up to eight words."""
        groups = [
            record
            | {
                "paraphrases": [record["source"]] * 9,
                "translations": [[record["reference"].rsplit(" ", cut)[0]] for cut in range(9)],
                "scores": [[100.0 - cut] for cut in range(9)],
            }
            for record in workloads.iwslt(round(400 * self.scale))
        ]
        arguments = {"groups": groups, "head": workloads.head("attention"), "device": "cuda"}
        found = race(
            self.runs,
            ours=side("ours.rank_train", **arguments),
            plain=side("baselines.rank_train", **arguments),
        )
        return close(found["ours"], found["plain"], f"{len(groups)} sources", 0.01)
