"""The composed config, and how each of its nodes becomes an object."""

import difflib
import inspect
from collections.abc import Collection, Iterable
from functools import partial
from typing import Any, Literal, Self

import pydantic
from hydra.utils import get_object
from omegaconf import DictConfig, OmegaConf

from qe_rank.errors import UserError
from qe_rank.storage.runs import flatten

STRICT = pydantic.ConfigDict(
    extra="forbid", arbitrary_types_allowed=True, coerce_numbers_to_str=True, protected_namespaces=()
)

# Arguments of Lightning's Trainer that decide more than training, and their names under `hardware`.
HARDWARE_KEYS = {"accelerator": "accelerator", "devices": "devices", "num_nodes": "nodes"}

UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")  # pydantic's names for that error

Node = dict[str, Any]


class Config(pydantic.BaseModel):
    """The top level of conf/config.yaml. Each `Node` is checked when it is built."""

    model_config = STRICT

    task: Literal["estimator", "input_ranker", "output_ranker", "both_rankers"]
    seed: pydantic.NonNegativeInt
    evaluate_on: list[Literal["dev", "test"]]
    objective: str | None
    model: str | list[str] | None
    peers: dict[str, str | list[str] | dict[str, str | list[str]] | None] = {}
    shard: pydantic.NonNegativeInt
    shards: pydantic.PositiveInt
    backbone: Node
    second_backbone: Node | None = None
    head: Node
    data: Node
    loss: Node
    optimizer: Node
    trainer: Node
    callbacks: dict[str, Node | None] = {}
    estimator: Node
    hardware: Node
    logger: Node = {}
    paraphraser: Node
    translator: Node
    metric: Node
    second_metric: Node | None = None
    selector: Node
    checks: dict[str, Node | None] = {}

    @classmethod
    def read(cls, composed: DictConfig) -> Self:
        values: Any = OmegaConf.to_container(composed, resolve=True)
        refuse_unknown(values, cls.model_fields, "")
        return _validate(cls, values, "")

    @pydantic.model_validator(mode="after")
    def _complete(self) -> Self:
        """A second backbone is frozen, and otherwise like the first in all that it does not set."""
        if self.second_backbone:
            frozen = {"frozen": True, "tuned_layers": 0}
            self.second_backbone = self.backbone | {"revision": None} | self.second_backbone | frozen
        for key in HARDWARE_KEYS.keys() & self.trainer.keys():
            value = self.trainer.pop(key)
            self.hardware[HARDWARE_KEYS[key]] = "gpu" if value in ("cuda", "mps") else value
        return self

    @property
    def models(self) -> list[str]:
        return [self.model] if isinstance(self.model, str) else self.model or []

    def factory(self, key: str, **context: Any) -> partial:
        """Return a node's `_target_` with its arguments bound. See `bind`."""
        return bind(getattr(self, key), key, **context)

    def build(self, key: str, **context: Any) -> Any:
        return self.factory(key, **context)()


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
    checked = _validate(pydantic.create_model(key, __config__=STRICT, **fields), arguments, f"{key}.")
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


def _validate(model: type[pydantic.BaseModel], values: dict[str, Any], prefix: str) -> Any:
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
