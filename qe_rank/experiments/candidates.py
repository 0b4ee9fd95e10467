"""`qe-rank candidates`: fill the cache with all that training and evaluating the rankers will ask of it."""

import logging
from typing import Any

from qe_rank.errors import UserError
from qe_rank.experiments.job import Job
from qe_rank.experiments.settings import Settings
from qe_rank.reporting.tracking import Tracker
from qe_rank.storage.runs import RunFolder

log = logging.getLogger(__name__)


class FillCache(Job):
    """Job number `shard` of `shards` takes every `shards`-th source."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        if settings.shard >= settings.shards:
            raise UserError(f"shard counts from 0, so it must be below shards={settings.shards}.")
        self.task = self.generated_ranking(training=True)

    def inputs(self) -> dict[str, Any]:
        return self.task.inputs()

    def run(self, folder: RunFolder, tracker: Tracker) -> None:
        for split, decoding in self.task.needs():
            data, beams = self.task.data[split], self.task.beams[decoding]
            own = data.select(range(len(data))[self.settings.shard :: self.settings.shards])
            blocks = self.task.candidates.blocks(own, beams, split)
            count = sum(len(texts) for block in blocks for group in block for texts in group["translations"])
            log.info(f"{split}, {beams} beam(s): {len(own)} sources and {count} translations are cached.")
