"""Keep a frozen encoder's states on disk, so that every later epoch and job reads them back."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor

from qe_rank.models.encoder import Encoder
from qe_rank.models.frozen_bert import FrozenBert
from qe_rank.models.tokens import Tokens
from qe_rank.runtime.batching import map_batches
from qe_rank.runtime.cached import cached_map
from qe_rank.runtime.hub import Pretrained
from qe_rank.runtime.int8 import Int8Linear
from qe_rank.storage.cache import Cache
from qe_rank.storage.fingerprints import fingerprint_code


class StateCache:
    """Stores float32 states as they are, and those of a lower precision as float16."""

    def __init__(self, encoder: Encoder, files: Pretrained) -> None:
        self.encoder, self.size = encoder, encoder.config.hidden_size
        self.dtype = np.dtype(np.float32 if encoder.precision == "float32" else np.float16)
        self.bytes_per_token = self.dtype.itemsize * self.size
        settings = {
            "model": files.name,
            "revision": files.revision,
            "layers": encoder.config.num_hidden_layers - len(encoder.top),
            "precision": encoder.precision,
            "code": fingerprint_code(Encoder, FrozenBert, Int8Linear),
        }
        if encoder.length_step > 1:  # the limit then decides how far a row is padded, which changes it
            settings["max_length"] = encoder.max_length
        self.cache = Cache("encode", settings, pa.large_list(pa.from_numpy_dtype(self.dtype)))

    def states(self, sequences: Sequence[Tokens]) -> list[Tensor]:
        """Return each sequence's states [length, size], after encoding those that are missing."""
        values = cached_map(
            self._encode,
            sequences,
            self.cache,
            chunk_size=256,
            key=lambda tokens: (tokens.ids, sum(tokens.segment_ids)),
            size=lambda tokens: self.bytes_per_token * len(tokens.ids),
        )
        return [torch.from_dlpack(value.values).view(-1, self.size) for value in values]

    def _encode(self, sequences: list[Tokens]) -> list[np.ndarray]:
        def encode_batch(batch: list[Tokens]) -> Iterable[np.ndarray]:
            padded = self.encoder(batch).cpu().numpy().astype(self.dtype, copy=False)
            return (states[: len(tokens.ids)].ravel() for states, tokens in zip(padded, batch, strict=True))

        with torch.autocast(self.encoder.device.type, enabled=False):  # the same values, whoever fills it
            return map_batches(encode_batch, sequences, self.encoder.batches(sequences))
