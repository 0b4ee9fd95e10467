"""A T5 decoder laid out for beam search.

The beams of one source share its cross-attention, and also one self-attention cache, in which each step
adds a slot per beam. A beam sees only the slots of its ancestors, so reordering beams copies nothing.
Linear layers run on live beams alone, and finished sources leave the caches.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

# Steps of room added to the self-attention cache at a time.
GROWTH = 32


@dataclass
class LayerCache:
    """Keys and values, stacked: [2, sources, heads, positions, head size]."""

    source: Tensor
    target: Tensor


class T5Decoder:
    """Next-token logits for up to `width` beams a source. `ids` and `mask` are [sources, length]."""

    def __init__(self, model: Any, ids: Tensor, mask: Tensor, width: int) -> None:
        self.model, self.width = model, width
        self.heads, self.head_size = model.config.num_heads, model.config.d_kv
        states = model.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        self.hidden = torch.finfo(states.dtype).min / 2  # added to a logit, this masks it
        self.source_bias = (1 - mask[:, None, None].to(states.dtype)) * self.hidden
        self.caches = []
        for block in model.decoder.block:
            attention = block.layer[1].EncDecAttention
            source = torch.stack([self._split_heads(layer(states)) for layer in (attention.k, attention.v)])
            self.caches.append(LayerCache(source, source[:, :, :, :0]))
        self.held = torch.arange(len(ids), device=ids.device)  # the sources still in the caches
        self.paths = ids.new_empty(len(ids), 0)  # [beams, steps]: the slots of each beam's ancestors

    def step(self, tokens: Tensor, sources: Tensor, parents: Tensor) -> Tensor:
        """Extend live beams by `tokens`, and return logits [beams, vocabulary].

        `sources` is sorted. `parents` gives each beam's row in the last step; in the first, its source.
        """
        step = self.paths.shape[1]
        self._fit_caches(sources.unique_consecutive(), step)
        slots = torch.arange(len(sources), device=sources.device) - torch.searchsorted(sources, sources)
        places = torch.searchsorted(self.held, sources) * self.width + slots
        self.paths = torch.cat([self.paths[parents], step * self.width + slots[:, None]], dim=1)
        start, end = step * self.width, (step + 1) * self.width

        decoder = self.model.decoder
        states = decoder.embed_tokens(tokens)
        target_bias = self._target_bias(places, step)
        for block, cache in zip(decoder.block, self.caches, strict=True):
            own, cross, feed_forward = block.layer
            attention, normed = own.SelfAttention, own.layer_norm(states)
            cache.target[0, :, :, start:end] = self._by_source(attention.k(normed), places)
            cache.target[1, :, :, start:end] = self._by_source(attention.v(normed), places)
            states += self._attend(attention, normed, places, cache.target[:, :, :, :end], target_bias)
            normed = cross.layer_norm(states)
            states += self._attend(cross.EncDecAttention, normed, places, cache.source, self.source_bias)
            states = feed_forward(states)
        states = decoder.final_layer_norm(states)
        if self.model.config.scale_decoder_outputs:
            states = states * self.model.config.d_model**-0.5
        return self.model.lm_head(states)

    def _attend(self, attention: Any, states: Tensor, places: Tensor, memory: Tensor, bias: Tensor) -> Tensor:
        queries = self._by_source(attention.q(states), places)
        mixed = F.scaled_dot_product_attention(queries, memory[0], memory[1], attn_mask=bias, scale=1.0)
        return attention.o(mixed.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, places))

    def _target_bias(self, places: Tensor, step: int) -> Tensor:
        """Relative positions, with all but a beam's ancestors masked: [sources, heads, width, slots]."""
        first = self.model.decoder.block[0].layer[0].SelfAttention
        position = first.compute_bias(1, step + 1, past_seen_tokens=step).repeat_interleave(self.width, -1)
        ancestry = position.new_full((len(self.held) * self.width, position.shape[-1]), self.hidden)
        ancestry[places[:, None], self.paths] = 0
        return position + ancestry.view(len(self.held), 1, self.width, -1)

    def _by_source(self, rows: Tensor, places: Tensor) -> Tensor:
        """[beams, size] to [sources, heads, width, head size], with zeros where no beam lives."""
        if len(rows) < len(self.held) * self.width:
            rows = rows.new_zeros(len(self.held) * self.width, rows.shape[1]).index_copy_(0, places, rows)
        return self._split_heads(rows.view(len(self.held), self.width, -1))

    def _split_heads(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.heads, self.head_size)).transpose(1, 2)

    def _fit_caches(self, live: Tensor, step: int) -> None:
        """Copy the live sources to new caches, when these are full or half of their sources have ended."""
        used = step * self.width
        if used < self.caches[0].target.shape[3] and 2 * len(live) > len(self.held):
            return
        keep, room = torch.searchsorted(self.held, live), used + GROWTH * self.width
        for cache in self.caches:
            target = cache.target.new_empty(2, len(live), self.heads, room, self.head_size)
            target[:, :, :, :used] = cache.target[:, keep, :, :used]
            cache.target = target
            if len(live) < len(self.held):
                cache.source = cache.source[:, keep]
        self.held, self.source_bias = live, self.source_bias[keep]
