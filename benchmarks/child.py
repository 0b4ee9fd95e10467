"""Run one side of a comparison in a process of its own, so that its memory and libraries are its own.

A side is a function that prepares, untimed, and returns a function that does the timed work.
This module runs in the peers' environment too, so it imports nothing that needs a library.
"""

import importlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from qe_rank.cli.process import keep_freed_memory

ROOT = Path(__file__).parents[1]
PEERS_PYTHON = ROOT / ".venv-peers" / "bin" / "python"


def measure(side, /, **arguments):
    """`side` is `module.function`. Returns its `output`, `seconds`, `process_seconds` and `peak_mb`."""
    python = PEERS_PYTHON if side.startswith("peers.") else sys.executable
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result.json"
        command, start = [python, "-m", "benchmarks.child", side, result], time.perf_counter()
        done = subprocess.run(command, input=json.dumps(arguments), cwd=ROOT, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{side} failed:\n{done.stderr[-3000:]}")
        return json.loads(result.read_text()) | {"process_seconds": time.perf_counter() - start}


def peak_mb():
    """From Linux's /proc: getrusage would report the parent's peak if that were higher."""
    lines = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return round(int(lines["VmHWM"].split()[0]) / 1024)


def main(side, result):
    keep_freed_memory()  # our commands set the allocator so, and the baselines get the same
    module, _, function = side.partition(".")
    work = getattr(importlib.import_module(f"benchmarks.{module}"), function)(**json.load(sys.stdin))
    start = time.perf_counter()
    output = work()
    seconds = time.perf_counter() - start
    Path(result).write_text(json.dumps({"output": output, "seconds": seconds, "peak_mb": peak_mb()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
