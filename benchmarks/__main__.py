"""`python -m benchmarks [CASE ...]`: run cases, and record them in benchmarks/results.json."""

import argparse
import json
import os
import platform
import re
from pathlib import Path

import torch

from benchmarks.cases import Cases
from benchmarks.gpu_cases import GpuCases
from qe_rank.storage.files import read_json, write_json


def processor():
    """A virtual machine may hide the model, so its widest vector instructions are named too."""
    facts = dict(re.findall(r"(?m)^(model name|flags)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
    vectors = [flag for flag in ("avx2", "avx512_vnni", "amx_int8") if flag in facts.get("flags", "").split()]
    return ", ".join([facts.get("model name", platform.machine()), f"{os.cpu_count()} cores", *vectors[-1:]])


parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("cases", nargs="*", metavar="CASE", help="all by default")
parser.add_argument("--gpu", action="store_true", help="run the cases for an NVIDIA GPU instead")
parser.add_argument("--scale", type=float, default=1, help="multiplies the size of each input")
parser.add_argument("--runs", type=int, default=3, help="of each side, whose median counts")
parser.add_argument("--output", type=Path, default=Path(__file__).with_name("results.json"))
arguments = parser.parse_args()

kind = GpuCases if arguments.gpu else Cases
names = [name for name, member in vars(kind).items() if callable(member) and not name.startswith("_")]
if unknown := set(arguments.cases) - set(names):
    parser.error(f"there is no case {min(unknown)}. The cases are {', '.join(names)}")

cases = kind(arguments.scale, arguments.runs)
hardware = torch.cuda.get_device_name() if arguments.gpu else processor()
results = read_json(arguments.output) if arguments.output.exists() else {}
for name in arguments.cases or names:
    results[name] = getattr(cases, name)() | {"runs": arguments.runs, "processor": hardware}
    print(name, json.dumps(results[name]), flush=True)
    write_json(arguments.output, results)
