"""What every way of choosing a translation takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from qe_rank.errors import UserError
from qe_rank.models.ensemble import Model
from qe_rank.models.scorer import Role
from qe_rank.ranking.stages import Stages
from qe_rank.text.checks import failure


@dataclass
class Candidate:
    """`input` is what was translated. `total` sums the weighted `votes`. One with a `fault` cannot win."""

    text: str
    origin: str
    input: str
    votes: dict[str, float] = field(default_factory=dict)
    total: float = 0.0
    fault: str | None = None


@dataclass
class Choice:
    """The winner is `candidates[index]`. A long source is translated in `pieces`, which have candidates."""

    source: str
    translation: str
    index: int | None
    reason: str
    candidates: list[Candidate]
    flags: list[str] = field(default_factory=list)
    pieces: list["Choice"] = field(default_factory=list)


@dataclass
class Pool:
    """One source's candidates, the baseline first, and translations that only bear witness, by kind."""

    source: str
    candidates: list[Candidate]
    witnesses: dict[str, list[str]] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for candidate in self.candidates:
            candidate.fault = failure(self.source, candidate.text) or failure(candidate.input, candidate.text)

    @property
    def eligible(self) -> list[Candidate]:
        """Those without a fault; or if there is none, the first that is not blank."""
        sound = [own for own in self.candidates if not own.fault]
        return sound or [min(self.candidates, key=lambda own: own.fault == "empty")]

    def ranked(self, weights: Mapping[Any, float]) -> list[Candidate]:
        """The eligible, best first. Of equal totals the earlier wins."""
        for own in self.candidates:
            own.total = sum(weight * own.votes.get(name, 0) for name, weight in weights.items())
        return sorted(self.eligible, key=lambda own: -own.total)

    def shorten(self, weights: Mapping[Any, float], count: int) -> None:
        """Leave only the best `count` different texts in the running."""
        ranked = self.ranked(weights)
        kept = list(dict.fromkeys(own.text for own in ranked))[:count]
        for own in ranked:
            if own.text not in kept and not own.fault:
                own.fault = "not shortlisted"

    def choose(self, weights: Mapping[Any, float]) -> Choice:
        winner, first = self.ranked(weights)[0], self.candidates[0]
        if winner is first:
            reason = "no other candidate is ahead of the first"
        elif first.fault:
            reason = f"the first candidate is {first.fault}, and this has the highest total of the rest"
        else:
            leads = {
                name: weights[name] * (winner.votes.get(name, 0) - first.votes.get(name, 0))
                for name in weights
            }
            most = max(leads, key=leads.__getitem__)
            reason = (
                f"it leads the first candidate by {winner.total - first.total:.3g}, most of all on {most}"
            )
        return self.choice(winner, reason)

    def choice(self, winner: Candidate, reason: str) -> Choice:
        index = next(place for place, own in enumerate(self.candidates) if own is winner)
        flags = [*self.flags, winner.fault] if winner.fault else self.flags
        return Choice(self.source, winner.text, index, reason, self.candidates, flags)


class Judges:
    """The trained models at hand. Unless an estimator is among them, `default` loads one if needed."""

    def __init__(self, models: Mapping[Role, Model], default: Callable[[], Model], device: str) -> None:
        self.models, self._default, self.device = models, default, device

    @cached_property
    def estimator(self) -> Model:
        return self.models.get("estimator") or self._default()

    def loaded(self) -> list[Model]:
        used: dict[Role, Model] = {"estimator": self.estimator} if "estimator" in vars(self) else {}
        return list({**self.models, **used}.values())

    def ranker(self, role: Role) -> Model:
        if role not in self.models:
            raise UserError(f"This selector needs a model, a trained {role.replace('_', ' ')}.")
        return self.models[role]


class Strategy(ABC):
    """A whole way from sources to chosen translations."""

    @property
    def uses_paraphrases(self) -> bool:
        return True

    @abstractmethod
    def select(self, sources: Sequence[str], stages: Stages, judges: Judges) -> list[Choice]:
        """Ask for whatever candidates it needs, and choose."""

    @abstractmethod
    def rerank(self, pools: Sequence[Pool], judges: Judges) -> list[Choice]:
        """Choose among candidates that were made elsewhere."""


def cast_votes(pools: Sequence[Pool], name: str, model: Model) -> None:
    """Give the model's score to each candidate that could win. One that it alone cannot read is out."""
    contests = [(pool, pool.eligible) for pool in pools if len({own.text for own in pool.eligible}) > 1]
    rows = [
        (pool.source, own.text) if model.role == "estimator" else (pool.source, own.input, own.text)
        for pool, rivals in contests
        for own in rivals
    ]
    readings = iter(model.read(rows))
    for pool, rivals in contests:
        scores = [next(readings).score for _ in rivals]
        if all(score is None for score in scores):
            pool.flags = ["unreadable"]
            continue
        for own, score in zip(rivals, scores, strict=True):
            if score is None:
                own.fault = "unreadable"
            else:
                own.votes[name] = score
