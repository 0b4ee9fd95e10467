"""What Hydra has decided about a job, and what the job tells Hydra."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from qe_rank.experiments.secrets import storable_config, storable_override
from qe_rank.storage.runs import RunFolder


@dataclass(frozen=True, kw_only=True)
class Placement:
    """All that a job needs from Hydra's global state, so that it can run in another process.

    Args:
        name: The overrides that set it apart from the sweep's other jobs.
        number: Its place in the sweep.
        folder: Where it should write.
        sweep: The sweep's folder, if it is in one.
        choices: The option that was taken from each config group.
        is_launched: Whether joblib or submitit runs it, in a worker of theirs.
        hydra_files: The content of each file of `.hydra/`, by name.
    """

    name: str
    number: int
    folder: Path
    sweep: Path | None
    choices: dict[str, str]
    is_launched: bool
    hydra_files: dict[str, str]

    @classmethod
    def current(cls, composed: DictConfig, shared: list[str]) -> Self:
        """`shared` lists the overrides that every job of the sweep has."""
        hydra = HydraConfig.get()
        in_sweep, choices = hydra.mode == RunMode.MULTIRUN, hydra.runtime.choices
        overrides = list(map(storable_override, hydra.overrides.task))
        stored_hydra: Any = OmegaConf.to_container(hydra)
        stored_hydra["overrides"]["task"], stored_hydra["job"]["override_dirname"] = (
            overrides,
            ",".join(overrides),
        )
        stored_config: Any = OmegaConf.to_container(composed)
        files = {
            "config": storable_config(stored_config),
            "overrides": overrides,
            "hydra": {"hydra": stored_hydra},
        }
        shared_keys = {override.partition("=")[0] for override in shared}
        varied = [override for override in overrides if override.partition("=")[0] not in shared_keys]
        return cls(
            name=" ".join(varied) or hydra.job.name,
            number=hydra.job.num if in_sweep else 0,
            folder=Path(hydra.runtime.output_dir),
            sweep=Path(hydra.sweep.dir) if in_sweep else None,
            choices={
                group.rpartition("@")[2]: choices[group]
                for group in choices
                if not group.startswith("hydra/") and group not in ("trainer", "callbacks")
            },
            is_launched=in_sweep and choices["hydra/launcher"] != "basic",
            hydra_files={f"{name}.yaml": OmegaConf.to_yaml(content) for name, content in files.items()},
        )


@dataclass(frozen=True)
class Outcome:
    """What a job returns to Hydra. To a sweeper that optimises, it is the number `objective`.

    Args:
        placement: The job's.
        results: The folder that holds its results, if it has any.
        objective: The value of the metric that the config's `objective` names, if the job measured it.
        error: Why it failed, if it did.
    """

    placement: Placement
    results: RunFolder | None = None
    objective: float | None = None
    error: str | None = None

    def __float__(self) -> float:
        if self.objective is None:
            raise ValueError(self.error or "The job has no value for the objective.")
        return self.objective
