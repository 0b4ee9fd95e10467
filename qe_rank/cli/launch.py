"""`train`, `evaluate` and `candidates`: compose the config, hand the jobs to Hydra, and sum up."""

import logging
import pickle
import re
import tempfile
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

from hydra import compose
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.types import RunMode
from omegaconf import OmegaConf

from qe_rank.cli.console import show_messages
from qe_rank.cli.report import show_results
from qe_rank.cli.worker import start_job
from qe_rank.errors import UserError, first_line
from qe_rank.experiments.composing import CONFIG, our_hydra, search_path
from qe_rank.experiments.placement import Outcome
from qe_rank.formats.formats import format_of
from qe_rank.storage.files import cache_root
from qe_rank.storage.fingerprints import fingerprint
from qe_rank.storage.runs import Run

log = logging.getLogger(__name__)

# Tune on dev, and draw the same trials each time, so that the same command finds its finished jobs.
OPTUNA_DEFAULTS = {
    "evaluate_on": "[dev]",
    "hydra.sweeper.direction": "maximize",
    "++hydra.sweeper.sampler.seed": "0",
}


def launch(arguments: Namespace) -> int:
    show_messages()
    command = arguments.command
    given = [word for override in arguments.overrides for word in _spell_out(override, command)]
    overrides = [*search_path(arguments.config_dir), f"hydra.job.name={default_name(command, given)}", *given]
    with our_hydra():
        if arguments.cfg:
            composed = compose(CONFIG, _shared(overrides), return_hydra_config=arguments.cfg == "hydra")
            print(OmegaConf.to_yaml(composed.hydra if arguments.cfg == "hydra" else composed), end="")
        else:
            _sum_up(_run_jobs(command, overrides, multirun=arguments.multirun))
    return 0


def default_name(command: str, overrides: list[str]) -> str:
    """The same command always gets the same folder, which is how it finds its own unfinished work."""
    decisive = sorted(override for override in overrides if not override.lstrip("+~").startswith("hydra"))
    values = dict(override.partition("=")[::2] for override in decisive)
    title = re.sub(r"[^A-Za-z0-9_]+", "-", values.get("sweep") or values.get("experiment") or "")[:60]
    if command == "train" and list(values) == ["sweep"]:
        return title
    words = [title or command] if command == "train" else [command, title]
    return "-".join([*filter(None, words), fingerprint(decisive)[:8]])


def _spell_out(override: str, command: str) -> list[str]:
    """`data=ratings.csv` names a user's file, in place of an option."""
    key, _, value = override.partition("=")
    path = Path(value.strip("'\""))
    if key != "data" or not format_of(path):
        return [override]
    split = "test" if command == "evaluate" else "train"
    return ["data=table", f"data.{split}={QuotedString(str(path), Quote.single).with_quotes()}"]


def _shared(overrides: list[str]) -> list[str]:
    """Return the overrides that do not sweep."""
    parsed = OverridesParser.create().parse_overrides(overrides)
    return [
        word for word, override in zip(overrides, parsed, strict=True) if not override.is_sweep_override()
    ]


def _run_jobs(command: str, overrides: list[str], *, multirun: bool) -> list[Outcome]:
    shared = _shared(overrides)
    composed = compose(CONFIG, shared, return_hydra_config=True)
    keys = {override.partition("=")[0].lstrip("+") for override in overrides}
    if command == "candidates" and composed.shards != 1 and "shard" not in keys:
        return _sweep(command, [*overrides, f"shard=range({composed.shards})"])
    if composed.hydra.runtime.choices["hydra/sweeper"] == "optuna":
        defaults = [f"{key}={value}" for key, value in OPTUNA_DEFAULTS.items() if key.lstrip("+") not in keys]
        return _optimise(command, [*overrides, *defaults])
    if multirun or composed.hydra.mode == RunMode.MULTIRUN:
        return _sweep(command, overrides)
    if swept := [override for override in overrides if override not in shared]:
        raise UserError(f"{swept[0]} is a sweep. Add -m to run it.")
    hydra: Any = GlobalHydra.instance().hydra
    outcome = hydra.run(CONFIG, partial(start_job, command, shared, None), overrides).return_value
    if outcome.error:
        raise UserError(outcome.error)
    return [outcome]


def _sweep(command: str, overrides: list[str], mailbox: Path | None = None) -> list[Outcome]:
    hydra: Any = GlobalHydra.instance().hydra
    job = partial(start_job, command, _shared(overrides), mailbox)
    try:
        batches = hydra.multirun(CONFIG, job, [*overrides, "hydra.mode=MULTIRUN"])
    except RuntimeError as error:
        # This is how joblib and submitit tell of a job that was cancelled, or could not be submitted.
        raise UserError(
            f"The launcher lost a job. The same command carries on. ({first_line(error)})"
        ) from error
    return [result.return_value for batch in batches or [] for result in batch]


def _optimise(command: str, overrides: list[str]) -> list[Outcome]:
    """Optuna's sweeper hands no outcomes back, so the jobs leave them in a private folder."""
    cache_root().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_root().resolve()) as mailbox:
        problem = None
        try:
            _sweep(command, overrides, Path(mailbox))
        except ValueError as error:  # a search space that it cannot use, or no trial with a value
            problem = first_line(error)
        outcomes = [pickle.loads(file.read_bytes()) for file in sorted(Path(mailbox).iterdir())]
    if problem and not any(outcome.error for outcome in outcomes):
        advice = " Each job needs a dev set, or another objective=." if outcomes else ""
        raise UserError(f"Optuna stopped: {problem}{advice}")
    for outcome in outcomes:
        if outcome.objective is not None:
            log.info(f"Objective {outcome.objective:.4g}: {outcome.placement.name}")
    return outcomes


def _sum_up(outcomes: list[Outcome]) -> None:
    if runs := [Run.read(outcome.results) for outcome in outcomes if outcome.results]:
        show_results(runs, outcomes[0].placement.sweep)
    if failures := [
        f"\n  {outcome.placement.name}: {outcome.error}" for outcome in outcomes if outcome.error
    ]:
        summary = f"{len(failures)} of {len(outcomes)} jobs failed. The same command runs only these again."
        raise UserError(summary + "".join(failures))
