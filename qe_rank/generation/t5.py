"""A T5 decoder laid out for beam search.

The beams of one source share its cross-attention, and also one self-attention cache, in which each step
adds a slot per beam. A beam sees only the slots of its ancestors, so reordering beams copies nothing.
Linear layers run on live beams alone. Finished sources, and slots with no heir, leave the caches.
"""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers.activations import NewGELUActivation

from qe_rank.runtime.batching import length_batches, token_budget
from qe_rank.runtime.onednn import use_onednn
from qe_rank.runtime.precision import Precision, weights_dtype

# Steps of room added to the self-attention cache at a time.
GROWTH = 16


@dataclass
class LayerCache:
    """Keys and values, stacked: [2, sources, heads, positions, head size]."""

    source: Tensor
    target: Tensor


def attention_dtype(precision: Precision) -> torch.dtype:
    """Under int8 it is float64, so that a batch's layout leaves no trace for the rounding to magnify."""
    return torch.float64 if precision == "int8" else weights_dtype(precision)


def fuse(model: Any) -> None:
    """Ready a model for `T5Decoder`. A step is hundreds of small operations, so each one saved counts."""
    for module in list(model.modules()):
        if isinstance(getattr(module, "act", None), NewGELUActivation):
            module.act = nn.GELU("tanh")
    for block in model.decoder.block:
        attention = block.layer[0].SelfAttention
        weight = torch.cat([attention.q.weight, attention.k.weight, attention.v.weight])
        attention.qkv = use_onednn(nn.Linear(weight.shape[1], len(weight), bias=False, device="meta"))
        attention.qkv.weight = nn.Parameter(weight)
        del attention.q, attention.k, attention.v


