import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def use_a_wheel(tmp_path, monkeypatch):
    """Build one, check that it lacks no file, and have new processes import it in place of the clone."""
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
