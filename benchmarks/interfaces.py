"""`python -m benchmarks.interfaces [--small] [JOB ...]`: each command and Python call, from a cold start."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.child import ROOT, peak_mb

SIZES = {"score": (10, 5_000), "rerank": (10, 5_000), "translate": (10, 200)}
CANDIDATES = 5  # for each source of `rerank`, whose size counts them
FLAGS = {"score": ["-t", "mt.txt"], "rerank": ["--nbest", "nbest.txt"], "translate": ["--to", "de"]}


def write_input(job, size, folder):
    """MLQE's dev and test sets for `score`, and IWSLT's test set for the others."""
    from benchmarks import workloads

    if job == "score":
        records = workloads.mlqe_mix(size)
        files = {"mt.txt": [record["translation"] for record in records]}
    else:
        records = workloads.iwslt(size // CANDIDATES if job == "rerank" else size)
        variants = [
            (n, f"{r['reference']}{' Ja.' * k}") for n, r in enumerate(records) for k in range(CANDIDATES)
        ]
        files = {"nbest.txt": [f"{number} ||| {text} ||| 0" for number, text in variants]}
    for name, lines in (files | {"src.txt": [record["source"] for record in records]}).items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def time_the_models():
    """A list that will hold the seconds of each of the estimator's passes and the translator's searches."""
    from qe_rank.generation.seq2seq import Seq2Seq
    from qe_rank.models.scorer import Scorer

    seconds = []

    def timed(method):
        def run(*arguments, **options):
            start = time.perf_counter()
            result = method(*arguments, **options)
            seconds.append(time.perf_counter() - start)
            return result

        return run

    Scorer.tag, Seq2Seq._search = timed(Scorer.tag), timed(Seq2Seq._search)
    return seconds


def child(job, interface, large):
    """Only a large job is looked into, because that changes the order of the imports."""
    seconds = time_the_models() if large else []
    if interface == "command":
        from qe_rank.cli.main import main

        assert main([job, "-s", "src.txt", *FLAGS[job]]) == 0
    else:
        from more_itertools import chunked

        import qe_rank
        from qe_rank.formats.text import lines

        second = {
            "score": lambda: list(lines(Path("mt.txt"))),
            "rerank": lambda: list(
                chunked((line.split(" ||| ")[1] for line in lines(Path("nbest.txt"))), CANDIDATES)
            ),
            "translate": lambda: "de",
        }
        getattr(qe_rank, job)(list(lines(Path("src.txt"))), second[job]())
    Path("result.json").write_text(json.dumps({"in_models": sum(seconds), "peak_mb": peak_mb()}))


def measure(job, interface, size):
    with tempfile.TemporaryDirectory() as name:
        write_input(job, size, folder := Path(name))
        code = f"from benchmarks.interfaces import child; child({job!r}, {interface!r}, {size > 10})"
        environment = os.environ | {"QE_RANK_CACHE": name, "PYTHONPATH": str(ROOT)}
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-c", code], cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True
        )
        seconds, found = time.perf_counter() - start, json.loads((folder / "result.json").read_text())
    share = f", {found['in_models'] / seconds:.0%} of it in the models" if size > 10 else ""
    print(f"{job}, {interface}, {size}: {seconds:.1f} s{share}, {found['peak_mb']} MB", flush=True)


if __name__ == "__main__":
    for job in [word for word in sys.argv[1:] if word != "--small"] or SIZES:
        for size in SIZES[job][: 1 if "--small" in sys.argv else 2]:
            for interface in "command", "python":
                measure(job, interface, size)
