"""From texts to a pooled head's features."""

from collections.abc import Sequence

import pyarrow as pa
import torch
from torch import Tensor

from qe_rank.models.backbone import Backbone
from qe_rank.models.heads import PooledHead
from qe_rank.models.tokens import Row, Tokens
from qe_rank.storage.cache import Cache


class Pooling:
    """Where the backbone's states are cached and nothing above them trains, so are the features."""

    def __init__(self, backbone: Backbone, head: PooledHead) -> None:
        self.backbone, self.head, self.cache = backbone, head, None
        if backbone.cache and not backbone.tuned_layers:
            reading = {"max_length": backbone.tokenize.max_length, "source": backbone.tokenize.read_source}
            settings = backbone.settings | reading | {"pooling": head.pool.__qualname__}
            self.cache = Cache("pool", settings, pa.large_list(pa.float32()))

    def __call__(self, rows: Sequence[Row]) -> Tensor:
        if not self.cache:
            return self._pool(rows)
        features = [torch.from_dlpack(own.values) for own in self.remember(rows)]
        return torch.stack(features).to(self.backbone.device)

    def remember(self, rows: Sequence[Row]) -> list[pa.Scalar]:
        if not self.cache:
            return self.backbone.remember_texts(rows)
        return self.cache.map(lambda own: list(self._pool(own).cpu().numpy()), rows, 2048)

    def _pool(self, rows: Sequence[Row]) -> Tensor:
        def pool(batch: list[Tokens]) -> Tensor:
            states, _ = self.backbone(batch)
            with torch.autocast(states.device.type, enabled=False):
                return self.head.pool(states.float(), *self.backbone.sides(batch, states.shape[1]))

        pooled = self.backbone.in_batches(pool, rows)
        return torch.cat([pooled, self.head.compare(self.backbone.tokenize.seen(rows)).to(pooled)], 1)
