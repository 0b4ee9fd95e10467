"""Frozen linear layers in 8-bit integers, which a CPU multiplies two to four times as fast as float32.

Each token's activations have a scale of their own, so that no result depends on the rest of its batch.
Rounding to integers magnifies the smallest change in an input, so for that to hold, the attention between
these layers must not depend on its padding even in the last bit.
"""

from functools import cache, cached_property
from typing import Any

import torch
from torch import Tensor, nn

from qe_rank.runtime.onednn import works

ZERO_POINT = 128
LARGEST_WEIGHT = 63  # AVX2 adds two products in 16 bits, which larger weights could overflow


class Int8Linear(nn.Linear):
    """Keeps its float32 weights, so the model is saved as it was loaded, and can move to a GPU."""

    @cached_property
    def _quantised(self) -> tuple[Tensor, Tensor, Tensor]:
        """The packed weights, and the scale and zero point of each output."""
        scales = _row_scales(self.weight, LARGEST_WEIGHT)
        packed = torch.ops.onednn.qlinear_prepack((self.weight / scales).round_().to(torch.int8), None)
        return packed, scales[:, 0], torch.zeros(len(scales), dtype=torch.long)

    def forward(self, inputs: Tensor) -> Tensor:
        if not inputs.is_cpu:
            return super().forward(inputs)
        rows = inputs.reshape(-1, self.in_features).float()
        scales = _row_scales(rows, ZERO_POINT - 1)
        # Flipping the sign bit adds the zero point. Torch's own cast to unsigned bytes is five times slower.
        integers = (rows / scales).round_().to(torch.int8).view(torch.uint8).bitwise_xor_(ZERO_POINT)
        outputs = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, ZERO_POINT, *self._quantised, None, 1.0, 0, torch.float32, "none", [], ""
        )
        if self.bias is None:
            outputs.mul_(scales)
        else:
            torch.addcmul(self.bias, outputs, scales, out=outputs)
        return outputs.view(*inputs.shape[:-1], self.out_features)


class Int8Passage:
    """A frozen layer that gradients pass back through, in int8 both ways (Wortsman et al., 2023)."""

    def __init__(self, frozen: nn.Linear) -> None:
        self.forwards = _layer_of(frozen.weight, frozen.bias)
        self.backwards = _layer_of(frozen.weight.T.contiguous(), None)

    def __call__(self, inputs: Tensor) -> Tensor:
        return _Passing.apply(inputs, self)


class _Passing(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, passage: Int8Passage) -> Tensor:
        ctx.passage = passage
        return passage.forwards(inputs)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.passage.backwards(*gradients), None


def _layer_of(weight: Tensor, bias: nn.Parameter | None) -> Int8Linear:
    layer = Int8Linear(weight.shape[1], len(weight), bias=False, device="meta")
    layer.weight = nn.Parameter(weight, requires_grad=False)
    layer.register_parameter("bias", bias)
    return layer


def _row_scales(rows: Tensor, largest: int) -> Tensor:
    """Return [rows, 1]: what each row must be divided by, so that no value's size exceeds `largest`."""
    peaks = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    return peaks.clamp_(min=1e-30).div_(largest)


@cache
def has_int8() -> bool:
    return works(lambda: abs(_layer_of(torch.ones(1, 2), None)(torch.ones(1, 2)).item() - 2) < 0.01)


def use_int8(model: nn.Module) -> None:
    """Switch a frozen model's linear layers in place. Ask `has_int8` first."""
    for module in model.modules():
        if isinstance(module, nn.Linear):
            module.__class__ = Int8Linear
