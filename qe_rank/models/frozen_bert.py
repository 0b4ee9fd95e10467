"""A frozen BERT in plain torch. Importing transformers' own takes a quarter of a short `score` command."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn
from torch.nn import functional as F

from qe_rank.runtime.onednn import use_onednn


class Output(NamedTuple):
    last_hidden_state: Tensor


class Weights:
    """Makes frozen float32 modules from a checkpoint, whose file stays mapped rather than read."""

    def __init__(self, file: Path, epsilon: float) -> None:
        self.file, self.epsilon = safe_open(file, "pt"), epsilon
        self.prefix = "bert." * any(name.startswith("bert.") for name in self.file.keys())  # noqa: SIM118

    def embedding(self, name: str) -> nn.Module:
        return nn.Embedding.from_pretrained(self._get(f"{name}.weight"))

    def linear(self, name: str) -> nn.Module:
        outputs, inputs = self._get(f"{name}.weight").shape
        return self._fill(nn.Linear(inputs, outputs, device="meta"), name)

    def norm(self, name: str) -> nn.Module:
        return self._fill(nn.LayerNorm(len(self._get(f"{name}.bias")), self.epsilon), name)

    def _fill(self, module: nn.Module, name: str) -> nn.Module:
        module.weight, module.bias = self._get(f"{name}.weight"), self._get(f"{name}.bias")
        return module

    def _get(self, name: str) -> nn.Parameter:
        return nn.Parameter(self.file.get_tensor(self.prefix + name).float(), requires_grad=False)


class Layer(nn.Module):
    def __init__(self, weights: Weights, name: str, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.projections = nn.ModuleList(
            weights.linear(f"{name}.attention.self.{part}") for part in ("query", "key", "value")
        )
        self.merge = weights.linear(f"{name}.attention.output.dense")
        self.merged_norm = weights.norm(f"{name}.attention.output.LayerNorm")
        self.widen = weights.linear(f"{name}.intermediate.dense")
        self.narrow = weights.linear(f"{name}.output.dense")
        self.norm = weights.norm(f"{name}.output.LayerNorm")

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """States [rows, length, size], and a mask [rows, 1, 1, length]."""
        query, key, value = (
            project(states).unflatten(-1, (self.heads, -1)).transpose(1, 2) for project in self.projections
        )
        attended = F.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)
        states = self.merged_norm(states + self.merge(attended))
        return self.norm(states + self.narrow(F.gelu(self.widen(states))))


class FrozenBert(nn.Module):
    """Called as transformers' `BertModel` is."""

    def __init__(self, weights: Weights, layers: int, heads: int) -> None:
        super().__init__()
        self.words = weights.embedding("embeddings.word_embeddings")
        self.segments = weights.embedding("embeddings.token_type_embeddings")
        self.positions = weights.embedding("embeddings.position_embeddings")
        self.norm = weights.norm("embeddings.LayerNorm")
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{n}", heads) for n in range(layers))

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Output:
        places = torch.arange(input_ids.shape[1], device=input_ids.device)
        states = self.norm(self.words(input_ids) + self.segments(token_type_ids) + self.positions(places))
        mask = attention_mask.bool()[:, None, None]
        for layer in self.layers:
            states = layer(states, mask)
        return Output(states)


def load_frozen_bert(folder: Path, config: Any) -> FrozenBert | None:
    """None for any model but a plain BERT with today's names for its weights."""
    plain = config.model_type == "bert" and config.hidden_act == "gelu" and config.type_vocab_size > 1
    if not plain or config.is_decoder:
        return None
    try:
        weights = Weights(folder / "model.safetensors", config.layer_norm_eps)
        return use_onednn(FrozenBert(weights, config.num_hidden_layers, config.num_attention_heads))
    except (FileNotFoundError, SafetensorError):
        return None
