"""Voters give each candidate of a pool a score."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from qe_rank.models.roles import Role
from qe_rank.ranking.agreement import LARGE_POOL, agreement
from qe_rank.ranking.pool import Pool
from qe_rank.ranking.resources import Resources
from qe_rank.text.estimating import estimate

Votes = Sequence[float | None]  # one for each candidate of a pool; None is an abstention


class Voter(ABC):
    is_costly = False  # if so, it is asked only after a selector has made its shortlist
    uses_estimator = False  # if so, the shipped one is loaded unless the user names another

    @abstractmethod
    def vote(self, pools: Sequence[Pool], resources: Resources) -> Sequence[Votes]:
        """Return each pool's votes, higher being better. It gets many pools, so that it can batch them."""


class Length(Voter):
    """Counts characters. It is a control, since length alone buys chrF."""

    def vote(self, pools: Sequence[Pool], resources: Resources) -> list[Votes]:
        return [[len(candidate.text) for candidate in pool.candidates] for pool in pools]


class First(Voter):
    """Gives the baseline a head start: 1 for the first candidate, and 0 for the rest."""

    def vote(self, pools: Sequence[Pool], resources: Resources) -> list[Votes]:
        return [[1] + [0] * (len(pool.candidates) - 1) for pool in pools]


@dataclass
class BeamAgreement(Voter):
    """Minimum Bayes risk: agreement with the sound beams, or with the candidates that a user gave."""

    beta: float

    def vote(self, pools: Sequence[Pool], resources: Resources) -> list[Votes]:
        return [self._vote(pool) for pool in pools]

    def _vote(self, pool: Pool) -> Votes:
        beams = [other.text for other in pool.eligible if other.origin.startswith(("beam", "candidate"))]
        return agreement([candidate.text for candidate in pool.candidates], beams, self.beta)


@dataclass
class WitnessAgreement(Voter):
    """Agreement with the witnesses that one `generator` made. None is a witness for itself."""

    generator: str
    beta: float

    def vote(self, pools: Sequence[Pool], resources: Resources) -> list[Votes]:
        return [self._vote(pool) for pool in pools]

    def _vote(self, pool: Pool) -> Votes:
        texts = [candidate.text for candidate in pool.candidates]
        witnesses = [witness.text for witness in pool.witnesses[self.generator]]
        identities = set(map(id, pool.witnesses[self.generator]))
        places = [place for place, candidate in enumerate(pool.candidates) if id(candidate) in identities]
        if not places or len(witnesses) > LARGE_POOL:  # among so many, its own say is negligible
            return agreement(texts, witnesses, self.beta)
        # Every candidate is judged by one witness fewer, so that all votes are on one scale.
        leaving_out = np.array(
            [agreement(texts, witnesses[:n] + witnesses[n + 1 :], self.beta) for n in range(len(witnesses))]
        )
        votes = leaving_out.mean(0)
        votes[places] = leaving_out[range(len(places)), places]
        return votes.tolist()


@dataclass
class ModelScore(Voter):
    """The score of the trained model with this `role`. It reads only candidates that could win.

    A candidate that the model cannot read is out, unless it can read none of the pool.
    """

    role: Role
    is_costly = True

    def __post_init__(self) -> None:
        self.uses_estimator = self.role == "estimator"

    def vote(self, pools: Sequence[Pool], resources: Resources) -> list[Votes]:
        contests = [
            pool.eligible if len({rival.text for rival in pool.eligible}) > 1 else [] for pool in pools
        ]
        segments = [
            replace(pool.segment(rival), paraphrase=rival.input if self.role == "output_ranker" else "")
            for pool, rivals in zip(pools, contests, strict=True)
            for rival in rivals
        ]
        read = resources.model(self.role).read
        predictions = iter(
            estimate(read, segments) if resources.checks and self.uses_estimator else read(segments)
        )
        votes: list[Votes] = []
        for pool, rivals in zip(pools, contests, strict=True):
            scores = {id(rival): next(predictions).score for rival in rivals}
            unread = [rival for rival in rivals if scores[id(rival)] is None]
            if rivals and len(unread) == len(rivals):
                pool.flags.append("unreadable")
            else:
                for rival in unread:
                    rival.fault = "unreadable"
            votes.append([scores.get(id(candidate)) for candidate in pool.candidates])
        return votes
