"""Keep only the paraphrases that still say what their source says."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import regex
import torch
from torch import Tensor
from torch.nn import functional as F

from qe_rank.models.backbone import Backbone, EncodedBatch


@dataclass
class Drift:
    """A filter for paraphrases.

    Args:
        name: A mean-pooled sentence encoder.
        similarity: The least cosine that a paraphrase must have to its source.
    """

    name: str
    similarity: float

    @cached_property
    def backbone(self) -> Backbone:
        return Backbone(self.name, frozen=True).eval()

    @torch.no_grad()
    def filter(self, wordings: Sequence[list[str]], device: str) -> list[list[str]]:
        """Drop the paraphrases that drift from lists that each hold a source and then its paraphrases."""
        wordings = [
            [source, *(text for text in rest if keeps_facts(source, text))] for source, *rest in wordings
        ]
        compared = [(text,) for texts in wordings if len(texts) > 1 for text in texts]
        embedded = self.backbone.to(device).map_batches(_embed, compared) if compared else torch.empty(0)
        vectors = {text: vector for (text,), vector in zip(compared, embedded, strict=True)}
        return [
            [source, *(text for text in rest if vectors[source] @ vectors[text] >= self.similarity)]
            for source, *rest in wordings
        ]


def _embed(batch: EncodedBatch) -> Tensor:
    return F.normalize((batch.states * batch.mask[:, :, None]).sum(1)).cpu()


def keeps_facts(source: str, paraphrase: str) -> bool:
    """Return whether a paraphrase has its source's numbers, and neither loses a name nor brings one in."""

    def words(text: str) -> set[str]:
        return set(regex.findall(r"\w+", text.casefold()))

    mentioned = {name.casefold() for name in _names(source) | _names(paraphrase)}
    return _digits(source) == _digits(paraphrase) and mentioned <= words(source) & words(paraphrase)


def _digits(text: str) -> set[str]:
    """Each number's digits. A paraphrase must keep them as digits, which is more than `numbers` asks."""
    found = regex.findall(r"\d+(?:[.,٫٬]\d+|['’\p{Zs}]\d{3}(?!\d))*", text)
    return {"".join(str(unicodedata.digit(character, "")) for character in number) for number in found}


def _names(text: str) -> set[str]:
    """The capitalised words that open no sentence."""
    return set(regex.findall(r"(?=\p{Lu})(?<=[\w,;]\s+)\p{Lu}\w+", text))
