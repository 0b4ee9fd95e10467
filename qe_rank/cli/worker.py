"""Set a process up for one job, wherever Hydra's launcher has put it."""

import gc
import logging
import pickle
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from omegaconf import DictConfig

from qe_rank.cli.console import quieten_libraries, show_messages
from qe_rank.cli.process import keep_freed_memory, starting_up
from qe_rank.experiments.placement import Outcome, Placement
from qe_rank.storage.files import write_bytes

log = logging.getLogger(__name__)


def start_job(command: str, shared: list[str], mailbox: Path | None, composed: DictConfig) -> Outcome:
    """The function that Hydra calls for each job.

    Args:
        command: `train`, `evaluate` or `candidates`.
        shared: The overrides that every job of the sweep has.
        mailbox: A folder for a copy of the outcome, where the sweeper does not hand outcomes back.
        composed: The job's config.
    """
    placement = Placement.current(composed, shared)
    if placement.sweep:  # Hydra has put every override there unchecked, and one may hold a key
        (placement.sweep / "multirun.yaml").unlink(missing_ok=True)
    outcome = (_run_in_child if placement.is_launched else _run)(command, composed, placement)
    if mailbox:
        write_bytes(mailbox / f"{placement.number:09}", pickle.dumps(outcome))
    return outcome


def _run_in_child(command: str, composed: DictConfig, placement: Placement) -> Outcome:
    """A launcher gives up on the whole sweep if its worker dies, so the worker only watches a child."""
    from hydra.core.singleton import Singleton
    from joblib.externals.loky import ProcessPoolExecutor  # unlike Python's, it needs no fork

    with ProcessPoolExecutor(1, initializer=Singleton.set_state, initargs=[Singleton.get_state()]) as child:
        try:
            return child.submit(_run, command, composed, placement).result()
        except BrokenProcessPool:
            return Outcome(placement, error="The job was killed, perhaps for lack of memory.")


def _run(command: str, composed: DictConfig, placement: Placement) -> Outcome:
    with starting_up():  # torch loads only now, after a typo would have shown
        from qe_rank.experiments.runner import JobRunner

    show_messages()
    quieten_libraries()
    keep_freed_memory()
    if placement.sweep:
        log.info("Job %d: %s", placement.number, placement.name)
    outcome = JobRunner(command, placement).run(composed)
    if outcome.error and placement.sweep:
        log.error("%s", outcome.error)
    gc.collect()  # Lightning's cycles would keep this job's models alive into the next
    return outcome
