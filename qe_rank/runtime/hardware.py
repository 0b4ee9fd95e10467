"""Where the work runs."""

import os
from dataclasses import dataclass
from typing import Literal

import torch
from pydantic import PositiveInt

from qe_rank.errors import UserError


@dataclass
class Hardware:
    """The devices of one job.

    Args:
        accelerator: `auto` takes an NVIDIA GPU if there is one. `gpu` also takes Apple's.
        precision: That of training alone. `auto` is bfloat16 on a GPU that has it, and otherwise float32.
        devices: GPUs on each node, or processes on a CPU.
        nodes: Machines that share the job.
        threads: How many torch uses on a CPU, if not its own choice.
    """

    accelerator: Literal["auto", "cpu", "gpu"] = "auto"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    devices: PositiveInt = 1
    nodes: PositiveInt = 1
    threads: PositiveInt | None = None

    def __post_init__(self) -> None:
        self._has_cuda = torch.cuda.is_available()
        if self.accelerator == "auto":
            self.accelerator = "gpu" if self._has_cuda else "cpu"
        gpus = torch.cuda.device_count() if self._has_cuda else int(torch.backends.mps.is_available())
        if self.accelerator == "gpu" and gpus < self.devices:
            raise UserError(
                f"This run asks for {self.devices} GPU(s), and torch finds {gpus}. Try hardware=cpu."
            )
        if self.threads:
            torch.set_num_threads(self.threads)
        if self.precision == "auto":
            on_cuda = self.accelerator == "gpu" and self._has_cuda
            has_bfloat16 = on_cuda and torch.cuda.is_bf16_supported(including_emulation=False)
            self.precision = "bfloat16" if has_bfloat16 else "float32"

    @property
    def device(self) -> str:
        """This process's device. Under DDP it is the GPU that Lightning will give its rank."""
        if self.accelerator == "cpu":
            return "cpu"
        if not self._has_cuda:
            return "mps"
        if self.devices == 1:
            return "cuda"
        return f"cuda:{os.environ.get('LOCAL_RANK') or os.environ.get('SLURM_LOCALID') or 0}"

    @property
    def ranks(self) -> int:
        return self.devices * self.nodes
