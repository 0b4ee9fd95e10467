import pytest

from tests.support.commands import SHORT_OUTPUTS, run_in_new_process
from tests.support.wheel import use_a_wheel


@pytest.mark.slow
def test_the_demo_runs_from_a_wheel(tmp_path, monkeypatch):
    use_a_wheel(tmp_path, monkeypatch)
    monkeypatch.delenv("QE_RANK_DATA")
    result = run_in_new_process("train", "sweep=demo", "loss=mse", "data.limit.train=4", *SHORT_OUTPUTS)
    assert result.code == 0, result.err
    assert result.out.count("This is a demonstration") == 4
