"""Keep only the paraphrases that still say what their source says."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import regex
import torch
from torch import Tensor
from torch.nn import functional as F

from qe_rank.models.backbone import Backbone
from qe_rank.models.tokens import Tokens
from qe_rank.runtime.batching import map_batches
from qe_rank.text.checks import names, numbers


@dataclass
class Drift:
    """`name` is a mean-pooled sentence encoder, and `similarity` the least cosine to the source."""

    name: str
    similarity: float

    @cached_property
    def backbone(self) -> Backbone:
        return Backbone(self.name, frozen=True).eval()

    def filter(self, groups: Sequence[list[str]], device: str) -> list[list[str]]:
        """Each group is a source and then its paraphrases."""
        groups = [[own[0], *(text for text in own[1:] if keeps_facts(own[0], text))] for own in groups]
        texts = [text for own in groups if len(own) > 1 for text in own]
        tokens = self.backbone.to(device).tokenize([(text,) for text in texts])
        vectors = dict(
            zip(texts, map_batches(self._embed, tokens, self.backbone.batches(tokens)), strict=True)
        )
        return [
            [own[0], *(text for text in own[1:] if vectors[own[0]] @ vectors[text] >= self.similarity)]
            for own in groups
        ]

    @torch.no_grad()
    def _embed(self, batch: list[Tokens]) -> Tensor:
        states, mask = self.backbone(batch)
        return F.normalize((states * mask[:, :, None]).sum(1)).cpu()


def keeps_facts(source: str, paraphrase: str) -> bool:
    """The same numbers, no name lost and none brought in."""

    def words(text: str) -> set[str]:
        return set(regex.findall(r"\w+", text.casefold()))

    mentioned = {name.casefold() for name in names(source) | names(paraphrase)}
    return numbers(source) == numbers(paraphrase) and mentioned <= words(source) & words(paraphrase)
