"""What a run records about itself, and the fingerprint that tells it from every other."""

import inspect
import platform
import sys
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

from qe_rank.experiments.config import Config
from qe_rank.experiments.placement import Placement
from qe_rank.experiments.secrets import storable_config
from qe_rank.storage.fingerprints import fingerprint, fingerprint_files
from qe_rank.storage.runs import FORMAT_VERSION, NEUTRAL_KEYS, flatten

PACKAGES = ("qe_rank", "torch", "lightning", "transformers", "datasets", "hydra-core", "sacrebleu", "numpy")


def describe_run(
    command: str, config: Config, inputs: dict[str, Any], placement: Placement
) -> dict[str, Any]:
    """Return the content of run.json. Its fingerprint covers the config, data, models and code."""
    values = storable_config(config.model_dump())
    decisive = {key: value for key, value in flatten(values).items() if not key.startswith(NEUTRAL_KEYS)}
    inputs = inputs | {"code": _code_fingerprint(decisive)}
    return {
        "format_version": FORMAT_VERSION,
        "command": command,
        "fingerprint": fingerprint([command, decisive, inputs]),
        "name": placement.name,
        "job": placement.number,
        "choices": placement.choices,
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "seed": config.seed,
        "config": values,
        "inputs": inputs,
        "versions": {"python": platform.python_version()}
        | {name: metadata.version(name) for name in PACKAGES},
    }


def _code_fingerprint(config: dict[str, Any]) -> str:
    """Hash qe_rank, bar its reporting, and the modules that define components from elsewhere."""
    package = Path(__file__).parents[1]
    files = sorted(file for file in package.rglob("*.py") if file.parent.name != "reporting")
    modules = {value.rpartition(".")[0] for key, value in config.items() if key.endswith("._target_")}
    for name in sorted(modules & sys.modules.keys()):
        if not name.startswith("qe_rank.") and (file := inspect.getsourcefile(sys.modules[name])):
            files.append(Path(file))
    return fingerprint_files(files)
