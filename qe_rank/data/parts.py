"""One part of a mix, and making it from its config."""

import inspect
import pkgutil
from dataclasses import dataclass
from typing import Any

import pydantic

from qe_rank.data.corpus import LabelledCorpus
from qe_rank.data.user_corpus import UserCorpus
from qe_rank.data.user_labels import UserLabels
from qe_rank.errors import UserError

STRICT = pydantic.ConfigDict(extra="forbid", arbitrary_types_allowed=True, coerce_numbers_to_str=True)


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
    key = f"data.parts.{name}"
    arguments: dict[str, Any] = {"limit": {}, "weight": None} | config
    try:
        target = pkgutil.resolve_name(arguments.pop("_target_"))
    except (ImportError, AttributeError, KeyError, ValueError) as error:
        raise UserError(f"{key}._target_ names nothing that can be imported: {error}") from error
    fields: dict[str, Any] = {
        title: (
            Any if parameter.annotation is parameter.empty else parameter.annotation,
            ... if parameter.default is parameter.empty else parameter.default,
        )
        for title, parameter in inspect.signature(target, eval_str=True).parameters.items()
    }
    fields["weight"] = (pydantic.NonNegativeFloat | None, None)
    try:
        checked = dict(pydantic.create_model(name, __config__=STRICT, **fields).model_validate(arguments))
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"{key}.{'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from error
    weight = checked.pop("weight")
    corpus = target(**checked)
    corpus = UserLabels(corpus) if isinstance(corpus, UserCorpus) else corpus
    if not isinstance(corpus, LabelledCorpus):
        raise UserError(f"{key} has no translations with scores, so it cannot be in a mix.")
    return Part(corpus, weight)
