"""Where a job reports, besides its own folder."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from qe_rank.errors import UserError
from qe_rank.reporting.examples import notable_examples
from qe_rank.reporting.table import Number


class Tracker:
    """Reports nowhere: the run's folder holds everything."""

    def start(self, folder: Path, name: str, group: str, config: Mapping[str, Any]) -> None:
        pass

    def log_point(self, point: Mapping[str, Any]) -> None:
        """One point of a learning curve."""

    def log_results(self, metrics: Mapping[str, Any], predictions: list[dict[str, Any]], model: Path) -> None:
        pass

    def finish(self, failed: bool) -> None:
        pass


class WandbTracker(Tracker):
    """One W&B run per job. Sentences are sent only with `examples`, and weights only with `log_model`."""

    def __init__(
        self,
        mode: Literal["online", "offline"],
        project: str,
        entity: str | None = None,
        tags: list[str] | None = None,
        examples: int = 0,
        log_model: bool = False,
    ) -> None:
        self.options: dict[str, Any] = {"mode": mode, "project": project, "entity": entity, "tags": tags}
        self.examples, self.log_model = examples, log_model
        self.run: Any = None

    def start(self, folder: Path, name: str, group: str, config: Mapping[str, Any]) -> None:
        os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
        import wandb  # slow to import, and most runs do without it

        settings = wandb.Settings(silent=True, console="off", disable_git=True)
        try:
            self.run = wandb.init(
                dir=folder,
                name=name,
                group=group,
                # W&B reads a dot in a key as nesting, which would set `loss` against `loss.temperature`.
                config={key.replace(".", "/"): value for key, value in config.items()},
                settings=settings,
                reinit="create_new",
                **self.options,
            )
        except wandb.Error as error:
            raise UserError(
                f"W&B did not start: {error} Run `wandb login`, or use logger=wandb_offline."
            ) from error
        self.run.define_metric("*", step_metric="epoch")

    def log_point(self, point: Mapping[str, Any]) -> None:
        if self.run:
            values = {f"{point['role']}/{key}": point[key] for key in point.keys() - {"role", "epoch"}}
            self.run.log({"epoch": point["epoch"], **values})

    def log_results(self, metrics: Mapping[str, Any], predictions: list[dict[str, Any]], model: Path) -> None:
        import wandb

        self.run.summary.update(dict(metrics))
        if self.examples:
            for table in notable_examples(predictions, self.examples):
                rows = [
                    [cell.value if isinstance(cell, Number) else cell for cell in row] for row in table.rows
                ]
                self.run.log({f"examples/{table.name}": wandb.Table(columns=[*table.header], data=rows)})
        if self.log_model and model.exists():
            self.run.log_artifact(str(model), name=f"model-{self.run.id}", type="model")

    def finish(self, failed: bool) -> None:
        if self.run:
            self.run.finish(exit_code=int(failed))
