"""A line that identifies all that decides a result, so that two results can be told comparable."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import metadata

from qe_rank.models.ensemble import Model, members
from qe_rank.models.saving import fingerprint_scorer


@dataclass(frozen=True)
class Signature:
    """Prints as `qe_rank:0.4.0|precision:int8|...`.

    Args:
        settings: Short texts by name, such as a selector's fingerprint.
        models: The trained models that take part.
    """

    settings: Mapping[str, str]
    models: Iterable[Model]

    def __str__(self) -> str:
        scorers = [scorer for model in self.models for scorer in members(model)]
        precisions = ",".join(scorer.backbone.encoder.precision for scorer in scorers) or "none"
        parts = [("qe_rank", metadata.version("qe_rank")), ("precision", precisions), *self.settings.items()]
        for scorer in scorers:
            files = scorer.backbone.files
            parts += [(scorer.role, fingerprint_scorer(scorer)[:8]), (files.name, files.revision[:8])]
        return "|".join(f"{name}:{value}" for name, value in parts)
