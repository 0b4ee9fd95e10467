"""The voters of the ranking paper's selectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qe_rank.ranking.pool import Pool
from qe_rank.ranking.resources import Resources
from qe_rank.ranking.voters import ModelScore, Voter, Votes


@dataclass
class InputRankerScore(Voter):
    """The input ranker's score for the wording that a candidate translates, `standardised` or not."""

    standardised: bool

    def vote(self, pools: Sequence[Pool], resources: Resources) -> list[Votes]:
        votes: list[Votes] = []
        for pool in pools:
            values: Votes = list(pool.input_scores.values())
            scores = dict(
                zip(pool.input_scores, _standardise(values) if self.standardised else values, strict=True)
            )
            votes.append([scores.get(candidate.input) for candidate in pool.candidates])
        return votes


@dataclass
class OutputRankerScore(Voter):
    """The output ranker's score, `standardised` or not. `margin` is as for `OutputRankerMargin`."""

    margin: float | None
    standardised: bool
    is_costly = True

    def vote(self, pools: Sequence[Pool], resources: Resources) -> list[Votes]:
        if _output_margin(self.margin, resources) is None:
            return [[None] * len(pool.candidates) for pool in pools]
        votes = ModelScore("output_ranker").vote(pools, resources)
        return list(map(_standardise, votes)) if self.standardised else votes


@dataclass
class OutputRankerMargin(Voter):
    """Gives the first sound candidate a head start of `margin`. None means the output ranker's own."""

    margin: float | None
    is_costly = True  # it must wait for the ranker, which may rule the first candidate out

    def vote(self, pools: Sequence[Pool], resources: Resources) -> list[Votes]:
        margin = _output_margin(self.margin, resources)
        firsts = [(pool, pool.eligible[0]) for pool in pools]
        return [[margin if rival is first else None for rival in pool.candidates] for pool, first in firsts]


def _output_margin(given: float | None, resources: Resources) -> float | None:
    """Return None if the output ranker has no say. With a translator, an input ranker may choose alone."""
    if resources.stages and "output_ranker" not in resources.models:
        return None
    return resources.margin("output_ranker", given)


def _standardise(votes: Votes) -> Votes:
    if not (cast := [vote for vote in votes if vote is not None]):
        return votes
    mean, deviation = float(np.mean(cast)), float(np.std(cast)) or 1
    return [None if vote is None else (vote - mean) / deviation for vote in votes]
