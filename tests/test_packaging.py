import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.commands import SHORT_OUTPUTS, run_in_new_process

ROOT = Path(__file__).parents[1]


def test_the_demo_runs_from_a_wheel(tmp_path, monkeypatch):
    for name in "qe_rank", "conf":
        shutil.copytree(ROOT / name, f"source/{name}", ignore=shutil.ignore_patterns("__pycache__"))
    files = {file.relative_to("source").as_posix() for file in Path("source").rglob("*") if file.is_file()}
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, "source")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "source"], check=True)
    with zipfile.ZipFile(next(Path("source/dist").iterdir())) as wheel:
        assert {name.replace("qe_rank/conf/", "conf/") for name in wheel.namelist()} >= files
        wheel.extractall("site")

    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    monkeypatch.delenv("QE_RANK_DATA")
    result = run_in_new_process("train", "sweep=demo", "loss=mse", "data.limit.train=4", *SHORT_OUTPUTS)
    assert result.code == 0, result.err
    assert result.out.count("This is a demonstration") == 3
