"""The one way to choose a translation: generate candidates, collect votes, and take the highest total."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from qe_rank.ranking.generators import Generator
from qe_rank.ranking.pool import Candidate, Choice, Pool
from qe_rank.ranking.resources import Resources
from qe_rank.ranking.stages import Stages
from qe_rank.ranking.voters import Voter
from qe_rank.text.checks.base import flags_of
from qe_rank.text.values import Segment


@dataclass(kw_only=True)
class Selector:
    """Chooses among a source's candidates by a weighted vote. Of equal totals, the earlier candidate wins.

    Args:
        generators: Make translations, by name.
        candidates: The generators whose translations compete, the baseline's first.
        witnesses: The generators whose translations the others are compared with.
        voters: Score the candidates, by name.
        weights: What each voter's score is multiplied by.
        shortlist: Costly voters score only this many different texts: those that the others like best.
        fit: Whether `evaluate` first sets the weights on its dev set.
        paper_table: Whether `train` and `evaluate` show it in the ranking paper's table, as the way that both
            rankers choose together. Otherwise `evaluate` sets it beside the first beam.
    """

    generators: Mapping[str, Generator]
    candidates: Sequence[str]
    witnesses: Sequence[str] = ()
    voters: Mapping[str, Voter]
    weights: dict[str, float]
    shortlist: int | None = None
    fit: bool = False
    paper_table: bool = False

    @property
    def uses_paraphraser(self) -> bool:
        return any(self.generators[name].uses_paraphraser for name in (*self.candidates, *self.witnesses))

    @property
    def uses_estimator(self) -> bool:
        return any(voter.uses_estimator for voter in self.voters.values())

    def count_calls(self, source: str, stages: Stages) -> int:
        """Return about how many calls to the translator it takes to generate a source's candidates."""
        return sum(
            self.generators[name].count_calls(source, stages) for name in {*self.candidates, *self.witnesses}
        )

    def select(self, sources: Sequence[str], resources: Resources) -> list[Choice]:
        """Generate each source's candidates, and choose among them."""
        source_language, target_language = resources.languages
        context = Segment("", source_language=source_language, target_language=target_language)
        pools = [Pool(source, checks=resources.checks, context=context) for source in sources]
        self._call_witnesses(self.witnesses, pools, resources)
        for name in self.candidates:
            if name in self.witnesses:
                generated = [pool.witnesses[name] for pool in pools]
            else:
                generated = self.generators[name].generate(pools, resources)
            for pool, candidates in zip(pools, generated, strict=True):
                pool.add(candidates)
        return self._decide(pools, resources)

    def rerank(self, pools: Sequence[Pool], resources: Resources) -> list[Choice]:
        """Choose among candidates that were made elsewhere."""
        self._call_witnesses([name for name in self.witnesses if name in self.voters], pools, resources)
        return self._decide(pools, resources)

    def fit_weights(self, choices: Sequence[Choice], merits: Sequence[Sequence[float]]) -> None:
        """Set the weights by least squares, so that within each pool the totals follow the `merits`."""
        rows = [np.zeros((1, len(self.weights) + 1))]
        for choice, pool_merits in zip(choices, merits, strict=True):
            pool = [
                [*(candidate.votes.get(name, 0) for name in self.weights), merit]
                for candidate, merit in zip(choice.candidates, pool_merits, strict=True)
                if not candidate.fault
            ]
            if pool:
                rows.append(pool - np.mean(pool, 0))
        table = np.concatenate(rows)
        fitted = np.linalg.lstsq(table[:, :-1], table[:, -1])[0]
        self.weights = dict(zip(self.weights, fitted.tolist(), strict=True))

    def _call_witnesses(self, names: Sequence[str], pools: Sequence[Pool], resources: Resources) -> None:
        for name in names:
            for pool, witnesses in zip(pools, self.generators[name].generate(pools, resources), strict=True):
                pool.witnesses[name] = witnesses

    def _decide(self, pools: Sequence[Pool], resources: Resources) -> list[Choice]:
        for pool in pools:
            pool.check()
        self._collect_votes(pools, resources, costly=False)
        if self.shortlist:
            for pool in pools:
                self._shorten(pool)
        self._collect_votes(pools, resources, costly=True)
        return [self._choose(pool) for pool in pools]

    def _collect_votes(self, pools: Sequence[Pool], resources: Resources, *, costly: bool) -> None:
        for name, voter in self.voters.items():
            if voter.is_costly != costly:
                continue
            for pool, votes in zip(pools, voter.vote(pools, resources), strict=True):
                for candidate, vote in zip(pool.candidates, votes, strict=True):
                    if vote is not None:
                        candidate.votes[name] = vote

    def _rank(self, pool: Pool) -> list[Candidate]:
        """Total the votes so far, and return the eligible candidates, best first."""
        for candidate in pool.candidates:
            candidate.total = sum(
                weight * candidate.votes.get(name, 0) for name, weight in self.weights.items()
            )
        return sorted(pool.eligible, key=lambda candidate: -candidate.total)

    def _shorten(self, pool: Pool) -> None:
        ranked = self._rank(pool)
        kept = set(list(dict.fromkeys(candidate.text for candidate in ranked))[: self.shortlist])
        for candidate in ranked:
            if candidate.text not in kept and not candidate.fault:
                candidate.fault = "not shortlisted"

    def _choose(self, pool: Pool) -> Choice:
        winner = self._rank(pool)[0]
        index = next(place for place, candidate in enumerate(pool.candidates) if candidate is winner)
        flags = [*dict.fromkeys(pool.flags), *([winner.fault] if winner.fault else flags_of(winner.errors))]
        return Choice(pool.source, winner.text, index, self._reason(winner, pool), pool.candidates, flags)

    def _reason(self, winner: Candidate, pool: Pool) -> str:
        first = pool.candidates[0]
        if winner is first:
            reason = "no other candidate is ahead of the first"
        elif first.fault:
            failed = first.fault in flags_of(first.errors) and first.fault != "untranslated"
            fault = f"fails the {first.fault} check" if failed else f"is {first.fault}"
            reason = f"the first candidate {fault}, and this has the highest total of the rest"
        else:
            leads = {
                name: weight * (winner.votes.get(name, 0) - first.votes.get(name, 0))
                for name, weight in self.weights.items()
            }
            decisive = max(leads, key=leads.__getitem__)
            reason = (
                f"it leads the first candidate by {winner.total - first.total:.3g}, most of all on {decisive}"
            )
        is_reworded = pool.input_scores and first.input != pool.source
        return f"the input ranker prefers a paraphrase, and {reason}" if is_reworded else reason
