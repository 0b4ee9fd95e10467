"""Keep the models that were used last in memory."""

import threading
from functools import lru_cache
from pathlib import Path

from qe_rank.models.saving import load_scorer, model_folders
from qe_rank.models.scorer import Scorer
from qe_rank.runtime.precision import Precision
from qe_rank.storage.fingerprints import fingerprint_file_states

KEPT_MODELS = 4

_lock = threading.Lock()


def shared_scorers(name: str | Path, *, precision: Precision | None, device: str) -> list[Scorer]:
    """Return the models in a run's or a model's folder. Each loads again only if its files change."""
    with _lock:
        return [_load(folder, _file_states(folder), precision, device) for folder in model_folders(name)]


def _file_states(folder: Path) -> str:
    return fingerprint_file_states(folder / name for name in ("model.json", "head.safetensors", "backbone"))


@lru_cache(KEPT_MODELS)
def _load(folder: Path, file_states: str, precision: Precision | None, device: str) -> Scorer:
    return load_scorer(folder, precision=precision, device=device)
