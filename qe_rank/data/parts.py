"""One part of a mix, and making it from its config."""

from dataclasses import dataclass
from typing import Any

from qe_rank.data.corpus import LabelledCorpus
from qe_rank.data.user_corpus import UserCorpus
from qe_rank.data.user_labels import UserLabels
from qe_rank.errors import UserError
from qe_rank.runtime.binding import bind


@dataclass(frozen=True)
class Part:
    """A corpus in a mix.

    Args:
        corpus: Its rows, and its limits.
        weight: Of each row in the loss; 1 if not given. With 0, the part serves only for dev and test.
    """

    corpus: LabelledCorpus
    weight: float | None = None


def build_part(name: str, config: dict[str, Any]) -> Part:
    """Make the corpus that `_target_` names, checking each key against its constructor."""
    key, weight = f"data.parts.{name}", config.get("weight")
    if weight is not None and not (isinstance(weight, int | float) and weight >= 0):
        raise UserError(f"{key}.weight must be a number, 0 or more.")
    corpus = bind({"limit": {}} | config, key, other_keys=["weight"])()
    corpus = UserLabels(corpus) if isinstance(corpus, UserCorpus) else corpus
    if not isinstance(corpus, LabelledCorpus):
        raise UserError(f"{key} has no translations with scores, so it cannot be in a mix.")
    return Part(corpus, None if weight is None else float(weight))
