"""Keep the arguments of `translator.command`, any of which could be a key, out of all that a run stores."""

from typing import Any

from qe_rank.generation.command import hide_arguments
from qe_rank.storage.fingerprints import fingerprint


def storable_config(config: dict[str, Any]) -> dict[str, Any]:
    translator = config.get("translator")
    if not isinstance(translator, dict) or "command" not in translator:
        return config
    return config | {"translator": translator | {"command": hide_arguments(str(translator["command"]))}}


def storable_override(override: str) -> str:
    key, _, value = override.partition("=")
    sets_command = key.lstrip("+") == "translator.command" or (
        key.lstrip("+") == "translator" and "command:" in value
    )
    return f"{key}=hidden-{fingerprint(value)[:8]}" if sets_command and " " in value else override
