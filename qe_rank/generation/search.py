"""Diverse beam search (Vijayakumar et al., 2016). One group is beam search; one beam is greedy search."""

from collections import Counter
from dataclasses import dataclass, field
from heapq import nlargest
from operator import itemgetter
from typing import Annotated, NamedTuple, Protocol

import torch
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt
from torch import Tensor

from qe_rank.errors import UserError


@dataclass(frozen=True)
class Search:
    """Decoding settings, with the meanings that transformers gave them.

    An output ends at `max_length` tokens, the decoder's start token included, or at `length_factor` times
    the tokens of its input if that comes first, which stops a looping model early.
    """

    beams: PositiveInt = 1
    groups: PositiveInt = 1
    diversity_penalty: NonNegativeFloat = 0.0
    repetition_penalty: Annotated[float, Field(ge=1)] = 1.0
    no_repeat_ngram_size: NonNegativeInt = 0
    max_length: Annotated[int, Field(ge=2)] = 256
    length_factor: Annotated[float, Field(ge=1)] | None = None

    def __post_init__(self) -> None:
        if self.beams % self.groups:
            raise UserError(f"{self.beams} beams do not divide into {self.groups} groups.")

    def length_limit(self, input_length: int) -> int:
        if self.length_factor is None:
            return self.max_length
        return min(self.max_length, 1 + int(self.length_factor * input_length))


class Decoder(Protocol):
    def step(self, tokens: Tensor, sources: Tensor, parents: Tensor) -> Tensor: ...


class SpecialTokens(NamedTuple):
    start: int
    end: int
    pad: int
    banned: int | None = None  # a token that no beam may take


class Beam(NamedTuple):
    score: float
    tokens: tuple[int, ...]
    parent: int  # the decoder's row that this beam grew from


# One beam's best next tokens and their log-probabilities, under all penalties but that for diversity.
Options = tuple[list[int], list[float]]


@dataclass
class Group:
    """The beams of one source that compete with each other. It has ended once `live` is empty."""

    search: Search
    special: SpecialTokens
    limit: int
    live: list[Beam]
    finished: list[tuple[float, tuple[int, ...]]] = field(default_factory=list)

    def advance(self, options: list[Options], first_row: int, taken: Counter[int]) -> None:
        """Grow by one token, and add the choices to `taken`, which holds those of the earlier groups."""
        search, size = self.search, self.search.beams // self.search.groups
        if not self.live:
            taken[self.special.pad] += size
            return
        extensions = []
        for row, beam in enumerate(self.live, first_row):
            for token, score in zip(*options[row], strict=True):
                if token in taken:  # this penalty comes first, so that for repetition multiplies it
                    weight = search.repetition_penalty if token in beam.tokens else 1.0
                    score -= search.diversity_penalty * taken[token] * weight
                extensions.append((beam.score + score, token, row))

        best = nlargest(2 * size, extensions, key=itemgetter(0))
        parents, self.live = self.live, []
        for rank, (score, token, row) in enumerate(best):
            beam = Beam(score, (*parents[row - first_row].tokens, token), row)
            if token == self.special.end:
                if rank < size:
                    self._finish(beam)
            elif len(self.live) < size:
                self.live.append(beam)
        taken.update(beam.tokens[-1] for beam in self.live)

        # transformers' group search measured hope by the best extension, its plain search by the best
        # that goes on. Following each gives the same tokens as each.
        length = len(parents[0].tokens)
        hope = (best[0][0] if search.groups > 1 else self.live[0].score) / length
        if len(self.finished) == size and self.finished[-1][0] >= hope:
            self.live = []
        elif length + 1 == self.limit:
            for beam in self.live:
                self._finish(beam)
            self.live = []

    def _finish(self, beam: Beam) -> None:
        self.finished.append((beam.score / (len(beam.tokens) - 1), beam.tokens[1:]))
        self.finished = nlargest(self.search.beams // self.search.groups, self.finished, key=itemgetter(0))


def beam_search(
    decoder: Decoder, limits: list[int], search: Search, special: SpecialTokens, device: torch.device
) -> list[list[tuple[int, ...]]]:
    """Return each source's `search.beams` hypotheses, best first, within its limit. Some may be equal."""
    groups = [
        [Group(search, special, limit, [Beam(0.0, (special.start,), source)]) for _ in range(search.groups)]
        for source, limit in enumerate(limits)
    ]
    unfinished = list(range(len(limits)))
    while unfinished:
        live = [(source, beam) for source in unfinished for group in groups[source] for beam in group.live]
        rows = torch.tensor([(beam.tokens[-1], source, beam.parent) for source, beam in live], device=device)
        options = _best_options(
            decoder.step(*rows.T.contiguous()), [beam for _, beam in live], search, special
        )
        row = 0
        for source in unfinished:
            taken: Counter[int] = Counter()
            for group in groups[source]:
                first_row, row = row, row + len(group.live)
                group.advance(options, first_row, taken)
        unfinished = [source for source in unfinished if any(group.live for group in groups[source])]

    pooled = ([hypothesis for group in rivals for hypothesis in group.finished] for rivals in groups)
    return [[tokens for _, tokens in sorted(pool, key=itemgetter(0))[::-1]] for pool in pooled]


def _best_options(logits: Tensor, beams: list[Beam], search: Search, special: SpecialTokens) -> list[Options]:
    scores = logits.log_softmax(-1, dtype=torch.float32)
    if special.banned is not None:
        scores[:, special.banned] = -torch.inf
    if search.repetition_penalty != 1 or search.no_repeat_ngram_size:
        history = torch.tensor([beam.tokens for beam in beams], device=scores.device)
        scores.scatter_(1, history, scores.gather(1, history) * search.repetition_penalty)
        if 0 < (n := search.no_repeat_ngram_size) <= history.shape[1]:
            ngrams = history.unfold(1, n, 1)
            repeats = (ngrams[:, :, :-1] == history[:, None, history.shape[1] - n + 1 :]).all(-1)
            rows, starts = repeats.nonzero(as_tuple=True)
            scores[rows, ngrams[rows, starts, -1]] = -torch.inf

    # A group looks at twice its size, and each beam of an earlier group can push one token out of that.
    count = search.beams + search.beams // search.groups
    values, tokens = scores.topk(min(count, scores.shape[1]))
    return list(zip(tokens.tolist(), values.tolist(), strict=True))
