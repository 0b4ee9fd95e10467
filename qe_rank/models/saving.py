"""A scorer as a folder of JSON and safetensors. Opening one imports nothing and unpickles nothing.

model.json          format version, role, backbone and head
head.safetensors    the head's weights, any layers tuned over a frozen backbone, and the scale of the scores
backbone/           the backbone, unless it is a frozen hub model, which is named by its commit instead
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import xxhash
from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save, save_file
from torch import Tensor

from qe_rank.errors import UserError, first_line
from qe_rank.models import experts  # noqa: F401 (it defines heads)
from qe_rank.models.backbone import Backbone, Precision
from qe_rank.models.heads import Head
from qe_rank.models.scorer import Role, Scorer
from qe_rank.storage.files import atomic, read_json, write_json
from qe_rank.storage.fingerprints import fingerprint

FORMAT_VERSION = 2
SHIPPED = Path(__file__).parents[1] / "shipped"


class SecondBackbone(BaseModel):
    name: str
    revision: str
    max_length: int = Field(ge=16)
    layers: PositiveInt
    read_source: bool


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


def _second_backbone(own: Backbone) -> SecondBackbone:
    return SecondBackbone(
        name=own.files.name,
        revision=own.files.revision,
        max_length=own.tokenize.max_length,
        layers=own.layers,
        read_source=own.tokenize.read_source,
    )


def _description(scorer: Scorer) -> Description:
    backbone = scorer.backbone
    return Description(
        format_version=FORMAT_VERSION,
        role=scorer.role,
        backbone=backbone.files.name,
        revision=backbone.files.revision,
        backbone_included=not (backbone.frozen and backbone.files.from_hub),
        frozen=backbone.frozen,
        max_length=backbone.tokenize.max_length,
        head=type(scorer.head).__name__,
        head_settings=scorer.head_settings,
        layers=backbone.layers,
        tuned_layers=backbone.tuned_layers,
        read_source=backbone.tokenize.read_source,
        margin=scorer.margin,
        second_backbone=_second_backbone(scorer.second_backbone) if scorer.second_backbone else None,
    )


def save_scorer(scorer: Scorer, folder: Path) -> None:
    backbone, description = scorer.backbone, _description(scorer)
    with atomic(folder) as draft:
        write_json(draft / "model.json", description.model_dump())
        save_file(_own_weights(scorer), draft / "head.safetensors")
        if description.backbone_included:
            backbone.model.save_pretrained(draft / "backbone")
            backbone.tokenize.tokenizer.save_pretrained(draft / "backbone")


def load_scorer(folder: Path, cache: bool = False, precision: Precision = "float32") -> Scorer:
    description = _describe(folder)
    heads = {head.__name__: head for head in _subclasses(Head)}
    if description.head not in heads:
        raise UserError(
            f"{folder} needs the head {description.head}. Import the module that defines it first."
        )
    if description.backbone_included and not (folder / "backbone").is_dir():
        raise UserError(f"{folder} has lost its backbone folder.")
    backbone = Backbone(
        str(folder / "backbone") if description.backbone_included else description.backbone,
        description.frozen,
        description.revision,
        description.max_length,
        cache,
        description.layers,
        description.tuned_layers,
        description.read_source,
        precision,
    )
    second = None
    if description.second_backbone:
        second = Backbone(**dict(description.second_backbone), frozen=True, cache=cache, precision=precision)
    try:
        head = partial(heads[description.head], **description.head_settings)
        scorer = Scorer(description.role, backbone, head, second)
        weights = load_file(folder / "head.safetensors")
        if different := weights.keys() ^ _own_weights(scorer).keys():
            raise UserError(f"The weights in {folder} do not fit its head: see {min(different)}.")
        scorer.load_state_dict(weights, strict=False)
    except (OSError, SafetensorError, RuntimeError, TypeError) as error:
        raise UserError(f"The model in {folder} is damaged: {first_line(error)}") from error
    scorer.margin = description.margin
    return scorer.eval()


def model_folders(name: str | Path) -> list[Path]:
    """A model's folder, or those inside a run's. `shipped` names the estimator in this package."""
    folder = SHIPPED if name == "shipped" else Path(name).expanduser()
    for pattern in "model.json", "model/model.json", "*/model.json", "model/*/model.json":
        if found := sorted(folder.glob(pattern)):
            return [file.parent for file in found]
    return [folder]


def fingerprint_scorer(scorer: Scorer) -> str:
    """Of all that decides its scores."""
    weights = xxhash.xxh3_128_hexdigest(save(_own_weights(scorer)))
    return fingerprint([weights, _description(scorer).model_dump(exclude={"backbone"})])


def _describe(folder: Path) -> Description:
    file = folder / "model.json"
    if not file.is_file():
        inside = [str(model) for model in model_folders(folder) if model != folder]
        raise UserError(
            f"{folder} is not a saved model. "
            + (f"Try {' or '.join(inside)}." if inside else "It has no model.json.")
        )
    try:
        content = read_json(file)
        if content["format_version"] > FORMAT_VERSION:
            raise UserError(
                f"{folder} was saved by a newer qe_rank, in format {content['format_version']}. Upgrade."
            )
        return Description.model_validate(content)
    except (ValidationError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{file} is damaged: {first_line(error)}") from error


def _own_weights(scorer: Scorer) -> dict[str, Tensor]:
    """Under the scorer's own names for them."""
    tuned = set(map(id, scorer.backbone.top.parameters()))
    state = scorer.state_dict(keep_vars=True)
    return {
        name: value.detach().cpu().clone()
        for name, value in state.items()
        if not name.startswith(("backbone.", "second_backbone.")) or id(value) in tuned
    }


def _subclasses(base: type[Head]) -> Iterator[type[Head]]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)
