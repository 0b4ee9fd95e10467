"""Several estimators as one."""

from collections.abc import Iterable, Sequence
from statistics import fmean

import torch

from qe_rank.errors import UserError
from qe_rank.models.coverage import Coverage
from qe_rank.models.roles import Role
from qe_rank.models.scorer import Scorer
from qe_rank.text.values import Prediction, Segment


class Ensemble:
    """Gives the mean of its members' scores. They may differ in seed, head or backbone."""

    role: Role = "estimator"
    margin = None

    def __init__(self, members: Sequence[Scorer]) -> None:
        self.members = members
        self.label_mean = torch.stack([member.label_mean for member in members]).mean()
        self.reads_log_probabilities = any(member.reads_log_probabilities for member in members)

    def predict(self, segments: Sequence[Segment]) -> list[float]:
        return list(map(fmean, zip(*(member.predict(segments) for member in self.members), strict=True)))

    def read(self, segments: Sequence[Segment]) -> list[Prediction]:
        return list(map(_combine, zip(*(member.read(segments) for member in self.members), strict=True)))

    def coverage(self, numbered: Iterable[tuple[int, Segment]], name: str) -> Coverage:
        """Return the coverage of the member that reads least."""
        numbered = list(numbered)
        coverages = [member.coverage(numbered, name) for member in self.members]
        return max(coverages, key=lambda coverage: (coverage.unknown_share, len(coverage.cut_rows)))


def _combine(predictions: Sequence[Prediction]) -> Prediction:
    """A member that cannot read the segment has no say. The errors are those of the first that finds any."""
    scores = [prediction.score for prediction in predictions if prediction.score is not None]
    if not scores:
        return predictions[0]
    errors = next((prediction.errors for prediction in predictions if prediction.errors), [])
    in_pieces = any("pieces" in prediction.flags for prediction in predictions)
    return Prediction(fmean(scores), errors, ["pieces"] if in_pieces else [])


Model = Scorer | Ensemble


def members(model: Model) -> Sequence[Scorer]:
    return model.members if isinstance(model, Ensemble) else [model]


def by_role(scorers: Sequence[Scorer]) -> dict[Role, Model]:
    """Sort scorers by their role. Several estimators become an ensemble."""
    models: dict[Role, Model] = {}
    for role in dict.fromkeys(scorer.role for scorer in scorers):
        alike = [scorer for scorer in scorers if scorer.role == role]
        if len(alike) > 1 and role != "estimator":
            raise UserError(f"These models include {len(alike)} of the role {role}. To compare them, use -m.")
        models[role] = Ensemble(alike) if len(alike) > 1 else alike[0]
    return models
