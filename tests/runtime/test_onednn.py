import copy

import pytest
import torch
from torch import nn

import qe_rank
from qe_rank.runtime import int8, onednn, precision
from qe_rank.runtime.onednn import use_onednn


@pytest.mark.parametrize("shape", [(1, 24), (37, 24), (3, 200, 24)])
@pytest.mark.parametrize("bias", [True, False])
def test_values_and_gradients_are_torchs_own(shape, bias):
    torch.manual_seed(0)
    plain = nn.Linear(24, 10, bias=bias)
    inputs, results = torch.randn(shape, requires_grad=True), []
    for layer in plain, use_onednn(copy.deepcopy(plain)):
        outputs = layer(inputs)
        gradients = torch.autograd.grad(outputs.sin().sum(), [inputs, *layer.parameters()])
        with torch.no_grad():
            results.append([outputs, *gradients, layer.requires_grad_(False)(inputs)])
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)


def test_packed_weights_follow_training_and_loading():
    layer, inputs = use_onednn(nn.Linear(4, 3)), torch.randn(2, 4)

    @torch.no_grad()
    def check():
        torch.testing.assert_close(layer(inputs), inputs @ layer.weight.T + layer.bias)

    layer.requires_grad_(False)
    check()
    layer.requires_grad_(True)(inputs).sum().backward()
    torch.optim.AdamW(layer.parameters(), lr=1, fused=True).step()
    check()
    layer.requires_grad_(False)
    check()
    layer.load_state_dict(nn.Linear(4, 3).state_dict())
    check()
    assert copy.deepcopy(layer).weight.equal(layer.weight)


def test_a_torch_without_the_private_operators_still_works(monkeypatch):
    for library in "mkldnn", "onednn":
        monkeypatch.setattr(torch.ops, library, object(), raising=False)
    for module, probe in (onednn, "has_onednn"), (precision, "has_int8"):
        monkeypatch.setattr(module, probe, getattr(module, probe).__wrapped__)
    assert type(use_onednn(nn.Linear(4, 3))) is nn.Linear
    assert 0 <= qe_rank.load().score(["Yes."], ["Ja."])[0] <= 100
    assert precision.available("int8", "cpu") == "float32"


@pytest.mark.skipif(not int8.has_int8(), reason="needs oneDNN's int8 operators")
def test_int8_is_close_and_no_row_depends_on_its_neighbours():
    torch.manual_seed(0)
    layer, rows = nn.Linear(64, 8).requires_grad_(False), torch.randn(3, 64) * torch.tensor([[1], [500], [0]])
    exact = layer(rows)
    int8.use_int8(layer)
    torch.testing.assert_close(layer(rows)[[0, 2]], exact[[0, 2]], atol=0.03, rtol=0)
    torch.testing.assert_close(layer(rows)[:1], layer(rows[:1]))
