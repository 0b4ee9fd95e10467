"""Low-rank adapters (LoRA; Hu et al., 2022), which tune a layer and leave only a few numbers to save."""

from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from qe_rank.runtime.int8 import Int8Passage, use_int8
from qe_rank.runtime.onednn import use_onednn
from qe_rank.runtime.precision import Precision


class Adapter(nn.Module):
    """A frozen linear layer, plus the trained product `up @ down`.

    Outside training the two are merged, so an adapter costs no time.

    Args:
        frozen: The pretrained layer.
        rank: The inner size of the product.
        precision: With int8, the frozen layer runs so in training, and the merged layer outside it.
    """

    def __init__(self, frozen: nn.Linear, rank: int, precision: Precision) -> None:
        super().__init__()
        self.frozen, self.precision = frozen, precision
        self.down = nn.Parameter(torch.zeros(rank, frozen.in_features))
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))
        self._derived: dict[str, Any] = {}  # what is computed from the weights, until they may have changed
        self.register_load_state_dict_post_hook(lambda adapter, _: adapter._derived.clear())

    def randomise(self) -> None:
        """Ready a new adapter for training. `up` stays zero, so it starts as the frozen layer."""
        bound = self.frozen.in_features**-0.5
        nn.init.uniform_(self.down, -bound, bound)

    def train(self, mode: bool = True) -> Self:
        if mode:
            self._derived.clear()
        return super().train(mode)

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training or torch.is_grad_enabled()):
            return self._merged()(inputs)
        rows = inputs.flatten(0, -2)
        if self.precision == "int8" and "int8" not in self._derived:
            self._derived["int8"] = Int8Passage(self.frozen)
        outputs = self._derived.get("int8", self.frozen)(rows)
        return torch.addmm(outputs, F.linear(rows, self.down), self.up.T).unflatten(0, inputs.shape[:-1])

    def _merged(self) -> nn.Linear:
        key = f"merged on {self.up.device}"
        if key not in self._derived:
            merged = use_onednn(nn.Linear(self.frozen.in_features, self.frozen.out_features, device="meta"))
            with torch.autocast(self.up.device.type, enabled=False):
                weight = torch.addmm(self.frozen.weight, self.up, self.down)
            merged.weight, merged.bias = nn.Parameter(weight, requires_grad=False), self.frozen.bias
            if self.precision == "int8":
                use_int8(merged)
            self._derived[key] = merged
        return self._derived[key]


def add_adapters(layers: nn.Module, rank: int, precision: Precision) -> None:
    """Put an adapter around each linear layer, in place."""
    for name, module in list(layers.named_modules()):
        if isinstance(module, nn.Linear):
            layers.set_submodule(name, Adapter(module, rank, precision))


def adapters_of(layers: nn.Module) -> dict[str, Adapter]:
    """Return the adapters by name. A layer has six: query, key, value, their merge, and two feed-forward."""
    return {name: module for name, module in layers.named_modules() if isinstance(module, Adapter)}
