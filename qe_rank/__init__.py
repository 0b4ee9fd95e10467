"""Estimate the quality of machine translation, and rank a translator's inputs and outputs."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from qe_rank.errors import UserError

if TYPE_CHECKING:
    from qe_rank.models.scorer import Scorer

__all__ = ["UserError", "load"]


def load(folder: str | Path, device: str = "cpu") -> Scorer:
    """Open a saved model, such as a run's `model/` folder, ready to `score` texts."""
    from qe_rank.models.saving import load_scorer  # torch is slow to import, and `--help` needs none of it

    return load_scorer(Path(folder)).to(device)
