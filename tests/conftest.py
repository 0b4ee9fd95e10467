"""Tests see a hub of tiny models under the real names, tiny corpora, an empty cache and no network.

The tests marked `peers` are the exception: they run alone, with the real hub and real data.
"""

import io
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.commands import Result

settings.register_profile(
    "quick",
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_configure(config):
    if config.option.markexpr == "peers":
        return
    # The libraries read these when they are first imported. xdist's workers inherit them.
    os.environ.update(HF_HUB_OFFLINE="1", OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    if not hasattr(config, "workerinput"):
        root = Path(tempfile.mkdtemp(prefix="qe_rank_tests"))
        config.add_cleanup(lambda: shutil.rmtree(root))
        os.environ["REAL_QE_RANK_DATA"] = data = os.environ.get("QE_RANK_DATA", "")
        if data:
            os.environ["REAL_QE_RANK_DATA"] = str(Path(data).resolve())
        os.environ.update(HF_HUB_CACHE=str(root / "hub"), QE_RANK_DATA=str(root / "data"))
        from qe_rank.cli.console import quieten_libraries
        from tests.support.tiny_corpora import build_corpora
        from tests.support.tiny_models import build_estimator, build_hub

        quieten_libraries()
        build_hub(root / "hub")
        build_corpora(root / "data")
        build_estimator(root / "estimator")
        os.environ["TINY_ESTIMATOR"] = str(root / "estimator" / "model")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("QE_RANK_CACHE", str(tmp_path / "cache"))
    for name in ("WANDB_CACHE_DIR", "WANDB_DATA_DIR", "WANDB_CONFIG_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "wandb-home"))
    monkeypatch.chdir(tmp_path)
    if estimator := os.environ.get("TINY_ESTIMATOR"):
        monkeypatch.setattr("qe_rank.models.saving.SHIPPED", Path(estimator))


@pytest.fixture
def real_data(monkeypatch):
    if not os.environ["REAL_QE_RANK_DATA"]:
        pytest.skip("set QE_RANK_DATA to a copy of the corpora")
    monkeypatch.setenv("QE_RANK_DATA", os.environ["REAL_QE_RANK_DATA"])


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command in this process. It must succeed, unless told `fails=True`."""
    from qe_rank.cli.main import main

    def run(*arguments, fails=False, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capsys.readouterr()
        result = Result(main(arguments), *capsys.readouterr())
        assert bool(result.code) == fails, result.err
        assert "Traceback" not in result.err
        return result

    return run
