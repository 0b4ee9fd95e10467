"""From texts to states: a tokenizer, an encoder and, if that is frozen, a cache."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import torch
from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from qe_rank.errors import UserError
from qe_rank.models.encoder import Encoder
from qe_rank.models.state_cache import StateCache
from qe_rank.models.tokens import SequenceTokenizer, Texts, Tokens
from qe_rank.runtime import hub
from qe_rank.runtime.batching import length_batches, token_budget
from qe_rank.runtime.precision import Precision, available

# Padded tokens in one pass over cached states, when only the head runs.
CACHED_BUDGET = 2048


@dataclass(frozen=True)
class EncodedBatch:
    """Some rows of like length, padded on the right.

    Args:
        indices: Their places among the rows that were asked for.
        tokens: Their sequences.
        states: [rows, length, size].
        mask: [rows, length], False for padding.
    """

    indices: list[int]
    tokens: list[Tokens]
    states: Tensor
    mask: Tensor

    def text_mask(self, text: int) -> Tensor:
        """Return a mask [rows, length] of the tokens of one text: 0 for the first, -1 for the last."""
        places = [tokens.places[text] for tokens in self.tokens]
        bounds = torch.tensor([(place.start, place.stop) for place in places], device=self.mask.device)
        positions = torch.arange(self.mask.shape[1], device=self.mask.device)
        return (bounds[:, :1] <= positions) & (positions < bounds[:, 1:])


class Backbone(nn.Module):
    """A pretrained encoder, frozen or tuned.

    Args:
        name: A hub name or a folder.
        frozen: Whether training leaves its weights as they are.
        revision: A commit on the hub.
        max_length: The most tokens in a row, if fewer than the model can read.
        cache: Whether a frozen backbone keeps its states on disk.
        layers: Cuts the model after this many.
        tuned_layers: The top layers of a frozen backbone that still train, over the states of those below.
        adapter_rank: With this, those layers keep their weights, and train adapters of this rank.
        read_source: False is a control: the model sees only the other texts.
        precision: That of the frozen layers, if not float32.
        device: Where it will run, which decides whether int8 is available.
    """

    def __init__(
        self,
        name: str,
        frozen: bool,
        *,
        revision: str | None = None,
        max_length: Annotated[int, Field(ge=16)] | None = None,
        cache: bool = False,
        layers: PositiveInt | None = None,
        tuned_layers: NonNegativeInt = 0,
        adapter_rank: PositiveInt | None = None,
        read_source: bool = True,
        precision: Precision | None = None,
        device: str = "cpu",
    ) -> None:
        super().__init__()
        self.files, self.frozen, self.tuned_layers = hub.fetch(name, revision), frozen, tuned_layers
        self.adapter_rank, config = adapter_rank, self.files.config()
        self.prefers_int8 = frozen and precision == "int8"  # even where that is not available
        if config.is_encoder_decoder:
            raise UserError(f"{name} is an encoder-decoder model, and a backbone must be an encoder.")
        if layers and layers > config.num_hidden_layers:
            raise UserError(f"backbone.layers is {layers}, but {name} has {config.num_hidden_layers}.")
        self.layers = config.num_hidden_layers = layers or config.num_hidden_layers
        self.size: int = config.hidden_size
        pretrained_tokenizer = self.files.tokenizer(split_special_tokens=True)
        self.tokenizer = SequenceTokenizer(pretrained_tokenizer, config, max_length, read_source)
        self.encoder = Encoder(
            self.files,
            config,
            frozen=frozen,
            tuned_layers=tuned_layers,
            adapter_rank=adapter_rank,
            precision=available(precision or "float32", device),
            max_length=self.tokenizer.max_length,
            padding_id=self.tokenizer.padding_id,
        )
        self.state_cache = StateCache(self.encoder, self.files) if frozen and cache else None

    @property
    def device(self) -> torch.device:
        return self.encoder.device

    def forward(self, rows: Sequence[Texts]) -> Iterator[EncodedBatch]:
        """Yield the rows' states, in batches of like length."""
        sequences = self.tokenizer(rows)
        batches = self._read_cache(self.state_cache, sequences) if self.state_cache else self._run(sequences)
        for indices, states in batches:
            tokens = [sequences[index] for index in indices]
            lengths = torch.tensor([len(sequence.ids) for sequence in tokens], device=self.device)
            mask = torch.arange(states.shape[1], device=self.device) < lengths[:, None]
            yield EncodedBatch(indices, tokens, self.encoder.run_top(states, mask), mask)

    def map_batches(self, compute: Callable[[EncodedBatch], Tensor], rows: Sequence[Texts]) -> Tensor:
        """Return what `compute` makes of each batch, joined in the rows' own order."""
        indices, results = [], []
        for batch in self(rows):
            indices += batch.indices
            results.append(compute(batch))
        return torch.cat(results)[torch.tensor(indices).argsort()]

    def fill_cache(self, rows: Sequence[Texts]) -> None:
        """Encode many rows ahead of their use, which takes less padding than a batch at a time."""
        if self.state_cache:
            self.state_cache.states(self.tokenizer(rows))

    def _run(self, sequences: list[Tokens]) -> Iterator[tuple[list[int], Tensor]]:
        for indices in self.encoder.batches(sequences):
            yield indices, self.encoder([sequences[index] for index in indices])

    def _read_cache(self, cache: StateCache, sequences: list[Tokens]) -> Iterator[tuple[list[int], Tensor]]:
        states = cache.states(sequences)
        budget = max(token_budget(self.device.type), CACHED_BUDGET)
        for indices in length_batches(list(map(len, states)), budget):
            padded = pad_sequence([states[index] for index in indices], batch_first=True)
            yield indices, padded.to(self.device, torch.float32)
