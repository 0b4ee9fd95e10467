"""Where the work runs."""

import ctypes
import platform
from dataclasses import dataclass
from typing import Literal

import torch
from pydantic import PositiveInt

from qe_rank.errors import UserError


def keep_freed_memory() -> None:
    """Otherwise glibc hands each large tensor back to the kernel, and faults it in again next batch."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 1 << 30)
        ctypes.CDLL(None).mallopt(mmap_threshold, 1 << 27)


@dataclass
class Hardware:
    """`precision` applies to training alone: `auto` is bf16 on a GPU that has it, and else float32."""

    accelerator: Literal["auto", "cpu", "gpu"] = "auto"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    devices: PositiveInt = 1
    nodes: PositiveInt = 1
    threads: PositiveInt | None = None

    def __post_init__(self) -> None:
        gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
        if self.accelerator == "auto":
            self.accelerator = "gpu" if gpus else "cpu"
        if self.accelerator == "gpu" and gpus < self.devices:
            raise UserError(
                f"This run asks for {self.devices} GPU(s), and torch finds {gpus}. Try hardware=cpu."
            )
        if self.threads:
            torch.set_num_threads(self.threads)
        if self.precision == "auto":
            has_bf16 = self.accelerator == "gpu" and torch.cuda.is_bf16_supported(including_emulation=False)
            self.precision = "bfloat16" if has_bf16 else "float32"

    @property
    def device(self) -> str:
        return "cuda" if self.accelerator == "gpu" else "cpu"

    @property
    def ranks(self) -> int:
        return self.devices * self.nodes
