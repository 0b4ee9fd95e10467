"""Run a pretrained encoder over batches of tokens."""

import logging
import math
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, Self

import torch
import transformers
from torch import Tensor, nn

from qe_rank.errors import UserError
from qe_rank.models.adapters import add_adapters
from qe_rank.models.frozen_bert import FrozenBert, load_frozen_bert, run_layers
from qe_rank.models.tokens import Tokens
from qe_rank.runtime.batching import length_batches, token_budget
from qe_rank.runtime.hub import Pretrained
from qe_rank.runtime.int8 import use_int8
from qe_rank.runtime.onednn import has_bfloat16
from qe_rank.runtime.precision import Precision

log = logging.getLogger(__name__)

# Padding changes Canine's output despite the mask, so there a row's own length decides how far it is padded.
CANINE_STEP = 16

# Architectures whose layers can run apart from the rest of the model.
SEPARABLE = ("bert", "roberta", "xlm-roberta", "camembert")


class Encoder(nn.Module):
    """A pretrained `model`, less any `top` layers that train although it is frozen.

    See `Backbone` for the arguments.
    """

    def __init__(
        self,
        files: Pretrained,
        config: Any,
        *,
        frozen: bool,
        tuned_layers: int,
        adapter_rank: int | None,
        precision: Precision,
        max_length: int,
        padding_id: int,
    ) -> None:
        super().__init__()
        separable = config.model_type in SEPARABLE and tuned_layers < config.num_hidden_layers
        if tuned_layers and not (frozen and separable):
            raise UserError(
                "backbone.tuned_layers needs a frozen BERT or RoBERTa with more layers than that."
            )
        if adapter_rank and not tuned_layers:
            raise UserError("backbone.adapter_rank needs backbone.tuned_layers, which get the adapters.")
        self.config, self.frozen, self.max_length, self.padding_id = config, frozen, max_length, padding_id
        self.precision = precision if frozen else "float32"
        self.length_step = CANINE_STEP if config.model_type == "canine" else 1

        only_runs = frozen and (adapter_rank or not tuned_layers) and files.from_hub  # it is never saved
        quick = load_frozen_bert(files.folder, config) if only_runs else None
        self.model: Any = quick or files.model(transformers.AutoModel, config=config)
        self.model.requires_grad_(not frozen)
        if getattr(self.model, "pooler", None) is not None:
            self.model.pooler = None  # no head reads it
        self.top = nn.ModuleList()
        if tuned_layers:
            stack: Any = quick or self.model.encoder
            stack.layer, self.top = stack.layer[:-tuned_layers], stack.layer[-tuned_layers:]
            self.top.requires_grad_(not adapter_rank)
        if adapter_rank:
            add_adapters(self.top, adapter_rank, self.precision)

        if self.precision == "int8":
            use_int8(self.model)
        if self.precision == "bfloat16" and not (has_bfloat16() or torch.cuda.is_available()):
            log.warning("This processor has no fast bfloat16, so backbone.precision=float32 is far quicker.")

    @property
    def device(self) -> torch.device:
        return next(self.model.parameters()).device

    def train(self, mode: bool = True) -> Self:
        super().train(mode and not self.frozen)
        self.top.train(mode)
        return self

    def batches(self, sequences: Sequence[Tokens]) -> list[list[int]]:
        """Group the sequences' indices by length, so that little work goes on padding."""
        widths = list(map(self._padded_length, sequences))
        most_padding = math.inf if self.length_step == 1 else 0
        return length_batches(widths, token_budget(self.device.type), most_padding)

    def forward(self, batch: Sequence[Tokens]) -> Tensor:
        """Return the states below the `top` layers, [rows, length, size], for one of `batches`."""
        width = max(map(self._padded_length, batch))
        inputs: dict[str, Any] = {
            "input_ids": self._pad([tokens.ids for tokens in batch], width, self.padding_id),
            "attention_mask": self._pad([[1] * len(tokens.ids) for tokens in batch], width, 0),
        }
        is_xlnet = self.config.model_type == "xlnet"
        if is_xlnet or getattr(self.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = self._pad([tokens.segment_ids for tokens in batch], width, 0)
        if is_xlnet:
            inputs["use_mems"] = False
        halved = self.precision == "bfloat16"
        with (
            torch.set_grad_enabled(torch.is_grad_enabled() and not self.frozen),
            torch.autocast(self.device.type, torch.bfloat16) if halved else nullcontext(),
        ):
            return self.model(**inputs).last_hidden_state.float()

    def run_top(self, states: Tensor, mask: Tensor) -> Tensor:
        """Take states [rows, length, size] through the `top` layers. `mask` is False for padding."""
        if self.top and isinstance(self.model, FrozenBert):
            return run_layers(self.top, states, mask)
        for layer in self.top:
            states = layer(states, mask[:, None, None])
        return states

    def _padded_length(self, tokens: Tokens) -> int:
        return min(len(tokens.ids) + -len(tokens.ids) % self.length_step, self.max_length)

    def _pad(self, rows: list[list[int]], width: int, filler: int) -> Tensor:
        return torch.tensor([row + [filler] * (width - len(row)) for row in rows], device=self.device)
