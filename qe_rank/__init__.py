"""Estimate the quality of machine translation, and rank a translator's inputs and outputs."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qe_rank.errors import UserError
from qe_rank.runtime.imports import collector_paused

if TYPE_CHECKING:
    from qe_rank.api import Assessment, Choice, Summary, compare, rerank, score, translate
    from qe_rank.models.scorer import Scorer

__all__ = ["Assessment", "Choice", "Summary", "UserError", "compare", "load", "rerank", "score", "translate"]


def load(folder: str | Path = "shipped", device: str = "cpu") -> Scorer:
    """Open the shipped estimator, or a run's saved model, ready to `score` texts."""
    with collector_paused():
        from qe_rank.models.saving import load_scorer, model_folders

        found, *others = model_folders(folder)
        return load_scorer(Path(folder) if others else found, device=device)


def __getattr__(name: str) -> Any:
    """Import the rest on first use: torch is slow to import, and `--help` needs none of it."""
    if name not in __all__:
        raise AttributeError(f"module 'qe_rank' has no attribute {name!r}")
    with collector_paused():
        return getattr(import_module("qe_rank.api"), name)
