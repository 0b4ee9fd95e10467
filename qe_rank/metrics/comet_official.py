"""unbabel-comet itself, for any COMET model. It cannot share our environment, so it runs as a child."""

import json
import shutil
import subprocess
import tempfile
import weakref
from functools import cached_property
from pathlib import Path
from typing import Any

from qe_rank.errors import UserError
from qe_rank.metrics.base import Metric
from qe_rank.metrics.comet_model import CHECKPOINT
from qe_rank.runtime import hub
from qe_rank.text.values import Segment

WORKER = Path(__file__).with_name("comet_worker.py")


class OfficialComet(Metric):
    """`python` is an interpreter that has unbabel-comet. The child starts on first use, and stays."""

    chunk_size = 1024

    def __init__(self, name: str, python: str, label: str = "comet", device: str = "cpu") -> None:
        if not shutil.which(python):
            raise UserError(
                f"There is no {python}. Run `make peers`, or set metric.python to one with unbabel-comet."
            )
        self.python, self.label, self.device = python, label, device
        self.files = hub.fetch(name, weights=[CHECKPOINT])

    @property
    def settings(self) -> dict[str, Any]:
        return {"model": self.files.name, "revision": self.files.revision, "runner": "unbabel-comet"}

    def score(self, segments: list[Segment]) -> list[float]:
        child, errors = self._child
        samples = [{"src": s.source, "mt": s.translation, "ref": s.reference} for s in segments]
        try:
            print(json.dumps(samples), file=child.stdin, flush=True)
            return [100 * score for score in json.loads(child.stdout.readline())]
        except (BrokenPipeError, json.JSONDecodeError) as error:
            child.wait()
            errors.seek(0)
            reason = errors.read().strip().rpartition("\n")[2]
            raise UserError(f"unbabel-comet stopped with status {child.returncode}: {reason}") from error

    @cached_property
    def _child(self) -> tuple[Any, Any]:
        errors = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115 (it lives as long as the child)
        # -I keeps our packages, and the comet.py beside the worker, off the child's path.
        command = [self.python, "-I", str(WORKER), str(self.files.folder / CHECKPOINT), self.device]
        child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True
        )
        weakref.finalize(self, child.terminate)
        return child, errors
