"""A frozen BERT in plain torch, which skips padding, and spares the slow import of transformers' own."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn
from torch.nn import functional as F

from qe_rank.runtime.onednn import use_onednn

TOKEN_STEP = 64  # a CPU compiles its kernels for each new shape, so a batch is filled up to a few sizes


class Output(NamedTuple):
    last_hidden_state: Tensor


# From queries, keys and values to their attention's result, each [tokens, heads, head size].
Attend = Callable[[Tensor, Tensor, Tensor], Tensor]


class Run(NamedTuple):
    """Neighbouring rows of one length."""

    rows: int
    length: int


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

    def forward(self, states: Tensor, attend: Attend) -> Tensor:
        """Transform states [tokens, size], which hold a batch's rows one after another."""
        projected = (project(states).unflatten(1, (self.heads, -1)) for project in self.projections)
        states = self.merged_norm(states + self.merge(attend(*projected).flatten(1)))
        return self.norm(states + self.narrow(F.gelu(self.widen(states))))


def run_layers(layers: Iterable[nn.Module], states: Tensor, mask: Tensor) -> Tensor:
    """Run `Layer`s over states [rows, length, size], less the padding that `mask` [rows, length] shows."""
    places = mask.flatten().nonzero()[:, 0]
    packed = states.flatten(0, 1).index_select(0, places)
    attend: Attend = partial(_attend_padded, mask, places)
    if states.is_cpu:
        runs = [Run(len(list(rows)), length) for length, rows in groupby(mask.sum(1).tolist())]
        if spare := -len(packed) % TOKEN_STEP:
            packed, runs = F.pad(packed, (0, 0, 0, spare)), [*runs, Run(1, spare)]
        attend = partial(_attend_in_runs, runs)
    for layer in layers:
        packed = layer(packed, attend)
    return _padded(packed[: len(places)], mask, places)


def _attend_in_runs(runs: list[Run], *query_key_value: Tensor) -> Tensor:
    """On a CPU. No result depends on the rest of the batch, even in the last bit."""
    sizes, attended = [run.rows * run.length for run in runs], []
    for run, *parts in zip(runs, *(part.float().split(sizes) for part in query_key_value), strict=True):
        by_head = (part.unflatten(0, run).transpose(1, 2) for part in parts)
        attended.append(F.scaled_dot_product_attention(*by_head).transpose(1, 2).flatten(0, 1))
    return torch.cat(attended)


def _attend_padded(mask: Tensor, places: Tensor, *query_key_value: Tensor) -> Tensor:
    """On a GPU, where padding costs less than starting a kernel for each length."""
    query, key, value = (_padded(part, mask, places).transpose(1, 2) for part in query_key_value)
    attended = F.scaled_dot_product_attention(query, key, value, mask[:, None, None])
    return attended.transpose(1, 2).flatten(0, 1).index_select(0, places)


def _padded(packed: Tensor, mask: Tensor, places: Tensor) -> Tensor:
    """[tokens, ...] to [rows, length, ...], with zeros for padding."""
    flat = packed.new_zeros(mask.numel(), *packed.shape[1:]).index_copy_(0, places, packed)
    return flat.unflatten(0, mask.shape)


class FrozenBert(nn.Module):
    """Called as transformers' `BertModel` is."""

    def __init__(self, weights: Weights, layers: int, heads: int) -> None:
        super().__init__()
        self.words = weights.embedding("embeddings.word_embeddings")
        self.segments = weights.embedding("embeddings.token_type_embeddings")
        self.positions = weights.embedding("embeddings.position_embeddings")
        self.norm = weights.norm("embeddings.LayerNorm")
        self.layer = nn.ModuleList(Layer(weights, f"encoder.layer.{n}", heads) for n in range(layers))

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Output:
        places = torch.arange(input_ids.shape[1], device=input_ids.device)
        states = self.norm(self.words(input_ids) + self.segments(token_type_ids) + self.positions(places))
        return Output(run_layers(self.layer, states, attention_mask.bool()))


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
