"""The number formats in which frozen weights can run."""

from typing import Literal

import torch

from qe_rank.runtime.int8 import has_int8

Precision = Literal["float32", "bfloat16", "int8"]


def available(precision: Precision, device: str | torch.device) -> Precision:
    """Return the precision that will run. int8 needs an x86 processor, and elsewhere float32 stands in."""
    if precision == "int8" and not (torch.device(device).type == "cpu" and has_int8()):
        return "float32"
    return precision


def weights_dtype(precision: Precision) -> torch.dtype:
    """Return what to load a model in. int8 is made from float32."""
    return torch.bfloat16 if precision == "bfloat16" else torch.float32
