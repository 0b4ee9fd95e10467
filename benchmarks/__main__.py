"""`python -m benchmarks [CASE ...]`: run cases, and record them in benchmarks/results.json."""

import argparse
import json
import os
import platform
import re
from pathlib import Path

from benchmarks.cases import Cases
from qe_rank.storage.files import read_json, write_json

NAMES = [name for name, member in vars(Cases).items() if callable(member) and not name.startswith("_")]


def processor():
    """A virtual machine may hide the model, so its widest vector instructions are named too."""
    facts = dict(re.findall(r"(?m)^(model name|flags)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
    vectors = [flag for flag in ("avx2", "avx512_vnni", "amx_int8") if flag in facts.get("flags", "").split()]
    return ", ".join([facts.get("model name", platform.machine()), f"{os.cpu_count()} cores", *vectors[-1:]])


parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(NAMES)}; all by default")
parser.add_argument("--scale", type=float, default=1, help="multiplies the size of each input")
parser.add_argument("--runs", type=int, default=3, help="of each side, whose median counts")
parser.add_argument("--output", type=Path, default=Path(__file__).with_name("results.json"))
arguments = parser.parse_args()
if unknown := set(arguments.cases) - set(NAMES):
    parser.error(f"there is no case {min(unknown)}")

cases = Cases(arguments.scale, arguments.runs)
results = read_json(arguments.output) if arguments.output.exists() else {}
for name in arguments.cases or NAMES:
    results[name] = getattr(cases, name)() | {"runs": arguments.runs, "processor": processor()}
    print(name, json.dumps(results[name]), flush=True)
    write_json(arguments.output, results)
