"""How a node of the config becomes an object, with its keys checked against the constructor."""

import difflib
import inspect
from collections.abc import Collection, Iterable
from functools import partial
from typing import Any

import pydantic
from hydra.utils import get_object

from qe_rank.errors import UserError
from qe_rank.storage.runs import flatten

STRICT = pydantic.ConfigDict(
    extra="forbid", arbitrary_types_allowed=True, coerce_numbers_to_str=True, protected_namespaces=()
)

UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")  # pydantic's names for that error

Node = dict[str, Any]


def bind(node: Node, key: str, *, other_keys: Collection[str] = (), **context: Any) -> partial:
    """Return a node's `_target_` with its arguments bound, once they are checked against its annotations.

    Args:
        node: A `_target_`, and its arguments.
        key: Where the node is in the config, for messages.
        other_keys: Keys of the node that are not meant for its target.
        context: Values that the target gets if it has parameters of these names, and the node sets none.
    """
    arguments = {name: value for name, value in node.items() if name not in other_keys}
    try:
        target = get_object(arguments.pop("_target_"))
    except (ImportError, KeyError, ValueError) as error:
        raise UserError(f"{key}._target_ names nothing that can be imported: {error}") from error
    parameters = inspect.signature(target, eval_str=True).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        refuse_unknown(arguments, [*parameters, *other_keys], f"{key}.")
    if missing := [name for name, value in flatten(arguments).items() if value == "???"]:
        raise UserError(f"Set {key}.{missing[0]}.")
    annotations = {name: _annotation(parameters.get(name)) for name in (*arguments, *context)}
    arguments = {name: _build_nested(value, f"{key}.{name}") for name, value in arguments.items()}
    arguments |= {name: context[name] for name in context if name in parameters and not arguments.get(name)}
    fields: dict[str, Any] = {name: (annotations[name], ...) for name in arguments}
    checked = validate(pydantic.create_model(key, __config__=STRICT, **fields), arguments, f"{key}.")
    return partial(target, **dict(checked))


def refuse_unknown(keys: Iterable[str], known: Iterable[str], prefix: str) -> None:
    for key in sorted(set(keys) - set(known)):
        similar = difflib.get_close_matches(key, list(known), 1)
        hint = f"Did you mean {prefix}{similar[0]}?" if similar else f"Its keys are {', '.join(known)}."
        raise UserError(f"The config has no use for {prefix}{key}. {hint}")


def _build_nested(value: Any, key: str) -> Any:
    """Build every node with a `_target_` inside an argument, such as a trainer's profiler."""
    if isinstance(value, list):
        return [_build_nested(item, f"{key}.{place}") for place, item in enumerate(value)]
    if not isinstance(value, dict) or key.startswith("data."):  # a mix builds its parts, which have weights
        return value
    if "_target_" in value:
        return bind(value, key)()
    return {name: _build_nested(item, f"{key}.{name}") for name, item in value.items()}


def validate(model: type[pydantic.BaseModel], values: dict[str, Any], prefix: str) -> Any:
    try:
        return model.model_validate(values)
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        key = prefix + ".".join(map(str, problem["loc"]))
        # The value of an unknown key may be a secret, so neither the message nor the traceback repeats it.
        is_plain = isinstance(problem["input"], str | int | float) and problem["type"] not in UNKNOWN_KEY
        shown = f"{key}={problem['input']}" if is_plain else key
        raise UserError(f"{shown}: {problem['msg']}.") from None


def _annotation(parameter: inspect.Parameter | None) -> Any:
    return Any if parameter is None or parameter.annotation is parameter.empty else parameter.annotation
