"""Compose the config, hand the jobs to Hydra's launcher, and sum up."""

import logging
import re
from argparse import Namespace
from functools import partial
from typing import Any

from hydra import compose, initialize_config_module
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from qe_rank.commands.console import show_messages
from qe_rank.errors import UserError
from qe_rank.storage import fingerprint

log = logging.getLogger(__name__)

CONFIG = "config"


def launch(arguments: Namespace) -> int:
    show_messages()
    with initialize_config_module("qe_rank.conf", version_base="1.3"):
        try:
            return _launch(arguments)
        except OverrideParseException as error:
            example = "\"data.train='my files/été'\""
            raise UserError(
                f"Cannot parse {error.override}. Quote odd values twice, as in {example}."
            ) from error
        except (HydraException, OmegaConfBaseException) as error:
            raise UserError(str(error).partition("Config search path")[0].strip()) from error


def _launch(arguments: Namespace) -> int:
    command = arguments.command
    overrides = [f"hydra.job.name={default_name(command, arguments.overrides)}", *arguments.overrides]
    if arguments.config_dir:
        overrides.insert(0, f"hydra.searchpath=['file://{arguments.config_dir.resolve()}']")
    parsed = OverridesParser.create().parse_overrides(overrides)
    shared = [str(override.input_line) for override in parsed if not override.is_sweep_override()]
    config = compose(CONFIG, shared, return_hydra_config=True)
    if arguments.cfg:
        print(
            OmegaConf.to_yaml(config.hydra if arguments.cfg == "hydra" else compose(CONFIG, shared)), end=""
        )
        return 0

    keys = {override.key_or_group for override in parsed}
    is_sweep = arguments.multirun or config.hydra.mode == RunMode.MULTIRUN
    if command == "candidates" and config.shards != 1 and "shard" not in keys:
        overrides, is_sweep = [*overrides, f"shard=range({config.shards})"], True
    if not is_sweep and len(shared) < len(overrides):
        raise UserError(f"{next(o for o in overrides if o not in shared)} is a sweep. Add -m to run it.")

    hydra: Any = GlobalHydra.instance().hydra
    job = partial(_run_job, command, shared)
    if is_sweep:
        try:
            batches = hydra.multirun(CONFIG, job, [*overrides, "hydra.mode=MULTIRUN"])
        except (
            RuntimeError
        ) as error:  # how joblib and submitit tell of a job that was killed or never started
            raise UserError(
                f"The launcher lost a job. The same command carries on from here.\n{error}"
            ) from error
        return _sum_up([result.return_value for batch in batches for result in batch])
    outcome = hydra.run(CONFIG, job, overrides).return_value
    if outcome.error:
        raise UserError(outcome.error)
    return _sum_up([outcome])


def default_name(command: str, overrides: list[str]) -> str:
    """The same command always gets the same folder, which is how it finds its own unfinished work."""
    own = sorted(override for override in overrides if not override.lstrip("+~").startswith("hydra"))
    values = dict(override.partition("=")[::2] for override in own)
    title = re.sub(r"[^A-Za-z0-9_]+", "-", values.get("sweep") or values.get("experiment") or "")[:60]
    if command == "train" and list(values) == ["sweep"]:
        return title
    return "-".join(filter(None, [command * (command != "train" or not title), title, fingerprint(own)[:8]]))


def _run_job(command: str, shared: list[str], config: DictConfig) -> Any:
    from qe_rank.commands.runner import run_job  # torch loads only now, after a typo would have shown

    return run_job(command, shared, config)


def _sum_up(outcomes: list[Any]) -> int:
    from qe_rank.commands.report import show_results
    from qe_rank.runs import Run

    if runs := [Run.read(outcome.folder) for outcome in outcomes if outcome.has_results]:
        show_results(runs, outcomes[0].sweep)
    if failures := [outcome for outcome in outcomes if outcome.error]:
        lines = "".join(f"\n  {failure.name}: {failure.error}" for failure in failures)
        log.error(
            "%d of %d jobs failed. The same command runs only these again.%s",
            len(failures),
            len(outcomes),
            lines,
        )
    return int(bool(failures))
