"""model.json: all that it takes to build a saved scorer again, but for its weights."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, ValidationError

from qe_rank.errors import UserError, first_line
from qe_rank.models.backbone import Backbone
from qe_rank.models.roles import Role
from qe_rank.models.scorer import Scorer
from qe_rank.storage.files import read_json

FORMAT_VERSION = 3


class SecondBackbone(BaseModel):
    name: str
    revision: str
    max_length: int = Field(ge=16)
    layers: PositiveInt
    read_source: bool

    @classmethod
    def of(cls, backbone: Backbone) -> Self:
        return cls(
            name=backbone.files.name,
            revision=backbone.files.revision,
            max_length=backbone.tokenizer.max_length,
            layers=backbone.layers,
            read_source=backbone.tokenizer.read_source,
        )


class Description(BaseModel):
    format_version: int
    role: Role
    backbone: str
    revision: str
    backbone_included: bool
    frozen: bool
    max_length: int = Field(ge=16)
    head: str
    head_settings: dict[str, Any]
    # Format 1 lacks the rest, and means these values.
    layers: PositiveInt | None = None
    tuned_layers: NonNegativeInt = 0
    read_source: bool = True
    margin: float | None = None
    second_backbone: SecondBackbone | None = None
    # Format 2 lacks these too.
    adapter_rank: PositiveInt | None = None
    int8: bool = False  # whether it was trained with backbone.precision=int8, and so runs in that by default

    @classmethod
    def of(cls, scorer: Scorer) -> Self:
        backbone = scorer.backbone
        return cls(
            format_version=FORMAT_VERSION,
            role=scorer.role,
            backbone=backbone.files.name,
            revision=backbone.files.revision,
            backbone_included=not (backbone.frozen and backbone.files.from_hub),
            frozen=backbone.frozen,
            max_length=backbone.tokenizer.max_length,
            head=type(scorer.head).__name__,
            head_settings=scorer.head_settings,
            layers=backbone.layers,
            tuned_layers=backbone.tuned_layers,
            read_source=backbone.tokenizer.read_source,
            margin=scorer.margin,
            second_backbone=SecondBackbone.of(scorer.second_backbone) if scorer.second_backbone else None,
            adapter_rank=backbone.adapter_rank,
            int8=backbone.prefers_int8,
        )

    @classmethod
    def read(cls, file: Path) -> Self:
        try:
            content = read_json(file)
            if (version := content["format_version"]) > FORMAT_VERSION:
                raise UserError(f"{file.parent} was saved by a newer qe_rank, in format {version}. Upgrade.")
            return cls.model_validate(content)
        except (ValidationError, ValueError, KeyError, TypeError) as error:
            raise UserError(f"{file} is damaged: {first_line(error)}") from error
