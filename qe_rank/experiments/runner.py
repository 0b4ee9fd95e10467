"""Run one Hydra job, in whichever process the launcher chose. A failure ends that job alone."""

import gc
import logging
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from qe_rank.cli.console import logging_to, quieten_libraries, show_messages
from qe_rank.errors import UserError, first_line
from qe_rank.experiments.candidates import FillCache
from qe_rank.experiments.evaluate import evaluation
from qe_rank.experiments.job import Job
from qe_rank.experiments.placement import Outcome, Placement
from qe_rank.experiments.provenance import describe
from qe_rank.experiments.settings import Settings, read_settings
from qe_rank.experiments.train import Train
from qe_rank.reporting.tracking import Tracker
from qe_rank.runtime.hardware import keep_freed_memory
from qe_rank.storage.files import write_json, write_jsonl, write_text
from qe_rank.storage.runs import RunFolder, flatten, locate
from qe_rank.training.ranks import is_first_rank

log = logging.getLogger(__name__)

JOBS: dict[str, Callable[[Settings], Job]] = {"train": Train, "evaluate": evaluation, "candidates": FillCache}


class JobRunner:
    def __init__(self, command: str, config: DictConfig, placement: Placement) -> None:
        self.command, self.config, self.placement = command, config, placement
        self.folder = RunFolder(placement.folder)
        self.tracker = Tracker()

    def run(self) -> Outcome:
        try:
            self._run(read_settings(self.config))
        except Exception as cause:
            self.tracker.finish(failed=True)
            return Outcome(self.placement, error=self._explain(cause))
        self.tracker.finish(failed=False)
        return Outcome(self.placement, self.folder if self.folder.finished and is_first_rank() else None)

    def _run(self, settings: Settings) -> None:
        job = self._prepare(settings)
        record = describe(self.command, settings, job.inputs(), self.placement)
        self.folder = folder = locate(self.placement.folder, record["fingerprint"])
        if folder.finished:
            log.info("Already finished: %s", folder.path)
        elif not is_first_rank():
            job.run(folder, self.tracker)
        else:
            folder.remove_partial_files()
            write_json(folder.record, record)
            self._save_config()
            self._start_tracker(settings, record["config"])
            with logging_to(folder.log):
                results = job.run(folder, self.tracker)
            if results:
                write_jsonl(folder.predictions, results.predictions)
                self.tracker.log_results(results.metrics, results.predictions, folder.model)
                write_json(folder.metrics, results.metrics)
                log.info("Finished: %s", folder.path)

    def _prepare(self, settings: Settings) -> Job:
        try:
            if self.placement.sweep and settings.build("hardware").ranks > 1:
                raise UserError("DDP cannot run in a sweep, which each rank would start anew. Leave out -m.")
            return JOBS[self.command](settings)
        except Exception:
            # The dashboard should show the failure, but not a refused config: that may hold a secret.
            with suppress(UserError):
                self._start_tracker(settings, {})
            raise

    def _start_tracker(self, settings: Settings, config: dict[str, Any]) -> None:
        placement, self.tracker = self.placement, settings.build("logger")
        group = (placement.sweep or self.folder.path).name
        self.tracker.start(self.folder.path, placement.name, group, flatten(config) | placement.choices)

    def _save_config(self) -> None:
        """Hydra would write these before the job starts, over those of any earlier run in the folder."""
        hydra = HydraConfig.get()
        files = {"config": self.config, "overrides": hydra.overrides.task, "hydra": {"hydra": hydra}}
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


def run_job(command: str, config: DictConfig, placement: Placement) -> Outcome:
    show_messages()
    quieten_libraries()
    keep_freed_memory()
    if placement.sweep:
        log.info("Job %d: %s", placement.number, placement.name)
    outcome = JobRunner(command, config, placement).run()
    if outcome.error and placement.sweep:
        log.error("%s", outcome.error)
    gc.collect()  # Lightning's cycles would keep this job's models alive into the next
    return outcome
