"""The columns of the ranking paper's tables: what each system and its controls choose."""

import random
from collections.abc import Callable, Mapping, Sequence

from qe_rank.models.ensemble import Model
from qe_rank.models.roles import Role
from qe_rank.ranking.groups import Group, Pick, all_picks
from qe_rank.ranking.pool import Candidate, Pool
from qe_rank.ranking.presets import rankers
from qe_rank.ranking.resources import Resources
from qe_rank.ranking.selector import Selector
from qe_rank.ranking.stages import Stages
from qe_rank.text.values import Prediction, Segment


def top_beams(group: Group) -> list[Pick]:
    return [(index, 0) for index in range(len(group["paraphrases"]))]


def source_beams(group: Group) -> list[Pick]:
    return [(0, beam) for beam in range(len(group["translations"][0]))]


# For each decoding, the candidates that each of its systems chooses among.
OFFERS: dict[str, dict[str, Callable[[Group], list[Pick]]]] = {
    "first": {"input": top_beams, "output": top_beams},  # of candidates that came with their labels
    "greedy": {"input": top_beams, "output": top_beams},
    "beam": {"input": top_beams, "output": source_beams, "both": all_picks},
}


class PaperReader:
    """Reads as in training, where a long segment is cut. Several columns share its scores."""

    def __init__(self, ranker: Model) -> None:
        self.ranker, self.margin = ranker, ranker.margin
        self._scores: dict[Segment, float] = {}

    def scores(self, segments: Sequence[Segment]) -> list[float]:
        new = [segment for segment in segments if segment not in self._scores]
        self._scores.update(zip(new, self.ranker.predict(new), strict=True))
        return [self._scores[segment] for segment in segments]

    def read(self, segments: Sequence[Segment]) -> list[Prediction]:
        return [Prediction(score) for score in self.scores(segments)]


class PaperTable:
    """Makes every column's choices for one block of sources.

    Args:
        models: The rankers, by role. A column whose ranker is missing is left out.
        selector: How both rankers choose together.
        stages: Those that made the groups, if any did.
        seed: Decides the random picks.
    """

    def __init__(
        self, models: Mapping[Role, Model], selector: Selector, stages: Stages | None, seed: int
    ) -> None:
        self.readers = {role: PaperReader(model) for role, model in models.items()}
        self.resources = Resources(self.readers, stages=stages)
        self.selector, self.seed = selector, seed

    def input_scores(self, groups: Sequence[Group]) -> list[list[float]] | None:
        """Return the input ranker's score for each paraphrase of each group."""
        if "input_ranker" not in self.readers:
            return None
        segments = [
            Segment(group["source"], paraphrase=text) for group in groups for text in group["paraphrases"]
        ]
        scores = iter(self.readers["input_ranker"].scores(segments))
        return [[next(scores) for _ in group["paraphrases"]] for group in groups]

    def picks(self, decoding: str, groups: Sequence[Group]) -> dict[str, list[Pick]]:
        """Return each system's pick from each group, under names such as `beam` and `beam_input_oracle`."""
        offers, picks = OFFERS[decoding], {}
        for name, offer in offers.items():
            picks[f"{name}_oracle"] = [_oracle(group, offer(group)) for group in groups]
            picks[f"{name}_random"] = [
                random.Random(f"{self.seed} {group['row']}").choice(offer(group)) for group in groups
            ]
        if stages := self.resources.stages:
            firsts = stages.first_paraphrases([group["source"] for group in groups])
            picks["input_first"] = [
                (group["paraphrases"].index(first), 0) for group, first in zip(groups, firsts, strict=True)
            ]
        if input_scores := self.input_scores(groups):
            picks["input"] = [(scores.index(max(scores)), 0) for scores in input_scores]
        if "output_ranker" in self.readers:
            picks["output"] = self._by_output_ranker(groups, [offers["output"](group) for group in groups])
            if input_scores and "both" in offers:
                picks["both"] = self._by_both_rankers(groups)
        return {decoding: [(0, 0)] * len(groups)} | {f"{decoding}_{name}": picks[name] for name in picks}

    def _by_output_ranker(self, groups: Sequence[Group], offered: list[list[Pick]]) -> list[Pick]:
        pools = [Pool(group["source"]) for group in groups]
        for pool, group, picks in zip(pools, groups, offered, strict=True):
            pool.add(
                Candidate(group["translations"][index][beam], f"beam {beam + 1}", group["paraphrases"][index])
                for index, beam in picks
            )
        choices = rankers().rerank(pools, self.resources)
        return [picks[choice.index or 0] for picks, choice in zip(offered, choices, strict=True)]

    def _by_both_rankers(self, groups: Sequence[Group]) -> list[Pick]:
        """The selector asks the stages for its candidates, as in `translate`, and finds them cached."""
        choices = self.selector.select([group["source"] for group in groups], self.resources)
        picks = []
        for group, choice in zip(groups, choices, strict=True):
            index = group["paraphrases"].index(choice.candidates[choice.index or 0].input)
            picks.append((index, group["translations"][index].index(choice.translation)))
        return picks


def _oracle(group: Group, picks: list[Pick]) -> Pick:
    """Of equal scores the first wins, which is the baseline if it is among them."""
    return max(picks, key=lambda pick: group["scores"][pick[0]][pick[1]])