class T5Decoder:
    """Next-token logits for up to `width` beams a source. `ids` and `mask` are [sources, length]."""

    def __init__(self, model: Any, ids: Tensor, mask: Tensor, width: int, precision: Precision) -> None:
        self.model, self.width, self.precision = model, width, precision
        self.dtype = attention_dtype(precision)
        self.heads, self.head_size = model.config.num_heads, model.config.d_kv
        self.hidden = torch.finfo(model.dtype).min / 2  # added to a logit, this masks it
        self.source_bias = (1 - mask[:, None, None].to(self.dtype)) * self.hidden
        self.caches = [LayerCache(source, source[:, :, :, :0]) for source in self._encode(ids, mask)]
        self.held = torch.arange(len(ids), device=ids.device)  # the sources still in the caches
        self.paths = ids.new_empty(len(ids), 0)  # [beams, steps]: the slots of each beam's ancestors
        self.used = 0  # slots

    def step(self, tokens: Tensor, sources: Tensor, parents: Tensor) -> Tensor:
        """Extend live beams by `tokens`, and return logits [beams, vocabulary].

        `sources` is sorted. `parents` gives each beam's row in the last step; in the first, its source.
        """
        self.paths = self.paths[parents]
        live = sources.unique_consecutive()
        if self.used == self.caches[0].target.shape[3] or len(live) < 0.75 * len(self.held):
            self._compact(live, torch.searchsorted(live, sources))
        owners = torch.searchsorted(self.held, sources)
        seats = torch.arange(len(sources), device=sources.device) - torch.searchsorted(sources, sources)
        places = owners * self.width + seats
        start, self.used = self.used, self.used + self.width
        self.paths = torch.cat([self.paths, start + seats[:, None]], dim=1)

        decoder = self.model.decoder
        states = decoder.embed_tokens(tokens)
        target_bias = self._target_bias(owners, seats)
        for block, cache in zip(decoder.block, self.caches, strict=True):
            causal, cross, feed_forward = block.layer
            target = cache.target[:, :, :, : self.used]
            projected = self._by_source(causal.SelfAttention.qkv(causal.layer_norm(states)), places)
            queries, target[0, :, :, start:], target[1, :, :, start:] = projected.chunk(3, dim=1)
            states += causal.SelfAttention.o(_attend(queries, target, target_bias, places))
            queries = self._by_source(cross.EncDecAttention.q(cross.layer_norm(states)), places)
            states += cross.EncDecAttention.o(_attend(queries, cache.source, self.source_bias, places))
            states = feed_forward(states)
        states = decoder.final_layer_norm(states)
        if getattr(self.model.config, "scale_decoder_outputs", False):  # mT5 never does
            states = states * self.model.config.d_model**-0.5
        return self.model.lm_head(states)

    def _encode(self, ids: Tensor, mask: Tensor) -> list[Tensor]:
        """Return each layer's cross-attention keys and values, encoded in batches with little padding."""
        shape = (2, len(ids), self.heads, ids.shape[1], self.head_size)
        memories = [ids.new_zeros(shape, dtype=self.dtype) for _ in self.model.decoder.block]
        lengths = mask.sum(1).tolist()
        most_padding = 0 if self.precision == "int8" else math.inf
        for rows in length_batches(lengths, token_budget(ids.device.type), most_padding):
            length = lengths[rows[0]]
            states = self.model.encoder(ids[rows, :length], mask[rows, :length]).last_hidden_state
            for block, memory in zip(self.model.decoder.block, memories, strict=True):
                attention = block.layer[1].EncDecAttention
                memory[0, rows, :, :length] = self._split_heads(attention.k(states)).to(self.dtype)
                memory[1, rows, :, :length] = self._split_heads(attention.v(states)).to(self.dtype)
        return memories

    def _target_bias(self, owners: Tensor, seats: Tensor) -> Tensor:
        """Relative positions, with all but a beam's ancestors masked: [sources, heads, width, slots]."""
        first, steps = self.model.decoder.block[0].layer[0].SelfAttention, self.paths.shape[1]
        position = first.compute_bias(1, steps, past_seen_tokens=steps - 1)[0, :, 0].to(self.dtype)
        bias = position.new_full((len(self.held), self.heads, self.width, self.used), self.hidden)
        bias[owners[:, None], :, seats[:, None], self.paths] = position.T
        return bias

    def _by_source(self, rows: Tensor, places: Tensor) -> Tensor:
        """[beams, size] to [sources, heads, width, head size], with zeros where no beam lives."""
        if len(rows) < len(self.held) * self.width:
            rows = rows.new_zeros(len(self.held) * self.width, rows.shape[1]).index_copy_(0, places, rows)
        return self._split_heads(rows.view(len(self.held), self.width, -1))

    def _split_heads(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (-1, self.head_size)).transpose(1, 2)

    def _compact(self, live: Tensor, owners: Tensor) -> None:
        """Copy what the live beams still need to new caches, with room to grow. `owners` index `live`."""
        needed = torch.zeros(len(live), self.used, dtype=torch.bool, device=live.device)
        needed[owners[:, None], self.paths] = True
        self.paths = (needed.cumsum(1) - 1)[owners[:, None], self.paths]
        self.used = int(needed.sum(1).max())
        slots = needed.argsort(dim=1, descending=True, stable=True)[:, : self.used]

        keep = torch.searchsorted(self.held, live)
        length = int((self.source_bias[keep] == 0).sum(-1).max())
        for cache in self.caches:
            room = self.used + GROWTH * self.width
            target = cache.target.new_empty(2, len(live), self.heads, room, self.head_size)
            target[:, :, :, : self.used] = cache.target[:, keep[:, None], :, slots].permute(2, 0, 3, 1, 4)
            cache.target = target
            if len(live) < len(self.held):
                cache.source = cache.source[:, :, :, :length].index_select(1, keep)
        self.held, self.source_bias = live, self.source_bias[keep, :, :, :length]


def _attend(queries: Tensor, memory: Tensor, bias: Tensor, places: Tensor) -> Tensor:
    """The live beams' results, [beams, size]. With so few queries, plain products beat SDPA."""
    mixed = (queries.to(memory.dtype) @ memory[0].mT).add_(bias).softmax(-1) @ memory[1]
    return mixed.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, places).to(queries.dtype)
