"""A run's folder, which is written by a job and read by reports.

run.json            the config, and what identifies the run: seed, versions, revisions, fingerprints
metrics.json        flat metrics. Written last, so a run that has it is finished
predictions.jsonl   one line per evaluated row
curves/ROLE.jsonl   learning curves
model/              the saved scorer, or one folder per role
job.log
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from qe_rank.errors import UserError
from qe_rank.storage.files import PARTIAL_SUFFIX, read_json, read_jsonl, remove, write_jsonl

FORMAT_VERSION = 1

# These change how a run is carried out or reported, and not its result.
NEUTRAL_KEYS = ("logger.", "objective", "trainer.checkpoint_seconds", "hardware.threads")


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def record(self) -> Path:
        return self.path / "run.json"

    @property
    def metrics(self) -> Path:
        return self.path / "metrics.json"

    @property
    def predictions(self) -> Path:
        return self.path / "predictions.jsonl"

    @property
    def model(self) -> Path:
        return self.path / "model"

    @property
    def log(self) -> Path:
        return self.path / "job.log"

    def curve(self, role: str) -> Path:
        return self.path / "curves" / f"{role}.jsonl"

    def checkpoint(self, role: str) -> Path:
        return self.path / f"{role}.ckpt"

    @property
    def finished(self) -> bool:
        return self.metrics.exists()

    def is_free_for(self, fingerprint: str) -> bool:
        """Return whether the run with this fingerprint can write here without overwriting another."""
        if self.record.exists():
            return bool(read_json(self.record).get("fingerprint") == fingerprint)
        return not any(path.exists() for path in (self.metrics, self.predictions, self.model))

    @contextmanager
    def claim(self, fingerprint: str) -> Iterator[None]:
        """Keep every other process out of the folder, and clear away what a killed job was writing."""
        busy = UserError(f"Another process is running a job in {self.path}. Wait for it, or stop it.")
        try:
            lock = FileLock(self.path / ".hydra" / "run.lock").acquire(blocking=False)
        except Timeout:
            raise busy from None
        with lock:
            if not self.is_free_for(fingerprint):
                raise busy
            for path in [*self.path.glob(f".*{PARTIAL_SUFFIX}"), *self.path.glob(f"*/**/.*{PARTIAL_SUFFIX}")]:
                remove(path)
            yield


def locate(path: Path, fingerprint: str) -> RunFolder:
    """Return the folder at `path`, or one beside it if that holds a different run."""
    for folder in RunFolder(path), RunFolder(path.with_name(f"{path.name}-{fingerprint[:8]}")):
        if folder.is_free_for(fingerprint):
            return folder
    raise UserError(f"{path} and {folder.path} both hold other runs. Choose another hydra.run.dir.")


@dataclass(frozen=True)
class Run:
    """A finished run. One that was read from results.jsonl alone has no folder, and so no details."""

    record: dict[str, Any]
    metrics: dict[str, Any]
    folder: RunFolder | None = None

    def __post_init__(self) -> None:
        if self.record.get("format_version") != FORMAT_VERSION:
            raise UserError(
                "These results are not in a format that this qe_rank knows. Is there a newer one?"
            )

    @classmethod
    def read(cls, folder: RunFolder) -> "Run":
        return cls(read_json(folder.record), read_json(folder.metrics), folder)

    @property
    def config(self) -> dict[str, Any]:
        """The flat config: `loss` is the option that was chosen from that group, `optimizer.lr` a value."""
        return flatten(self.record["config"]) | self.record["choices"]

    @property
    def is_ranking(self) -> bool:
        return bool(self.record["inputs"].keys() & {"translator", "candidates"})

    def predictions(self) -> list[dict[str, Any]]:
        return read_jsonl(self.folder.predictions) if self.folder and self.folder.predictions.exists() else []

    def curves(self) -> list[dict[str, Any]]:
        files = sorted(self.folder.path.glob("curves/*.jsonl")) if self.folder else []
        return [point for file in files for point in read_jsonl(file)]


def read_runs(path: str | Path) -> list[Run]:
    """Return the finished runs under a folder, and any others that its results.jsonl records."""
    path = Path(path)
    folders = [RunFolder(record.parent) for record in sorted(path.rglob("run.json"))]
    runs = _with_recorded([Run.read(folder) for folder in folders if folder.finished], path)
    if not runs:
        raise UserError(f"{path} holds no finished run and no results.jsonl.")
    return runs


def save_results(runs: Sequence[Run], folder: Path) -> None:
    """Add runs to a folder's results.jsonl, from which every table can be made again."""
    lines = [run.record | {"metrics": run.metrics} for run in _with_recorded(runs, folder)]
    write_jsonl(folder / "results.jsonl", lines)


def _with_recorded(runs: Sequence[Run], folder: Path) -> list[Run]:
    file = folder / "results.jsonl"
    recorded = [Run(line, line.pop("metrics")) for line in read_jsonl(file)] if file.exists() else []
    distinct = {run.record["fingerprint"]: run for run in (*recorded, *runs)}
    return sorted(distinct.values(), key=lambda run: (run.record["job"], run.record["started"]))


def flatten(config: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in config.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return flat
