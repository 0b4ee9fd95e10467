"""Linear layers through oneDNN.

On x86, torch sends float32 products to MKL, which leaves much of an AMD processor idle and repacks the
weights on every call. oneDNN ships in the same wheel and does neither. Results agree to rounding.

torch offers it only through private operators, so each is tried before it is relied on. Where one is
missing or has changed, the layers stay torch's own.
"""

import platform
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

Module = TypeVar("Module", bound=nn.Module)

ROW_STEP = 16
UNPACKED_CALLS = 2  # packing costs more than it saves a job that small


def works(probe: Callable[[], Any]) -> bool:
    """Return whether a trial of oneDNN's operators runs here and gives a true value."""
    try:
        return platform.machine().lower() in ("x86_64", "amd64") and bool(probe())
    except (AttributeError, RuntimeError, TypeError):
        return False


@cache
def has_onednn() -> bool:
    return works(lambda: _linear(torch.ones(1, 2), _pack(torch.ones(1, 2)), torch.ones(1)) == 3)


@cache
def has_bfloat16() -> bool:
    return has_onednn() and works(lambda: torch.ops.mkldnn._is_mkldnn_bf16_supported())


def use_onednn(model: Module) -> Module:
    """Switch the model's linear layers in place. Its weights, and its work on other devices, are the same."""
    for module in model.modules():
        if type(module) is nn.Linear and has_onednn():
            module.__class__ = OneDnnLinear
    return model


class Packed(NamedTuple):
    version: tuple[int, int, torch.dtype]  # of the weights that were packed
    weight: Tensor
    bias: Tensor | None


class OneDnnLinear(nn.Linear):
    _calls = 0
    _packed: Packed | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        training, mixed = torch.is_grad_enabled(), torch.is_autocast_enabled("cpu")
        dtype = torch.get_autocast_dtype("cpu") if mixed else inputs.dtype
        fast_bfloat16 = mixed and dtype == torch.bfloat16 and has_bfloat16() and not training
        if not (inputs.is_cpu and (dtype == torch.float32 or fast_bfloat16)):
            return super().forward(inputs)
        rows = inputs.reshape(-1, self.in_features).to(dtype)
        if training:
            outputs = _Product.apply(rows, self.weight, self.bias)
        else:
            # Each new shape compiles a kernel, and a decoder's batch shrinks by ones.
            spare = -len(rows) % ROW_STEP if ROW_STEP < len(rows) < 512 else 0
            padded = F.pad(rows, (0, 0, 0, spare)) if spare else rows
            outputs = _linear(padded, *self._weights(dtype))[: len(rows)]
        return outputs.view(*inputs.shape[:-1], self.out_features)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_packed": None}  # oneDNN's layout cannot be copied or pickled

    def _weights(self, dtype: torch.dtype) -> tuple[Tensor, Tensor | None]:
        """Return weight and bias. Only frozen ones are packed: a fused optimizer hides its changes."""
        self._calls += 1
        if self.weight.requires_grad or self.weight.is_inference() or self._calls <= UNPACKED_CALLS:
            self._packed = None
            return self._cast(dtype)
        packed, version = self._packed, (self.weight.data_ptr(), self.weight._version, dtype)
        if packed is None or packed.version != version:
            weight, bias = self._cast(dtype)
            self._packed = packed = Packed(version, _pack(weight), bias)
        return packed.weight, packed.bias

    def _cast(self, dtype: torch.dtype) -> tuple[Tensor, Tensor | None]:
        return self.weight.to(dtype), None if self.bias is None else self.bias.to(dtype)


def _pack(weight: Tensor) -> Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight, 256)


def _linear(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(rows, weight)
        return _linear(rows, weight, bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (gradient,), (rows, weight) = gradients, ctx.saved_tensors
        for_rows, for_weight, for_bias = ctx.needs_input_grad
        return (
            _linear(gradient, weight.T) if for_rows else None,
            _linear(gradient.T, rows.T) if for_weight else None,
            gradient.sum(0) if for_bias else None,
        )
