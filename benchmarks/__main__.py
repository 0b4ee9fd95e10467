"""`python -m benchmarks [CASE ...]`: run cases, and record them in benchmarks/results.json."""

import argparse
import json
from pathlib import Path

from benchmarks.cases import Cases
from qe_rank.storage.files import read_json, write_json

NAMES = [name for name, member in vars(Cases).items() if callable(member) and not name.startswith("_")]

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(NAMES)}; all by default")
parser.add_argument("--scale", type=float, default=1, help="multiplies the size of each input")
parser.add_argument("--output", type=Path, default=Path(__file__).with_name("results.json"))
arguments = parser.parse_args()
if unknown := set(arguments.cases) - set(NAMES):
    parser.error(f"there is no case {min(unknown)}")

cases = Cases(arguments.scale)
results = read_json(arguments.output) if arguments.output.exists() else {}
for name in arguments.cases or NAMES:
    results[name] = getattr(cases, name)()
    print(name, json.dumps(results[name]), flush=True)
    write_json(arguments.output, results)
