"""Generators make translations of a source, which then compete or serve as witnesses."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from qe_rank.errors import UserError
from qe_rank.ranking.agreement import agreement
from qe_rank.ranking.drift import Drift
from qe_rank.ranking.pool import Candidate, Pool
from qe_rank.ranking.resources import Resources
from qe_rank.ranking.stages import Stages
from qe_rank.text.segmentation import as_clause, clauses, join
from qe_rank.text.values import Segment

USUAL_PARAPHRASES = 8


class Generator(ABC):
    uses_paraphraser = False

    @abstractmethod
    def generate(self, pools: Sequence[Pool], resources: Resources) -> list[list[Candidate]]:
        """Return some translations of each pool's source. It gets many pools, so that it can batch them."""

    def count_calls(self, source: str, stages: Stages) -> int:
        """Return about how many calls to the translator that takes for one source."""
        return 1


class Beams(Generator):
    """The source's beams, best first."""

    def generate(self, pools: Sequence[Pool], resources: Resources) -> list[list[Candidate]]:
        return _beams_of([[pool.source] for pool in pools], resources)


class Greedy(Generator):
    """The source's greedy translation, unless that is its only beam."""

    def generate(self, pools: Sequence[Pool], resources: Resources) -> list[list[Candidate]]:
        stages = resources.require_stages()
        if stages.beams == 1:
            return [[] for _ in pools]
        greedy = stages.translate([pool.source for pool in pools], 1)
        return [[Candidate(greedy[pool.source][0], "greedy", pool.source)] for pool in pools]

    def count_calls(self, source: str, stages: Stages) -> int:
        return int(stages.beams > 1)


@dataclass
class Samples(Generator):
    """`count` translations, drawn by their likelihood."""

    count: int

    def generate(self, pools: Sequence[Pool], resources: Resources) -> list[list[Candidate]]:
        samples = resources.require_stages().sample([pool.source for pool in pools], self.count)
        return [[Candidate(text, "sample", pool.source) for text in samples[pool.source]] for pool in pools]

    def count_calls(self, source: str, stages: Stages) -> int:
        return stages.translator.calls_for_samples(self.count)


@dataclass
class Paraphrases(Generator):
    """The greedy translation of each paraphrase that passes the `drift` filter."""

    drift: Drift | None
    uses_paraphraser = True

    def generate(self, pools: Sequence[Pool], resources: Resources) -> list[list[Candidate]]:
        paraphrases = [wordings[1:] for wordings in _wordings(pools, self.drift, resources)]
        greedy = resources.require_stages().translate(list(chain(*paraphrases)), 1)
        return [[Candidate(greedy[text][0], "paraphrase", text) for text in texts] for texts in paraphrases]

    def count_calls(self, source: str, stages: Stages) -> int:
        return USUAL_PARAPHRASES


@dataclass
class Clauses(Generator):
    """One translation put together from each clause's beams, to agree best with the pool's witnesses."""

    beta: float

    def generate(self, pools: Sequence[Pool], resources: Resources) -> list[list[Candidate]]:
        splits = [parts if len(parts := clauses(pool.source)) > 1 else [] for pool in pools]
        stages = resources.require_stages()
        beams = stages.translate(list(chain(*splits)), stages.beams)
        generated = []
        for pool, parts in zip(pools, splits, strict=True):
            options = [[as_clause(text, part) for text in beams[part]] for part in parts]
            witnesses = [witness.text for witness in chain(*pool.witnesses.values())]
            generated.append(
                [Candidate(self._assemble(options, witnesses), "clauses", pool.source)] if parts else []
            )
        return generated

    def count_calls(self, source: str, stages: Stages) -> int:
        return count if (count := len(clauses(source))) > 1 else 0

    def _assemble(self, options: list[list[str]], witnesses: list[str]) -> str:
        chosen = [texts[0] for texts in options]
        for place, texts in enumerate(options):
            wholes = [join([*chosen[:place], text, *chosen[place + 1 :]]) for text in texts]
            chosen[place] = texts[int(np.argmax(agreement(wholes, witnesses, self.beta)))]
        return join(chosen)


@dataclass(kw_only=True)
class RankedInputBeams(Generator):
    """The beams of the wording that an input ranker likes best, or of the source if there is no such ranker.

    Args:
        margin: The lead that a paraphrase needs over the source. None means the ranker's own.
        drift: Drops paraphrases that change the meaning.
        keep_all: Gives the beams of every wording instead, and leaves the choice to the voters.
    """

    margin: float | None
    drift: Drift | None
    keep_all: bool
    uses_paraphraser = True

    def generate(self, pools: Sequence[Pool], resources: Resources) -> list[list[Candidate]]:
        if not resources.models.keys() & {"input_ranker", "output_ranker"}:
            raise UserError("This selector needs a model: a trained input ranker, output ranker or both.")
        for pool in pools:
            pool.input_scores = {pool.source: 0.0}
        margin = resources.margin("input_ranker", self.margin) if "input_ranker" in resources.models else None
        if margin is not None:
            self._score_wordings(pools, resources)
        inputs = [list(pool.input_scores) if self.keep_all else [_best(pool, margin or 0)] for pool in pools]
        return _beams_of(inputs, resources)

    def count_calls(self, source: str, stages: Stages) -> int:
        return 1 + USUAL_PARAPHRASES * self.keep_all

    def _score_wordings(self, pools: Sequence[Pool], resources: Resources) -> None:
        """A paraphrase that the ranker cannot read is dropped, as are all if it cannot read the source."""
        wordings = _wordings(pools, self.drift, resources)
        segments = [Segment(texts[0], paraphrase=text) for texts in wordings for text in texts]
        predictions = iter(resources.model("input_ranker").read(segments))
        for pool, texts in zip(pools, wordings, strict=True):
            scores = {text: score for text in texts if (score := next(predictions).score) is not None}
            if pool.source in scores:
                pool.input_scores = scores


def _best(pool: Pool, margin: float) -> str:
    return max(pool.input_scores, key=lambda text: pool.input_scores[text] + margin * (text == pool.source))


def _wordings(pools: Sequence[Pool], drift: Drift | None, resources: Resources) -> list[list[str]]:
    """Return each source, followed by its paraphrases."""
    wordings = resources.require_stages().paraphrase([pool.source for pool in pools])
    return drift.filter(wordings, resources.device) if drift else wordings


def _beams_of(inputs: list[list[str]], resources: Resources) -> list[list[Candidate]]:
    stages = resources.require_stages()
    beams = stages.translate(list(chain(*inputs)), stages.beams)
    return [
        [
            Candidate(beam, f"beam {number}", text)
            for text in texts
            for number, beam in enumerate(beams[text], 1)
        ]
        for texts in inputs
    ]
