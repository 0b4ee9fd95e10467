"""Make objects from a config, checking each key against its constructor."""

import difflib
import inspect
from collections.abc import Iterable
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

Node = dict[str, Any]


class Settings(pydantic.BaseModel):
    """The config's top level. Each `Node` is checked when it is built."""

    model_config = STRICT

    task: Literal["estimator", "input_ranker", "output_ranker", "both_rankers"]
    seed: pydantic.NonNegativeInt
    evaluate_on: list[Literal["dev", "test"]]
    model: str | list[str] | None
    shard: pydantic.NonNegativeInt
    shards: pydantic.PositiveInt
    backbone: Node
    second_backbone: Node | None = None
    head: Node
    data: Node
    loss: Node
    optimizer: Node
    trainer: Node
    estimator: Node
    hardware: Node
    logger: Node
    paraphraser: Node
    translator: Node
    metric: Node
    second_metric: Node | None = None
    selector: Node

    @pydantic.model_validator(mode="after")
    def _complete_second_backbone(self) -> Self:
        """It is frozen, and otherwise like the first in all that it does not set."""
        if self.second_backbone:
            frozen = {"frozen": True, "tuned_layers": 0}
            self.second_backbone = self.backbone | {"revision": None} | self.second_backbone | frozen
        return self

    @property
    def models(self) -> list[str]:
        return [self.model] if isinstance(self.model, str) else self.model or []

    def factory(self, key: str, **context: Any) -> partial:
        """The node's `_target_` with its arguments bound. Of `context`, it gets what it names and lacks."""
        arguments = dict(getattr(self, key))
        try:
            target = get_object(arguments.pop("_target_"))
        except (ImportError, KeyError, ValueError) as error:
            raise UserError(f"{key}._target_ names nothing that can be imported: {error}") from error
        parameters = inspect.signature(target, eval_str=True).parameters
        refuse_unknown(arguments, parameters, f"{key}.")
        if missing := [name for name, value in flatten(arguments).items() if value == "???"]:
            raise UserError(f"Set {key}.{missing[0]}.")
        arguments |= {
            name: context[name] for name in context if name in parameters and not arguments.get(name)
        }
        fields: dict[str, Any] = {name: (_annotation(parameters[name]), ...) for name in arguments}
        checked = validate(pydantic.create_model(key, __config__=STRICT, **fields), arguments, f"{key}.")
        return partial(target, **dict(checked))

    def build(self, key: str, **context: Any) -> Any:
        return self.factory(key, **context)()


def read_settings(config: DictConfig) -> Settings:
    values: Any = OmegaConf.to_container(config, resolve=True)
    refuse_unknown(values, Settings.model_fields, "")
    return validate(Settings, values, "")


def refuse_unknown(keys: Iterable[str], known: Iterable[str], prefix: str) -> None:
    for key in sorted(set(keys) - set(known)):
        similar = difflib.get_close_matches(key, list(known), 1)
        hint = f"Did you mean {prefix}{similar[0]}?" if similar else f"Its keys are {', '.join(known)}."
        raise UserError(f"The config has no use for {prefix}{key}. {hint}")


def validate(model: type[pydantic.BaseModel], values: dict[str, Any], prefix: str) -> Any:
    try:
        return model.model_validate(values)
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        key = prefix + ".".join(map(str, problem["loc"]))
        raise UserError(f"{key}={problem['input']}: {problem['msg']}.") from error


def _annotation(parameter: inspect.Parameter) -> Any:
    return Any if parameter.annotation is parameter.empty else parameter.annotation
