"""Compose the config, hand the jobs to Hydra's launcher, and sum up."""

import multiprocessing
import re
from argparse import Namespace
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from hydra import compose
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from qe_rank.cli.console import show_messages
from qe_rank.cli.report import show_results
from qe_rank.errors import UserError, first_line
from qe_rank.experiments.composing import CONFIG, our_hydra, search_path
from qe_rank.experiments.placement import Outcome, Placement
from qe_rank.formats.formats import format_of
from qe_rank.storage.fingerprints import fingerprint
from qe_rank.storage.runs import Run


def launch(arguments: Namespace) -> int:
    show_messages()
    arguments.overrides = [
        own for override in arguments.overrides for own in _spell_out(override, arguments.command)
    ]
    with our_hydra():
        return _launch(arguments)


def _spell_out(override: str, command: str) -> list[str]:
    """`data=ratings.csv` names a file of the user's own, in place of an option."""
    key, _, value = override.partition("=")
    path = Path(value.strip("'\""))
    if key != "data" or not format_of(path):
        return [override]
    split = "test" if command == "evaluate" else "train"
    return ["data=table", f"data.{split}={QuotedString(str(path), Quote.single).with_quotes()}"]


def _launch(arguments: Namespace) -> int:
    command = arguments.command
    overrides = [f"hydra.job.name={default_name(command, arguments.overrides)}", *arguments.overrides]
    overrides = search_path(arguments.config_dir) + overrides
    parsed = OverridesParser.create().parse_overrides(overrides)
    swept = [str(override.input_line) for override in parsed if override.is_sweep_override()]
    shared = [override for override in overrides if override not in swept]
    config = compose(CONFIG, shared, return_hydra_config=True)
    if arguments.cfg:
        shown = config.hydra if arguments.cfg == "hydra" else compose(CONFIG, shared)
        print(OmegaConf.to_yaml(shown), end="")
        return 0

    hydra: Any = GlobalHydra.instance().hydra
    job = partial(_start_job, command, shared)
    names_shard = any(override.key_or_group == "shard" for override in parsed)
    if command == "candidates" and config.shards != 1 and not names_shard:
        return _sum_up(_sweep(hydra, job, [*overrides, f"shard=range({config.shards})"]))
    if arguments.multirun or config.hydra.mode == RunMode.MULTIRUN:
        return _sum_up(_sweep(hydra, job, overrides))
    if swept:
        raise UserError(f"{swept[0]} is a sweep. Add -m to run it.")
    outcome = hydra.run(CONFIG, job, overrides).return_value
    if outcome.error:
        raise UserError(outcome.error)
    return _sum_up([outcome])


def _sweep(hydra: Any, job: partial, overrides: list[str]) -> list[Outcome]:
    try:
        batches = hydra.multirun(CONFIG, job, [*overrides, "hydra.mode=MULTIRUN"])
    except RuntimeError as error:
        # This is how joblib and submitit tell of a job that was cancelled, or could not be submitted.
        reason = first_line(error)
        raise UserError(f"The launcher lost a job. The same command carries on. ({reason})") from error
    return [result.return_value for batch in batches for result in batch]


def default_name(command: str, overrides: list[str]) -> str:
    """The same command always gets the same folder, which is how it finds its own unfinished work."""
    own = sorted(override for override in overrides if not override.lstrip("+~").startswith("hydra"))
    values = dict(override.partition("=")[::2] for override in own)
    title = re.sub(r"[^A-Za-z0-9_]+", "-", values.get("sweep") or values.get("experiment") or "")[:60]
    if command == "train" and list(values) == ["sweep"]:
        return title
    words = [title or command] if command == "train" else [command, title]
    return "-".join([*filter(None, words), fingerprint(own)[:8]])


def _start_job(command: str, shared: list[str], config: DictConfig) -> Outcome:
    placement = Placement.current(shared)
    if not placement.launched:
        return _run_job(command, config, placement)
    # A launcher gives up on the whole sweep if a worker dies, so the worker only watches a child.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
        try:
            return child.submit(_run_job, command, config, placement).result()
        except BrokenProcessPool:
            return Outcome(placement, error="The job was killed, perhaps for lack of memory.")


def _run_job(command: str, config: DictConfig, placement: Placement) -> Outcome:
    from qe_rank.experiments.runner import run_job  # torch loads only now, after a typo would have shown

    return run_job(command, config, placement)


def _sum_up(outcomes: list[Outcome]) -> int:
    if runs := [Run.read(outcome.results) for outcome in outcomes if outcome.results]:
        show_results(runs, outcomes[0].placement.sweep)
    if failures := [
        f"\n  {outcome.placement.name}: {outcome.error}" for outcome in outcomes if outcome.error
    ]:
        summary = f"{len(failures)} of {len(outcomes)} jobs failed. The same command runs only these again."
        raise UserError(summary + "".join(failures))
    return 0
