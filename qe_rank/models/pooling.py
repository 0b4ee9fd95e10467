"""From texts to a pooled head's features."""

from collections.abc import Sequence

import pyarrow as pa
import torch
from torch import Tensor

from qe_rank.models.backbone import Backbone, EncodedBatch
from qe_rank.models.heads import PooledHead
from qe_rank.models.tokens import SequenceTokenizer, Texts
from qe_rank.runtime.cached import cached_map
from qe_rank.storage.cache import Cache
from qe_rank.storage.fingerprints import fingerprint_code


class Pooling:
    """Pools one backbone's states. Where they are cached and nothing above them trains, so is the result."""

    def __init__(self, backbone: Backbone, head: PooledHead) -> None:
        self.backbone, self.head, self.cache = backbone, head, None
        if backbone.state_cache and not backbone.tuned_layers:
            settings = backbone.state_cache.cache.settings | {
                "max_length": backbone.tokenizer.max_length,
                "source": backbone.tokenizer.read_source,
                "pooling": fingerprint_code(
                    head.pool, head.compare, Pooling, EncodedBatch, SequenceTokenizer
                ),
            }
            self.cache = Cache("pool", settings, pa.large_list(pa.float32()))

    def __call__(self, rows: Sequence[Texts]) -> Tensor:
        """Return features [rows, size]."""
        if not self.cache:
            return self._pool(rows)
        features = [torch.from_dlpack(value.values) for value in self._cached(self.cache, rows)]
        return torch.stack(features).to(self.backbone.device)

    def fill_cache(self, rows: Sequence[Texts]) -> None:
        if self.cache:
            self._cached(self.cache, rows)
        else:
            self.backbone.fill_cache(rows)

    def _cached(self, cache: Cache, rows: Sequence[Texts]) -> list[pa.Scalar]:
        return cached_map(lambda chunk: list(self._pool(chunk).cpu().numpy()), rows, cache, chunk_size=2048)

    def _pool(self, rows: Sequence[Texts]) -> Tensor:
        def pool_batch(batch: EncodedBatch) -> Tensor:
            with torch.autocast(batch.states.device.type, enabled=False):
                return self.head.pool(batch.states.float(), batch.text_mask(0), batch.text_mask(-1))

        pooled = self.backbone.map_batches(pool_batch, rows)
        return torch.cat([pooled, self.head.compare(self.backbone.tokenizer.visible(rows)).to(pooled)], 1)
