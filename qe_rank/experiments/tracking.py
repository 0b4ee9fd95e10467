"""Report a whole job to the config's Lightning logger: its config first, and its results last."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lightning.pytorch.loggers import Logger, WandbLogger

from qe_rank.errors import UserError, first_line
from qe_rank.experiments.tasks.base import Results
from qe_rank.reporting.examples import notable_examples
from qe_rank.reporting.table import Number
from qe_rank.runtime.binding import Node, bind

WANDB_KEYS = ("examples", "log_model")  # of conf/logger/wandb.yaml, which are ours and not Lightning's


class Tracking:
    """Wraps any Lightning logger, or none: the run's folder holds everything anyway."""

    def __init__(self, logger: Logger | None = None) -> None:
        self.logger = logger

    def log_results(self, results: Results, model: Path) -> None:
        if self.logger:
            self.logger.log_metrics(
                {key: value for key, value in results.metrics.items() if value is not None}
            )

    def finish(self, *, failed: bool) -> None:
        if self.logger:
            self.logger.finalize("failed" if failed else "success")


class WandbTracking(Tracking):
    """Makes each job one W&B run. It sends text only with `examples`, and weights with `log_model`."""

    def __init__(self, logger: WandbLogger, *, examples: int = 0, log_model: bool = False) -> None:
        import wandb  # slow to import, and most runs do without it

        super().__init__(logger)
        self.examples, self.log_model = examples, log_model
        try:
            self.run = logger.experiment
        except wandb.Error as error:
            raise UserError(
                f"W&B did not start: {error} Run `wandb login`, or use logger=wandb_offline."
            ) from error
        self.run.define_metric("*", step_metric="epoch")

    def log_results(self, results: Results, model: Path) -> None:
        import wandb

        self.run.summary.update(results.metrics)
        for table in notable_examples(results.predictions, self.examples) if self.examples else []:
            rows = [[cell.value if isinstance(cell, Number) else cell for cell in row] for row in table.rows]
            self.run.log({f"examples/{table.name}": wandb.Table(columns=[*table.header], data=rows)})
        if self.log_model and model.exists():
            self.run.log_artifact(str(model), name=f"model-{self.run.id}", type="model")

    def finish(self, *, failed: bool) -> None:
        self.run.finish(exit_code=int(failed))  # or the sweep's next job would write to this run


def start_tracking(
    node: Node, *, folder: Path, name: str, group: str, run_id: str | None, config: Mapping[str, Any]
) -> Tracking:
    """Build the logger that `node` describes, and tell it of a job.

    Args:
        node: The config's `logger`, which may be empty.
        folder: The run's, in which the logger keeps its files.
        name: What sets the job apart from the others of its sweep.
        group: The sweep's name.
        run_id: The same for every attempt at this run, so that a resumed job carries on its W&B run.
        config: The flat config.
    """
    if not node:
        return Tracking()
    make_logger = bind(node, "logger", other_keys=WANDB_KEYS, save_dir=str(folder))
    if not (isinstance(make_logger.func, type) and issubclass(make_logger.func, WandbLogger)):
        try:
            logger = make_logger()
        except ModuleNotFoundError as error:
            raise UserError(f"This logger needs a package: {first_line(error)}") from error
        logger.log_hyperparams(dict(config))
        return Tracking(logger)
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    defaults: dict[str, Any] = {
        "name": name,
        "group": group,
        "id": run_id,
        # W&B reads a dot in a key as nesting, which would set `loss` against `loss.temperature`.
        "config": {key.replace(".", "/"): value for key, value in config.items()},
        # Its metadata would hold the command line, and so any key among the overrides.
        "settings": {"silent": True, "console": "off", "disable_git": True, "x_disable_meta": True},
        "reinit": "create_new",
    }
    logger = make_logger.func(**defaults | make_logger.keywords)
    return WandbTracking(logger, **{key: node[key] for key in WANDB_KEYS if key in node})
