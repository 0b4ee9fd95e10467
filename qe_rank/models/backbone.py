"""A pretrained encoder, frozen or tuned."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain
from typing import Annotated, Any, Literal, Self

import numpy as np
import pyarrow as pa
import torch
import transformers
from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from qe_rank.errors import UserError
from qe_rank.models.frozen_bert import load_frozen_bert
from qe_rank.models.tokens import Row, RowTokenizer, Tokens
from qe_rank.runtime import hub
from qe_rank.runtime.batching import length_batches, map_batches, token_budget
from qe_rank.runtime.onednn import HAS_BFLOAT16
from qe_rank.storage.cache import Cache

log = logging.getLogger(__name__)

Precision = Literal["float32", "bfloat16"]

# Padded tokens in one pass over cached states, when only the head runs.
READING_BUDGET = 2048

# Padding changes Canine's output despite the mask, so there a row's own length decides how far it is padded.
CANINE_STEP = 16

# Architectures whose layers can run apart from the rest of the model.
SEPARABLE = ("bert", "roberta", "xlm-roberta", "camembert")


class Backbone(nn.Module):
    """With `cache`, a frozen backbone encodes each row once, and every later epoch and job reads it back.

    `layers` cuts the model after that many. The top `tuned_layers` of a frozen backbone still train, over
    the states of those below. `precision` is that of the frozen layers; a saved model runs in float32.
    """

    def __init__(
        self,
        name: str,
        frozen: bool,
        revision: str | None = None,
        max_length: Annotated[int, Field(ge=16)] | None = None,
        cache: bool = False,
        layers: PositiveInt | None = None,
        tuned_layers: NonNegativeInt = 0,
        read_source: bool = True,
        precision: Precision = "float32",
    ) -> None:
        super().__init__()
        self.files, self.frozen, self.tuned_layers = hub.fetch(name, revision), frozen, tuned_layers
        self.config = config = self.files.config()
        if config.is_encoder_decoder:
            raise UserError(f"{name} is an encoder-decoder model, and a backbone must be an encoder.")
        if layers and layers > config.num_hidden_layers:
            raise UserError(f"backbone.layers is {layers}, but {name} has {config.num_hidden_layers}.")
        self.layers = config.num_hidden_layers = layers or config.num_hidden_layers
        if tuned_layers and not (frozen and tuned_layers < self.layers and config.model_type in SEPARABLE):
            raise UserError(
                "backbone.tuned_layers needs a frozen BERT or RoBERTa with more layers than that."
            )
        tokenizer = self.files.tokenizer(split_special_tokens=True)
        self.tokenize = RowTokenizer(tokenizer, config, max_length, read_source)
        only_runs = frozen and not tuned_layers and self.files.from_hub  # it is neither trained nor saved
        quick = load_frozen_bert(self.files.folder, config) if only_runs else None
        self.model: Any = quick or self.files.model(transformers.AutoModel, config=config)
        self.model.requires_grad_(not frozen)
        self.top.requires_grad_(True)
        if getattr(self.model, "pooler", None) is not None:
            self.model.pooler = None  # no head reads it
        self.size: int = config.hidden_size
        self.step = CANINE_STEP if config.model_type == "canine" else 1
        self.halved = frozen and precision == "bfloat16"
        if self.halved and not (HAS_BFLOAT16 or torch.cuda.is_available()):
            log.warning("This processor has no fast bfloat16, so backbone.precision=float32 is far quicker.")
        self.settings = {
            "model": name,
            "revision": self.files.revision,
            "layers": self.layers - tuned_layers,
            "precision": precision,
        }
        stored = pa.float16() if self.halved else pa.float32()
        self.state_bytes = stored.byte_width * self.size
        self.cache = Cache("encode", self.settings, pa.large_list(stored)) if frozen and cache else None

    @property
    def device(self) -> torch.device:
        return next(self.model.parameters()).device

    @property
    def top(self) -> nn.ModuleList:
        """The layers that train over frozen ones."""
        return self.model.encoder.layer[-self.tuned_layers :] if self.tuned_layers else nn.ModuleList()

    def train(self, mode: bool = True) -> Self:
        super().train(mode and not self.frozen)
        self.top.train(mode)
        return self

    def forward(self, batch: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        """States [rows, length, size] and their mask [rows, length], for one of `batches`."""
        if self.cache:
            rows = [torch.from_dlpack(value.values).view(-1, self.size) for value in self.remember(batch)]
            states = pad_sequence(rows, batch_first=True).to(self.device, torch.float32)
        else:
            states = self._encode(batch)
        mask = self._mask(batch, states.shape[1])
        for layer in self.top:
            states = layer(states, mask[:, None, None])
        return states, mask

    def sides(self, batch: Sequence[Tokens], width: int) -> tuple[Tensor, Tensor]:
        """Masks [rows, width] of each row's first text and of its last."""
        spans = torch.tensor([self.tokenize.spans(row) for row in batch], device=self.device)
        past = torch.arange(width, device=self.device) >= spans.T[:, :, None]
        return past[0] & ~past[1], past[2] & ~past[3]

    def batches(self, rows: Sequence[Tokens], encoding: bool = False) -> list[list[int]]:
        """The rows' indices, in batches of like length that waste little on padding."""
        reading = self.cache is not None and not encoding
        budget = max(token_budget(self.device.type), READING_BUDGET * reading)
        return length_batches(list(map(self._width, rows)), budget, mix_lengths=reading or self.step == 1)

    def in_batches(self, compute: Callable[[list[Tokens]], Tensor], rows: Sequence[Row]) -> Tensor:
        """The rows run in batches of like length, and their results come back in order."""
        tokens = self.tokenize(rows)
        self.remember(tokens)
        batches = self.batches(tokens)
        results = torch.cat([compute([tokens[index] for index in batch]) for batch in batches])
        return results[torch.tensor(list(chain(*batches))).argsort()]

    def remember_texts(self, rows: Sequence[Row]) -> list[pa.Scalar]:
        """As `remember`. With no cache, nothing is tokenised."""
        return self.remember(self.tokenize(rows)) if self.cache else []

    def remember(self, rows: Sequence[Tokens]) -> list[pa.Scalar]:
        """Each row's cached states, after encoding those that are missing."""
        if not self.cache:
            return []
        return self.cache.map(self._encode_all, rows, 256, size=lambda row: self.state_bytes * len(row.ids))

    def _encode_all(self, rows: list[Tokens]) -> list[np.ndarray]:
        def encode(batch: list[Tokens]) -> Iterable[np.ndarray]:
            states = self._encode(batch).to("cpu", torch.float16 if self.halved else torch.float32).numpy()
            return (own[: len(row.ids)].ravel() for own, row in zip(states, batch, strict=True))

        with torch.autocast(self.device.type, enabled=False):  # the same values, whoever fills it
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
        mixed = torch.autocast(self.device.type, torch.bfloat16) if self.halved else nullcontext()
        with torch.set_grad_enabled(torch.is_grad_enabled() and not self.frozen), mixed, self._without_top():
            return self.model(**inputs).last_hidden_state.float()

    @contextmanager
    def _without_top(self) -> Iterator[None]:
        if not self.tuned_layers:
            yield
            return
        whole = self.model.encoder.layer
        self.model.encoder.layer = whole[: -self.tuned_layers]
        try:
            yield
        finally:
            self.model.encoder.layer = whole

    def _width(self, row: Tokens) -> int:
        return min(-(-len(row.ids) // self.step) * self.step, self.tokenize.max_length)

    def _pad(self, rows: list[list[int]], width: int, filler: int) -> Tensor:
        return torch.tensor([row + [filler] * (width - len(row)) for row in rows], device=self.device)

    def _mask(self, batch: Sequence[Tokens], width: int) -> Tensor:
        lengths = torch.tensor([len(row.ids) for row in batch], device=self.device)
        return torch.arange(width, device=self.device) < lengths[:, None]
