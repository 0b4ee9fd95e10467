"""How Lightning uses the hardware."""

from typing import Any

from lightning.pytorch.plugins.environments import LightningEnvironment
from lightning.pytorch.utilities import rank_zero_only

from qe_rank.runtime.hardware import Hardware


def is_first_rank() -> bool:
    """Under DDP the other ranks only train. The first also saves, evaluates and reports."""
    return rank_zero_only.rank == 0  # type: ignore[attr-defined]


def trainer_options(hardware: Hardware) -> dict[str, Any]:
    return {
        "accelerator": hardware.accelerator,
        "devices": hardware.devices,
        "num_nodes": hardware.nodes,
        "precision": "bf16-mixed" if hardware.precision == "bfloat16" else "32-true",
        # Some backbones have weights that only pretraining used, such as XLNet's mask embedding.
        "strategy": "ddp_find_unused_parameters_true" if hardware.ranks > 1 else "auto",
        # Left to itself, Lightning would take a lone job under Slurm for one rank of many.
        "plugins": None if hardware.ranks > 1 else [LightningEnvironment()],
    }
