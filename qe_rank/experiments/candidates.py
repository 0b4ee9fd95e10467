"""`qe-rank candidates`: fill the cache with all that training and evaluating the rankers will ask of it."""

import logging
from typing import Any

from qe_rank.errors import UserError
from qe_rank.experiments.config import Config
from qe_rank.experiments.job import Job
from qe_rank.experiments.tracking import Tracking
from qe_rank.storage.runs import RunFolder

log = logging.getLogger(__name__)


class FillCache(Job):
    """Job number `shard` of `shards` takes every `shards`-th source."""

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        if config.shard >= config.shards:
            raise UserError(f"shard counts from 0, so it must be below shards={config.shards}.")
        self.task = self.generated_ranking(training=True)

    def inputs(self) -> dict[str, Any]:
        return self.task.inputs()

    def run(self, folder: RunFolder, tracking: Tracking) -> None:
        for split, decoding in self.task.needs():
            data, beams = self.task.data[split], self.task.beams[decoding]
            shard = data.select(range(len(data))[self.config.shard :: self.config.shards])
            blocks = self.task.builder.blocks(shard, beams, split)
            count = sum(len(texts) for block in blocks for group in block for texts in group["translations"])
            log.info(f"{split}, {beams} beam(s): {len(shard)} sources and {count} translations are cached.")
