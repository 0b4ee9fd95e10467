"""The one kind of model: a backbone and a head that give a segment a number."""

import inspect
import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import torch
from more_itertools import chunked
from torch import Tensor, nn

from qe_rank.errors import UserError
from qe_rank.formats.lists import check_lengths, check_texts
from qe_rank.models.backbone import Backbone, EncodedBatch
from qe_rank.models.coverage import Coverage, measure_coverage
from qe_rank.models.heads import Head, PooledHead
from qe_rank.models.pieces import join_pieces, split_to_fit
from qe_rank.models.pooling import Pooling
from qe_rank.models.roles import ROLES, Role, texts_for
from qe_rank.models.tagging import Tagged, spans_of
from qe_rank.models.tokens import Texts
from qe_rank.models.word_head import WordHead
from qe_rank.runtime.progress import progress
from qe_rank.text.normalising import fold_capitals
from qe_rank.text.values import PASS_LINE, Prediction, Segment

log = logging.getLogger(__name__)

Result = TypeVar("Result")

BLOCK = 16384  # segments held as tokens at one time
STEP = 512  # segments between updates of the progress bar


class Scorer(nn.Module):
    """An estimator, whose scores run from 0 to 100, or a ranker, whose scores only order candidates.

    Args:
        role: Which texts of a segment it reads.
        backbone: Turns those texts into states.
        head: Makes the head, given the size of the states. Its keywords are saved with the model.
        second_backbone: A frozen one that reads the same texts. The head gets the features of both.
    """

    slope: Tensor
    intercept: Tensor
    label_mean: Tensor

    def __init__(
        self, role: Role, backbone: Backbone, head: partial[Head], second_backbone: Backbone | None = None
    ) -> None:
        super().__init__()
        self.role, self.backbone, self.second_backbone = role, backbone, second_backbone
        self.head_settings = head.keywords
        if not second_backbone:
            self.head = head(backbone.size)
        elif "backbones" in inspect.signature(head).parameters and second_backbone.files.from_hub:
            self.head = head(backbone.size + second_backbone.size, backbones=2)
        else:
            raise UserError("A second backbone must be a hub model, under head=alignment or experts.")
        self.register_buffer("slope", torch.tensor(100.0))
        self.register_buffer("intercept", torch.tensor(0.0))
        self.register_buffer("label_mean", torch.tensor(50.0))  # of its training data: the constant baseline
        self.margin: float | None = None  # the lead over the original that paid on a ranker's dev set, if any

        self.poolings: list[Pooling] = []
        self.reads_log_probabilities = False
        if isinstance(self.head, PooledHead):
            self.poolings = [Pooling(backbone, self.head) for backbone in self.backbones]
            self.reads_log_probabilities = self.head.log_probabilities
        if self.reads_log_probabilities and role != "estimator":
            raise UserError("Only an estimator can read log-probabilities. Set head.log_probabilities=false.")
        if isinstance(self.head, WordHead) and not (role == "estimator" and backbone.tokenizer.has_offsets):
            raise UserError("head=words needs task=estimator, and a backbone whose tokenizer gives offsets.")

    @property
    def backbones(self) -> list[Backbone]:
        return [self.backbone, self.second_backbone] if self.second_backbone else [self.backbone]

    def score(self, *lists: Sequence[Any]) -> list[float]:
        """Score lists of texts: `score(sources, translations)` for an estimator. See `ROLES` for rankers.

        A row in a script that the model cannot read gets NaN.
        """
        scores = [prediction.score for prediction in self.read(self._as_segments(lists))]
        if unread := [number for number, score in enumerate(scores, 1) if score is None]:
            log.warning(f"{self.backbone.files.name} cannot read the input: rows {unread[:20]} get NaN.")
        return [math.nan if score is None else score for score in scores]

    def read(self, segments: Sequence[Segment]) -> list[Prediction]:
        """Judge segments as users give them. A long one is read in pieces."""
        split = split_to_fit(segments, self.role, [backbone.tokenizer for backbone in self.backbones])
        judged = iter(self.judge([piece.segment for pieces in split for piece in pieces]))
        return [join_pieces(pieces, [next(judged) for _ in pieces]) for pieces in split]

    def predict(self, segments: Sequence[Segment]) -> list[float]:
        """Return final scores. Equal segments are computed once, and one that is too long is cut."""
        return self._in_steps(lambda step: self._rescale(self(step)), segments)

    def judge(self, segments: Sequence[Segment]) -> list[Prediction]:
        """As `predict`, with the errors that a word-level head finds. A failing score comes with one."""
        if not (isinstance(head := self.head, WordHead) and head.knows_spans):
            return list(map(Prediction, self.predict(segments)))

        def judge_step(step: list[Segment]) -> Iterator[Prediction]:
            scores, tagged = self.tag(step)
            for segment, score, tags in zip(step, self._rescale(scores), tagged, strict=True):
                yield Prediction(
                    score, spans_of(tags, segment, head.threshold, at_least_one=score < PASS_LINE)
                )

        return self._in_steps(judge_step, segments)

    def forward(self, segments: Sequence[Segment]) -> Tensor:
        """Return scores [segments] on the losses' scale, which for an estimator is 0 to 1."""
        if isinstance(self.head, WordHead):
            return self.tag(segments)[0]
        if isinstance(self.head, PooledHead):
            scores = self.head(self.features(self.head, segments))
        else:
            rows = self.texts(segments)
            scores = self.backbone.map_batches(lambda batch: self.head(batch.states, batch.mask), rows)
        return scores.float().sigmoid() if self.role == "estimator" else scores.float()

    def tag(self, segments: Sequence[Segment]) -> tuple[Tensor, list[Tagged]]:
        """Return a word-level head's scores [segments], from 0 to 1, and its tags."""
        rows, tagged = self.texts(segments), dict[int, Tagged]()
        visible = self.backbone.tokenizer.visible(rows)

        def tag_batch(batch: EncodedBatch) -> Tensor:
            scores, logits = self.head(batch, [visible[index] for index in batch.indices])
            by_row = logits[batch.mask].split([len(tokens.ids) for tokens in batch.tokens])
            tagged.update(zip(batch.indices, map(Tagged, batch.tokens, by_row), strict=True))
            return scores

        scores = self.backbone.map_batches(tag_batch, rows)
        return scores, [tagged[index] for index in range(len(rows))]

    def features(self, head: PooledHead, segments: Sequence[Segment]) -> Tensor:
        """Return what its pooled `head` reads, [segments, size]."""
        if self.reads_log_probabilities and any(segment.log_probabilities is None for segment in segments):
            raise UserError(
                "This estimator needs the translator's token log-probabilities, and has none here."
            )
        pooled = head.join([pooling(self.texts(segments)) for pooling in self.poolings])
        return torch.cat([pooled, *(extra.to(pooled) for extra in head.extras(segments))], 1)

    def fill_cache(self, segments: Sequence[Segment]) -> None:
        """Encode many segments ahead of their use, if the backbone has a cache."""
        for cached in self.poolings or self.backbones:
            cached.fill_cache(self.texts(segments))

    def coverage(self, numbered: Iterable[tuple[int, Segment]], name: str) -> Coverage:
        """Count what the backbone cannot read of some numbered segments, and warn of it by `name`."""
        rows = ((number, texts_for(self.role, segment)) for number, segment in numbered)
        return measure_coverage(self.backbones, rows, name)

    def texts(self, segments: Sequence[Segment]) -> list[Texts]:
        """Return what the backbone reads of each segment."""
        rows = [texts_for(self.role, segment) for segment in segments]
        if isinstance(self.head, WordHead):  # a cased vocabulary shatters text in capitals
            return [tuple(map(fold_capitals, row)) for row in rows]
        return rows

    @torch.no_grad()
    def _in_steps(
        self, compute: Callable[[list[Segment]], Iterable[Result]], segments: Sequence[Segment]
    ) -> list[Result]:
        self.eval()
        distinct = list(dict.fromkeys(segments))
        distinct.sort(key=lambda segment: -sum(map(len, texts_for(self.role, segment))))
        results: dict[Segment, Result] = {}
        with progress(f"{self.role} scores", len(distinct), "rows") as bar:
            for block in chunked(distinct, BLOCK):
                if len(block) > STEP:
                    self.fill_cache(block)
                for step in chunked(block, STEP):
                    results.update(zip(step, compute(step), strict=True))
                    bar.update(len(step))
        return [results[segment] for segment in segments]

    def _rescale(self, scores: Tensor) -> list[float]:
        scores = scores * self.slope + self.intercept
        return (scores.clamp(0, 100) if self.role == "estimator" else scores).tolist()

    def _as_segments(self, lists: Sequence[Sequence[Any]]) -> list[Segment]:
        fields = ROLES[self.role]
        names = [f"{field}s" for field in fields]
        if len(lists) != len(names) + self.reads_log_probabilities or any(isinstance(x, str) for x in lists):
            more = "; and then a list of token log-probabilities for each translation."
            raise UserError(
                f"This {self.role} takes {len(names)} lists of texts: {', '.join(names)}"
                + (more if self.reads_log_probabilities else ".")
            )
        check_texts(dict(zip(names, lists, strict=False)))
        columns = dict(zip(fields, lists, strict=False))
        if self.reads_log_probabilities:
            check_lengths({"sources": lists[0], "log-probabilities": lists[-1]})
            columns["log_probabilities"] = list(map(tuple, lists[-1]))
        return [
            Segment(**dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)
        ]
