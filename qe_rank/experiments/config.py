"""The composed config."""

from functools import partial
from typing import Any, Literal, Self

import pydantic
from omegaconf import DictConfig, OmegaConf

from qe_rank.runtime.binding import STRICT, Node, bind, refuse_unknown, validate

# Arguments of Lightning's Trainer that decide more than training, and their names under `hardware`.
HARDWARE_KEYS = {"accelerator": "accelerator", "devices": "devices", "num_nodes": "nodes"}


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
        return validate(cls, values, "")

    @pydantic.model_validator(mode="after")
    def _complete(self) -> Self:
        """A second backbone is frozen, and otherwise like the first in all that it does not set."""
        if self.second_backbone:
            frozen = {"frozen": True, "tuned_layers": 0, "adapter_rank": None}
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
