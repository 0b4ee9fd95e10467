"""What Hydra has decided about the job that is about to run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode

from qe_rank.storage.runs import RunFolder


@dataclass(frozen=True)
class Placement:
    name: str
    number: int
    folder: Path
    sweep: Path | None
    choices: dict[str, str]  # the option taken from each config group
    launched: bool  # by joblib or submitit, in a worker of theirs

    @classmethod
    def current(cls, shared: list[str]) -> Self:
        """`shared` lists the overrides that every job of the sweep has. The others name this one."""
        hydra = HydraConfig.get()
        in_sweep, choices = hydra.mode == RunMode.MULTIRUN, hydra.runtime.choices
        return cls(
            name=" ".join(own for own in hydra.overrides.task if own not in shared) or hydra.job.name,
            number=hydra.job.num if in_sweep else 0,
            folder=Path(hydra.runtime.output_dir),
            sweep=Path(hydra.sweep.dir) if in_sweep else None,
            choices={key.rpartition("@")[2]: choices[key] for key in choices if not key.startswith("hydra/")},
            launched=in_sweep and choices["hydra/launcher"] != "basic",
        )


@dataclass(frozen=True)
class Outcome:
    """What a job tells its launcher. `results` is the folder that holds them, if it has any."""

    placement: Placement
    results: RunFolder | None = None
    error: str | None = None
