"""Run one Hydra job in its folder. A failure ends that job alone."""

import logging
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from qe_rank.errors import UserError, explain_os_error, first_line
from qe_rank.experiments.candidates import FillCache
from qe_rank.experiments.config import Config
from qe_rank.experiments.evaluate import evaluation
from qe_rank.experiments.job import Job
from qe_rank.experiments.objective import objective_value
from qe_rank.experiments.placement import Outcome, Placement
from qe_rank.experiments.provenance import describe_run
from qe_rank.experiments.tracking import Tracking, start_tracking
from qe_rank.experiments.train import Train
from qe_rank.storage.files import read_json, write_json, write_jsonl, write_text
from qe_rank.storage.fingerprints import fingerprint
from qe_rank.storage.runs import RunFolder, flatten, locate
from qe_rank.training.recipe import is_first_rank

log = logging.getLogger(__name__)

JOBS: dict[str, Callable[[Config], Job]] = {"train": Train, "evaluate": evaluation, "candidates": FillCache}


class JobRunner:
    """Finds a job's folder, records what it is, runs it unless it has finished before, and saves its results.

    Args:
        command: `train`, `evaluate` or `candidates`.
        placement: What Hydra has decided about the job.
    """

    def __init__(self, command: str, placement: Placement) -> None:
        self.command, self.placement = command, placement
        self.folder = RunFolder(placement.folder)
        self.tracking = Tracking()

    def run(self, composed: DictConfig) -> Outcome:
        try:
            config = Config.read(composed)
            self._run(config)
            if not (self.folder.finished and is_first_rank()):
                outcome = Outcome(self.placement)
            else:
                objective = objective_value(config.objective, read_json(self.folder.metrics))
                outcome = Outcome(self.placement, self.folder, objective)
        except Exception as cause:
            outcome = Outcome(self.placement, error=self._explain(cause))
        self.tracking.finish(failed=bool(outcome.error))
        return outcome

    def _run(self, config: Config) -> None:
        job = self._make_job(config)
        record = describe_run(self.command, config, job.inputs(), self.placement)
        self.folder = folder = locate(self.placement.folder, record["fingerprint"])
        if folder.finished:
            log.info("Already finished: %s", folder.path)
        elif not is_first_rank():
            job.run(folder, self.tracking)
        else:
            with folder.claim(record["fingerprint"]), _logging_to(folder.log):
                self._record(config, record)
                if results := job.run(folder, self.tracking):
                    write_jsonl(folder.predictions, results.predictions)
                    self.tracking.log_results(results, folder.model)
                    write_json(folder.metrics, results.metrics)
                    log.info("Finished: %s", folder.path)

    def _make_job(self, config: Config) -> Job:
        try:
            if self.placement.sweep and config.build("hardware").ranks > 1:
                raise UserError("DDP cannot run in a sweep, which each rank would start anew. Leave out -m.")
            return JOBS[self.command](config)
        except Exception:
            # The dashboard should show the failure, but not a refused config: that may hold a secret.
            with suppress(UserError):
                self._start_tracking(config, {}, run_id=None)
            raise

    def _record(self, config: Config, record: dict[str, Any]) -> None:
        """Hydra would write `.hydra/` before the job starts, over that of any other run in the folder."""
        if self.folder.record.exists():
            record["started"] = read_json(self.folder.record)["started"]
        write_json(self.folder.record, record)
        for name, content in self.placement.hydra_files.items():
            write_text(self.folder.path / ".hydra" / name, content)
        run_id = fingerprint([record["fingerprint"], record["started"], str(self.folder.path)])[:16]
        self._start_tracking(config, record["config"], run_id)

    def _start_tracking(self, config: Config, shown: dict[str, Any], run_id: str | None) -> None:
        self.tracking = start_tracking(
            config.logger,
            folder=self.folder.path,
            name=self.placement.name,
            group=(self.placement.sweep or self.folder.path).name,
            run_id=run_id,
            config=flatten(shown) | self.placement.choices,
        )

    def _explain(self, cause: Exception) -> str:
        """Put the traceback in the job's log, and return a line for the console."""
        with suppress(OSError), self.folder.log.open("a", encoding="utf-8") as file:
            traceback.print_exception(cause, file=file)
        if isinstance(cause, UserError):
            return str(cause)
        if isinstance(cause, OSError):
            return explain_os_error(cause)
        if isinstance(cause, OmegaConfBaseException):
            return first_line(cause)
        return f"{type(cause).__name__}: {first_line(cause)} (the traceback is in {self.folder.log})"


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    handler = logging.FileHandler(path, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger("qe_rank").addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger("qe_rank").removeHandler(handler)
        with suppress(OSError):  # a full disk is reported by the write that matters
            handler.close()
