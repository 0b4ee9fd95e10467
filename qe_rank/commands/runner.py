"""Run one Hydra job, in whichever process the launcher chose. A failure ends that job alone."""

import gc
import logging
import traceback
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from qe_rank.commands.build import Settings, read_settings
from qe_rank.commands.candidates import FillCache
from qe_rank.commands.console import logging_to, quieten_libraries, show_messages
from qe_rank.commands.evaluate import Evaluate
from qe_rank.commands.job import Job
from qe_rank.commands.provenance import describe
from qe_rank.commands.train import Train
from qe_rank.errors import UserError
from qe_rank.hardware import is_first_rank
from qe_rank.hub import first_line
from qe_rank.reporting.tracking import Tracker
from qe_rank.runs import RunFolder, flatten, locate
from qe_rank.storage import write_json, write_jsonl, write_text

log = logging.getLogger(__name__)

JOBS: dict[str, type[Job]] = {"train": Train, "evaluate": Evaluate, "candidates": FillCache}


@dataclass(frozen=True)
class Outcome:
    name: str
    folder: RunFolder
    sweep: Path | None
    error: str | None
    has_results: bool


class JobRunner:
    """`shared` lists the overrides that every job of the sweep has. The others name this one."""

    def __init__(self, command: str, shared: list[str], config: DictConfig) -> None:
        self.command, self.config, self.hydra = command, config, HydraConfig.get()
        self.sweep = Path(self.hydra.sweep.dir) if self.hydra.mode == RunMode.MULTIRUN else None
        own = [override for override in self.hydra.overrides.task if override not in shared]
        self.folder = RunFolder(Path(self.hydra.runtime.output_dir))
        self.name = " ".join(own) or self.hydra.job.name
        self.group = (self.sweep or self.folder.path).name
        self.choices = {
            group.rpartition("@")[2]: option
            for group, option in self.hydra.runtime.choices.items()
            if not group.startswith("hydra/")
        }
        self.tracker = Tracker()
        self.cleanup = ExitStack()

    def run(self) -> Outcome:
        error = None
        try:
            self._run()
        except Exception as cause:
            error = self._explain(cause)
        finally:
            self.cleanup.close()
        self.tracker.finish(failed=error is not None)
        has_results = is_first_rank() and not error and self.folder.finished
        return Outcome(self.name, self.folder, self.sweep, error, has_results)

    def _run(self) -> None:
        settings = read_settings(self.config)
        try:
            job = JOBS[self.command](settings)
            if self.sweep and job.hardware.ranks > 1:
                raise UserError(
                    "DDP cannot run in a sweep: each rank would start it anew. Run one job, without -m."
                )
        except Exception:
            # The dashboard should show the failure, but not a refused config: that may hold a secret.
            with suppress(UserError):
                self._start_tracker(settings, {})
            raise
        number = self.hydra.job.num if self.sweep else 0
        record = describe(
            self.command, settings, job.inputs(), name=self.name, job=number, choices=self.choices
        )
        self.folder = folder = locate(self.folder.path, record["fingerprint"])
        if folder.finished:
            log.info("Already finished: %s", folder.path)
            return
        if is_first_rank():
            folder.remove_partial_files()
            write_json(folder.record, record)
            self._save_config()
            self.cleanup.enter_context(logging_to(folder.log))
            self._start_tracker(settings, record["config"])
        if (results := job.run(folder, self.tracker)) and is_first_rank():
            write_jsonl(folder.predictions, results.predictions)
            self.tracker.log_results(results.metrics, results.predictions, folder.model)
            write_json(folder.metrics, results.metrics)
            log.info("Finished: %s", folder.path)

    def _start_tracker(self, settings: Settings, config: dict[str, Any]) -> None:
        self.tracker = settings.build("logger")
        # W&B reads a dot in a key as nesting, which would set `loss` against `loss.temperature`.
        config = {key.replace(".", "/"): value for key, value in (flatten(config) | self.choices).items()}
        self.tracker.start(self.folder.path, self.name, self.group, config)

    def _save_config(self) -> None:
        """Hydra would write these before the job starts, over those of any earlier run in the folder."""
        files = {
            "config": self.config,
            "overrides": self.hydra.overrides.task,
            "hydra": {"hydra": self.hydra},
        }
        for name, content in files.items():
            write_text(self.folder.path / ".hydra" / f"{name}.yaml", OmegaConf.to_yaml(content))

    def _explain(self, cause: Exception) -> str:
        """Put the traceback in the job's log, and return a line for the console."""
        with suppress(OSError), self.folder.log.open("a", encoding="utf-8") as file:
            traceback.print_exception(cause, file=file)
        if isinstance(cause, UserError):
            return str(cause)
        if isinstance(cause, OSError | OmegaConfBaseException):
            return first_line(cause)
        return f"{type(cause).__name__}: {first_line(cause)} (the traceback is in {self.folder.log})"


def run_job(command: str, shared: list[str], config: DictConfig) -> Outcome:
    show_messages()
    quieten_libraries()
    runner = JobRunner(command, shared, config)
    if runner.sweep:
        log.info("Job %d: %s", runner.hydra.job.num, runner.name)
    outcome = runner.run()
    if outcome.error and runner.sweep:
        log.error("%s", outcome.error)
    gc.collect()  # Lightning's cycles would keep this job's models alive into the next
    return outcome
