"""Frozen linear layers in 8-bit integers, which a CPU multiplies about twice as fast as float32.

Each token's activations have a scale of their own, so that no result depends on the rest of its batch.
"""

from functools import cache, cached_property

import torch
from torch import Tensor, nn

from qe_rank.errors import UserError
from qe_rank.runtime.onednn import works

ZERO_POINT = 128
LARGEST_WEIGHT = 63  # AVX2 adds two products in 16 bits, which larger weights could overflow


class Int8Linear(nn.Linear):
    """Keeps its float32 weights, so the model is saved as it was loaded."""

    @cached_property
    def _quantised(self) -> tuple[Tensor, Tensor, Tensor]:
        """The packed weights, and the scale and zero point of each output."""
        scales = self.weight.abs().amax(1).clamp(min=1e-12) / LARGEST_WEIGHT
        integers = (self.weight / scales[:, None]).round().to(torch.int8)
        packed = torch.ops.onednn.qlinear_prepack(integers, None)
        return packed, scales, torch.zeros_like(scales, dtype=torch.long)

    def forward(self, inputs: Tensor) -> Tensor:
        if not inputs.is_cpu:
            raise UserError("backbone.precision=int8 is for a CPU. On a GPU, use bfloat16.")
        rows = inputs.reshape(-1, self.in_features).float()
        scales = rows.abs().amax(1, keepdim=True).clamp(min=1e-12) / (ZERO_POINT - 1)
        integers = (rows / scales).add_(ZERO_POINT + 0.5).to(torch.uint8)
        outputs = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, ZERO_POINT, *self._quantised, None, 1.0, 0, torch.float32, "none", [], ""
        ).mul_(scales)
        if self.bias is not None:
            outputs += self.bias
        return outputs.view(*inputs.shape[:-1], self.out_features)


@cache
def has_int8() -> bool:
    def probe() -> bool:
        layer = Int8Linear(2, 1, bias=False, device="meta")
        layer.weight = nn.Parameter(torch.ones(1, 2), requires_grad=False)
        return abs(layer(torch.ones(1, 2)).item() - 2) < 0.01

    return works(probe)


def use_int8(model: nn.Module) -> None:
    """Switch a frozen model's linear layers in place."""
    if not has_int8():
        raise UserError("This processor or this torch lacks the int8 operators. Use precision=float32.")
    for module in model.modules():
        if isinstance(module, nn.Linear):
            module.__class__ = Int8Linear
