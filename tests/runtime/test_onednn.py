import copy

import pytest
import torch
from torch import nn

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
