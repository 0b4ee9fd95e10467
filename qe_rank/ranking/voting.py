"""Choose by a weighted vote. MBR, consensus and the longest beam are each one set of weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import fastchrf
import numpy as np
import regex
from pydantic import PositiveFloat, PositiveInt

from qe_rank.errors import UserError
from qe_rank.ranking.choices import Candidate, Choice, Judges, Pool, Strategy, cast_votes
from qe_rank.ranking.drift import Drift
from qe_rank.ranking.stages import Stages
from qe_rank.text.segmentation import clauses, join

# The first three are a candidate's chrF against that kind of witness. `first` is 1 for the baseline alone.
Voter = Literal["beams", "samples", "paraphrases", "estimator", "output_ranker", "length", "first"]
Extra = Literal["greedy", "clauses", "samples", "paraphrases"]

CLAUSE_END = r"(?:[,;:]| --)$"


@dataclass
class Vote(Strategy):
    """The candidates are the source's beams, and the `extras`. A voter whose weight is 0 is not asked.

    `beta` is how much more chrF values recall than precision; above 1 it favours long candidates.
    With a `shortlist`, models read only that many candidates, those that the other voters like best.
    With `fit`, an evaluation first sets the weights on its dev set.
    """

    weights: dict[Voter, float]
    extras: Sequence[Extra] = ()
    samples: PositiveInt = 8
    beta: PositiveFloat = 1
    shortlist: PositiveInt | None = None
    drift: Drift | None = None
    fit: bool = False

    def __post_init__(self) -> None:
        self.weights = {voter: weight for voter, weight in self.weights.items() if weight}

    @property
    def uses_paraphrases(self) -> bool:
        return self._uses("paraphrases")

    def select(self, sources: Sequence[str], stages: Stages, judges: Judges) -> list[Choice]:
        return self._decide(self._pools(sources, stages, judges.device), judges)

    def rerank(self, pools: Sequence[Pool], judges: Judges) -> list[Choice]:
        if absent := sorted(self.weights.keys() & {"samples", "paraphrases"}):
            raise UserError(f"This selector needs {absent[0]}, which only `translate` can get.")
        return self._decide(pools, judges)

    def learn(self, choices: Sequence[Choice], merits: Sequence[Sequence[float]]) -> None:
        """Set the weights by least squares, so that within a pool the totals follow the `merits`."""
        rows = [np.zeros((1, len(self.weights) + 1))]
        for choice, own_merits in zip(choices, merits, strict=True):
            pool = [
                [*(own.votes.get(voter, 0) for voter in self.weights), merit]
                for own, merit in zip(choice.candidates, own_merits, strict=True)
                if not own.fault
            ]
            rows += [pool - np.mean(pool, 0)] if pool else []
        table = np.concatenate(rows)
        fitted = np.linalg.lstsq(table[:, :-1], table[:, -1])[0]
        self.weights = dict(zip(self.weights, fitted.tolist(), strict=True))

    def _pools(self, sources: Sequence[str], stages: Stages, device: str) -> list[Pool]:
        width = stages.translator.beams
        parts = {source: clauses(source) for source in sources if "clauses" in self.extras}
        parts = {source: own for source, own in parts.items() if len(own) > 1}
        beams = stages.translate([*sources, *chain(*parts.values())], width)
        greedy = stages.translate(sources, 1) if "greedy" in self.extras and width > 1 else {}
        samples = stages.sample(sources, self.samples) if self._uses("samples") else {}
        pools = []
        for source, reworded in zip(sources, self._reworded(sources, stages, device), strict=True):
            witnesses = {"samples": samples.get(source, []), "paraphrases": [own.text for own in reworded]}
            offers = {
                "greedy": [Candidate(text, "greedy", source) for text in greedy.get(source, [])],
                "samples": [Candidate(text, "sample", source) for text in witnesses["samples"]],
                "paraphrases": reworded,
            }
            if source in parts:
                options = [[_as_clause(text, part) for text in beams[part]] for part in parts[source]]
                text = self._assemble(options, list(chain(*witnesses.values())))
                offers["clauses"] = [Candidate(text, "clauses", source)]
            candidates = [Candidate(text, f"beam {n}", source) for n, text in enumerate(beams[source], 1)]
            candidates += [own for extra in self.extras for own in offers.get(extra, [])]
            pools.append(Pool(source, candidates, witnesses))
        return pools

    def _uses(self, kind: str) -> bool:
        return kind in self.weights or kind in self.extras

    def _reworded(self, sources: Sequence[str], stages: Stages, device: str) -> list[list[Candidate]]:
        """The greedy translation of each paraphrase."""
        if not self.uses_paraphrases:
            return [[] for _ in sources]
        groups = stages.paraphrase(sources)
        groups = self.drift.filter(groups, device) if self.drift else groups
        greedy = stages.translate([text for own in groups for text in own[1:]], 1)
        return [[Candidate(greedy[text][0], "paraphrase", text) for text in own[1:]] for own in groups]

    def _assemble(self, options: list[list[str]], witnesses: list[str]) -> str:
        """Clause by clause, take the beam with which the whole agrees best with the witnesses."""
        chosen = [own[0] for own in options]
        for place, own in enumerate(options):
            wholes = [join([*chosen[:place], text, *chosen[place + 1 :]]) for text in own]
            chosen[place] = own[int(np.argmax(self._agreement(wholes, witnesses)))]
        return join(chosen)

    def _decide(self, pools: Sequence[Pool], judges: Judges) -> list[Choice]:
        for pool in pools:
            for voter in self.weights:
                for own, vote in zip(pool.candidates, self._votes(voter, pool), strict=False):
                    own.votes[voter] = vote
            if self.shortlist:
                pool.shorten(self.weights, self.shortlist)
        if "estimator" in self.weights:
            cast_votes(pools, "estimator", judges.estimator)
        if "output_ranker" in self.weights:
            cast_votes(pools, "output_ranker", judges.ranker("output_ranker"))
        return [pool.choose(self.weights) for pool in pools]

    def _votes(self, voter: Voter, pool: Pool) -> Sequence[float]:
        """One for each candidate, unless the voter is a model."""
        texts = [own.text for own in pool.candidates]
        match voter:
            case "length":
                return list(map(len, texts))
            case "first":
                return [1] + [0] * (len(texts) - 1)
            case "beams":
                beams = [own for own in pool.eligible if own.origin.startswith(("beam", "candidate"))]
                return self._agreement(texts, [own.text for own in beams])
            case "samples" | "paraphrases":
                places = [n for n, own in enumerate(pool.candidates) if f"{own.origin}s" == voter]
                return self._testimony(texts, pool.witnesses[voter], places)
        return []

    def _testimony(self, texts: list[str], witnesses: list[str], places: list[int]) -> list[float]:
        """Where the witnesses are candidates too, at these `places`, none may speak for itself."""
        if not places:
            return self._agreement(texts, witnesses)
        without = np.array(
            [self._agreement(texts, witnesses[:n] + witnesses[n + 1 :]) for n in range(len(places))]
        )
        votes = without.mean(0)
        votes[places] = without[range(len(places)), places]
        return votes.tolist()

    def _agreement(self, texts: list[str], witnesses: list[str]) -> list[float]:
        """chrF against the witnesses' averaged n-grams (Vamvas and Sennrich, 2024)."""
        if not witnesses:
            return [0.0] * len(texts)
        return fastchrf.aggregate_chrf([texts], [witnesses], beta=self.beta)[0]


def _as_clause(translation: str, clause: str) -> str:
    """A translator ends a lone clause as if it were a sentence. Give it back its own mark."""
    mark = regex.search(CLAUSE_END, clause)
    return (
        regex.sub(r"[\s.,;:-]*$", "", translation) + mark[0]
        if mark and translation[-1:].isascii()
        else translation
    )
