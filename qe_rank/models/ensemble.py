"""Several estimators as one."""

from collections.abc import Iterable, Sequence
from statistics import fmean

import torch

from qe_rank.errors import UserError
from qe_rank.models.scorer import Reading, Role, Scorer, Survey
from qe_rank.models.tokens import Row


class Ensemble:
    """The mean of its members' scores. They may differ in seed, head or backbone."""

    role: Role = "estimator"
    margin = None

    def __init__(self, members: Sequence[Scorer]) -> None:
        self.members = members
        self.label_mean = torch.stack([member.label_mean for member in members]).mean()
        self.reads_log_probabilities = any(member.reads_log_probabilities for member in members)

    def predict(self, rows: Sequence[Row]) -> list[float]:
        return list(map(fmean, zip(*(member.predict(rows) for member in self.members), strict=True)))

    def read(self, rows: Sequence[Row]) -> list[Reading]:
        """A member that cannot read a row has no say in it."""
        readings = []
        for own in zip(*(member.read(rows) for member in self.members), strict=True):
            scores = [reading.score for reading in own if reading.score is not None]
            readings.append(
                Reading(fmean(scores) if scores else None, max(reading.pieces for reading in own))
            )
        return readings

    def survey(self, rows: Iterable[tuple[int, Row]], name: str) -> Survey:
        """That of the member which reads least."""
        rows = list(rows)
        surveys = [member.survey(rows, name) for member in self.members]
        return max(surveys, key=lambda survey: (survey.unknown_share, len(survey.cut)))


Model = Scorer | Ensemble


def members(model: Model) -> Sequence[Scorer]:
    return model.members if isinstance(model, Ensemble) else [model]


def by_role(scorers: Sequence[Scorer]) -> dict[Role, Model]:
    models: dict[Role, Model] = {}
    for role in dict.fromkeys(scorer.role for scorer in scorers):
        own = [scorer for scorer in scorers if scorer.role == role]
        if len(own) > 1 and role != "estimator":
            raise UserError(f"These models include {len(own)} of the role {role}. To compare them, use -m.")
        models[role] = Ensemble(own) if len(own) > 1 else own[0]
    return models
