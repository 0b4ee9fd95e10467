import pytest
import torch

from qe_rank.runtime.hardware import Hardware


def test_each_rank_loads_its_models_on_its_own_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    monkeypatch.setenv("LOCAL_RANK", "2")
    devices = [Hardware("gpu", "float32", devices=count).device for count in (4, 1)]
    assert devices == ["cuda:2", "cuda"]


@pytest.mark.parametrize(("accelerator", "device"), [("gpu", "mps"), ("auto", "cpu")])
def test_apples_gpu_is_used_when_it_is_asked_for(monkeypatch, accelerator, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert (Hardware(accelerator).device, Hardware(accelerator).precision) == (device, "float32")
