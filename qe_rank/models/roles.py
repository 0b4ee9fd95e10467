"""The three jobs that a scorer can have, and the texts that it reads for each."""

from typing import Literal

from qe_rank.models.tokens import Texts
from qe_rank.text.values import Segment

Role = Literal["estimator", "input_ranker", "output_ranker"]

# Fields of `Segment`, in the order that the backbone gets them.
ROLES: dict[Role, tuple[str, ...]] = {
    "estimator": ("source", "translation"),
    "input_ranker": ("source", "paraphrase"),
    "output_ranker": ("source", "paraphrase", "translation"),
}


def texts_for(role: Role, segment: Segment) -> Texts:
    return tuple(getattr(segment, name) for name in ROLES[role])
