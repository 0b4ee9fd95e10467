"""Choose with trained rankers: an input ranker, an output ranker, or both."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import NonNegativeFloat

from qe_rank.errors import UserError
from qe_rank.models.scorer import Role
from qe_rank.ranking.choices import Candidate, Choice, Judges, Pool, Strategy, cast_votes
from qe_rank.ranking.drift import Drift
from qe_rank.ranking.selectors import Cascade, Selector
from qe_rank.ranking.stages import Group, Stages

log = logging.getLogger(__name__)


@dataclass
class Rankers(Strategy):
    """A ranker leaves the original for a lead above `margin`. None means the one saved with it."""

    margin: NonNegativeFloat | None = 0
    drift: Drift | None = None
    selector: Selector = field(default_factory=Cascade)
    _warned: set[Role] = field(default_factory=set, init=False)

    def select(self, sources: Sequence[str], stages: Stages, judges: Judges) -> list[Choice]:
        if not judges.models.keys() & {"input_ranker", "output_ranker"}:
            raise UserError("This selector needs a model: a trained input ranker, output ranker or both.")
        groups, input_scores = self._rank_inputs(sources, stages, judges)
        leads = [[own[0] + self._margin("input_ranker", judges), *own[1:]] for own in input_scores]
        wanted = [
            [own[n] for n in self.selector.inputs(lead)] for own, lead in zip(groups, leads, strict=True)
        ]
        beams = stages.translate([text for own in wanted for text in own], stages.translator.beams)

        pools, shortlists = [], []
        for texts, asked, scores, lead in zip(groups, wanted, input_scores, leads, strict=True):
            translations = [beams[text] if text in asked else [] for text in texts]
            group = Group(
                row=0, source=texts[0], reference="", paraphrases=texts, translations=translations, scores=[]
            )
            shortlists.append(self.selector.shortlist(group, lead))
            candidates = [
                Candidate(translations[n][beam], f"beam {beam + 1}", texts[n], {"input_ranker": scores[n]})
                for n, beam in shortlists[-1]
            ]
            pools.append(Pool(texts[0], candidates))
        self._rank_outputs(pools, judges)

        choices = []
        for pool, shortlist, lead in zip(pools, shortlists, leads, strict=True):
            eligible = {shortlist[n]: own for n, own in enumerate(pool.candidates) if own in pool.eligible}
            pick = self.selector.choose(lead, {pick: own.total for pick, own in eligible.items()})
            wording = "a paraphrase" if pick[0] else "the original"
            choices.append(pool.choice(eligible[pick], f"the rankers prefer beam {pick[1] + 1} of {wording}"))
        return choices

    def rerank(self, pools: Sequence[Pool], judges: Judges) -> list[Choice]:
        judges.ranker("output_ranker")
        self._rank_outputs(pools, judges)
        return [pool.choose({"output_ranker": 1, "margin": 1}) for pool in pools]

    def _rank_inputs(
        self, sources: Sequence[str], stages: Stages, judges: Judges
    ) -> tuple[list[list[str]], list[list[float]]]:
        """The source and those paraphrases that could replace it, with their scores."""
        if not (ranker := judges.models.get("input_ranker")) or self._is_idle("input_ranker", judges):
            return [[source] for source in sources], [[0.0] for _ in sources]
        groups = stages.paraphrase(sources)
        groups = self.drift.filter(groups, judges.device) if self.drift else groups
        readings = iter(ranker.read([(own[0], text) for own in groups for text in own]))
        scored = [{text: next(readings).score for text in own} for own in groups]
        kept = [
            {own[0]: 0.0} if scores[own[0]] is None else {t: s for t, s in scores.items() if s is not None}
            for own, scores in zip(groups, scored, strict=True)
        ]
        return [list(own) for own in kept], [list(own.values()) for own in kept]

    def _rank_outputs(self, pools: Sequence[Pool], judges: Judges) -> None:
        if "output_ranker" not in judges.models or self._is_idle("output_ranker", judges):
            return
        cast_votes(pools, "output_ranker", judges.models["output_ranker"])
        for pool in pools:
            pool.eligible[0].votes["margin"] = self._margin("output_ranker", judges)
            for own in pool.candidates:
                own.total = own.votes.get("output_ranker", 0) + own.votes.get("margin", 0)

    def _margin(self, role: Role, judges: Judges) -> float:
        return (
            self.margin if self.margin is not None else getattr(judges.models.get(role), "margin", 0)
        ) or 0

    def _is_idle(self, role: Role, judges: Judges) -> bool:
        idle = self.margin is None and judges.models[role].margin is None
        if idle and role not in self._warned:
            self._warned.add(role)
            log.warning(
                f"The {role} showed no gain on a dev set, so it changes nothing. See selector.margin."
            )
        return idle
