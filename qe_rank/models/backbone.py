"""A pretrained encoder, frozen or tuned."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Self

import numpy as np
import pyarrow as pa
import torch
import transformers
from pydantic import Field
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from qe_rank import hub
from qe_rank.batching import length_batches, map_batches, token_budget
from qe_rank.cache import Cache
from qe_rank.errors import UserError
from qe_rank.models.tokens import RowTokenizer, Tokens

# Padded tokens in one pass over cached states, when only the head runs.
READING_BUDGET = 2048

# Padding changes Canine's output despite the mask, so there a row's own length decides how far it is padded.
CANINE_STEP = 16


class Backbone(nn.Module):
    """With `cache`, a frozen backbone encodes each row once, and every later epoch and job reads it back."""

    def __init__(
        self,
        name: str,
        frozen: bool,
        revision: str | None = None,
        max_length: Annotated[int, Field(ge=16)] | None = None,
        cache: bool = False,
    ) -> None:
        super().__init__()
        self.files, self.frozen = hub.fetch(name, revision), frozen
        self.config = config = self.files.config()
        if config.is_encoder_decoder:
            raise UserError(f"{name} is an encoder-decoder model, and a backbone must be an encoder.")
        self.tokenize = RowTokenizer(self.files.tokenizer(split_special_tokens=True), config, max_length)
        self.model = self.files.model(transformers.AutoModel).requires_grad_(not frozen)
        if getattr(self.model, "pooler", None) is not None:
            self.model.pooler = None  # no head reads it
        self.size: int = config.hidden_size
        self.step = CANINE_STEP if config.model_type == "canine" else 1
        settings = {"model": name, "revision": self.files.revision}
        self.cache = Cache("encode", settings, pa.large_list(pa.float32())) if frozen and cache else None

    @property
    def device(self) -> torch.device:
        return self.model.device

    def train(self, mode: bool = True) -> Self:
        return super().train(mode and not self.frozen)

    def forward(self, batch: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        """States [rows, length, size] and their mask [rows, length], for one of `batches`."""
        if self.cache:
            rows = [torch.from_dlpack(value.values).view(-1, self.size) for value in self.remember(batch)]
            states = pad_sequence(rows, batch_first=True).to(self.device)
        else:
            states = self._encode(batch)
        return states, self._mask(batch, states.shape[1])

    def batches(self, rows: Sequence[Tokens], encoding: bool = False) -> list[list[int]]:
        """The rows' indices, in batches of like length that waste little on padding."""
        reading = self.cache is not None and not encoding
        budget = max(token_budget(self.device.type), READING_BUDGET * reading)
        return length_batches(list(map(self._width, rows)), budget, mix_lengths=reading or self.step == 1)

    def remember(self, rows: Sequence[Tokens]) -> list[pa.Scalar]:
        """Each row's cached states, after encoding those that are missing."""
        if not self.cache:
            return []
        return self.cache.map(self._encode_all, rows, 256, size=lambda row: 4 * self.size * len(row.ids))

    def _encode_all(self, rows: list[Tokens]) -> list[np.ndarray]:
        def encode(batch: list[Tokens]) -> Iterable[np.ndarray]:
            states = self._encode(batch).cpu().numpy()
            return (own[: len(row.ids)].ravel() for own, row in zip(states, batch, strict=True))

        with torch.autocast(self.device.type, enabled=False):  # the cache holds float32, whoever fills it
            return map_batches(encode, rows, self.batches(rows, encoding=True))

    def _encode(self, batch: Sequence[Tokens]) -> Tensor:
        width, padding = max(map(self._width, batch)), self.tokenize.tokenizer.pad_token_id or 0
        inputs: dict[str, Any] = {
            "input_ids": self._pad([row.ids for row in batch], width, padding),
            "attention_mask": self._mask(batch, width).long(),
        }
        is_xlnet = self.config.model_type == "xlnet"
        if is_xlnet or getattr(self.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = self._pad([self.tokenize.segment_ids(row) for row in batch], width, 0)
        if is_xlnet:
            inputs["use_mems"] = False
        with torch.set_grad_enabled(torch.is_grad_enabled() and not self.frozen):
            return self.model(**inputs).last_hidden_state

    def _width(self, row: Tokens) -> int:
        return min(-(-len(row.ids) // self.step) * self.step, self.tokenize.max_length)

    def _pad(self, rows: list[list[int]], width: int, filler: int) -> Tensor:
        return torch.tensor([row + [filler] * (width - len(row)) for row in rows], device=self.device)

    def _mask(self, batch: Sequence[Tokens], width: int) -> Tensor:
        lengths = torch.tensor([len(row.ids) for row in batch], device=self.device)
        return torch.arange(width, device=self.device) < lengths[:, None]
