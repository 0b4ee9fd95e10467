"""What generators and voters may draw on."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from qe_rank.errors import UserError
from qe_rank.models.roles import Role
from qe_rank.ranking.stages import Stages
from qe_rank.text.checks.base import Checklist
from qe_rank.text.values import Prediction, Segment

log = logging.getLogger(__name__)


class Reader(Protocol):
    """As much of a trained model as selection needs."""

    @property
    def margin(self) -> float | None: ...

    def read(self, segments: Sequence[Segment]) -> list[Prediction]: ...


@dataclass
class Resources:
    """The models and the translator behind one selection.

    Args:
        models: The trained models, by role.
        stages: The translator and paraphraser. None when candidates were made elsewhere.
        device: Where any further model should run.
        checks: Those that candidates must pass in a user's job. Experiments have none.
        languages: The source's and the target's, if candidates are generated.
    """

    models: Mapping[Role, Reader]
    stages: Stages | None = None
    device: str = "cpu"
    checks: Checklist | None = None
    languages: tuple[str | None, str | None] = (None, None)
    _idle_roles: set[Role] = field(default_factory=set, init=False)

    def model(self, role: Role) -> Reader:
        if role not in self.models:
            raise UserError(f"This selector needs a model, a trained {role.replace('_', ' ')}.")
        return self.models[role]

    def require_stages(self) -> Stages:
        """Return the stages, which a generator cannot do without."""
        if not self.stages:
            raise UserError("This selector needs samples or paraphrases, which only `translate` can get.")
        return self.stages

    def margin(self, role: Role, given: float | None) -> float | None:
        """Return the lead that a ranker needs to leave the baseline, or None if it should change nothing.

        Unless a margin is `given`, it is the one that the ranker found on its dev set.
        """
        saved = self.model(role).margin
        if given is None and saved is None and role not in self._idle_roles:
            self._idle_roles.add(role)
            log.warning(
                f"The {role} showed no gain on a dev set, so it changes nothing. See selector.margin."
            )
        return saved if given is None else given
