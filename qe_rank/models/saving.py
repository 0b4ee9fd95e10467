"""A scorer as a folder of JSON and safetensors. Opening one imports nothing and unpickles nothing.

model.json          format version, role, backbone and head
head.safetensors    the head's weights, and the scale of the scores
backbone/           the backbone, unless it is a frozen hub model, which is named by its commit instead
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from qe_rank.errors import UserError, first_line
from qe_rank.models.backbone import Backbone
from qe_rank.models.heads import Head
from qe_rank.models.scorer import Role, Scorer
from qe_rank.storage import atomic, read_json, write_json

FORMAT_VERSION = 1


class Description(BaseModel):
    format_version: int
    role: Role
    backbone: str
    revision: str
    backbone_included: bool
    frozen: bool
    max_length: int
    head: str
    head_settings: dict[str, Any]


def save_scorer(scorer: Scorer, folder: Path) -> None:
    backbone = scorer.backbone
    description = Description(
        format_version=FORMAT_VERSION,
        role=scorer.role,
        backbone=backbone.files.name,
        revision=backbone.files.revision,
        backbone_included=not (backbone.frozen and backbone.files.from_hub),
        frozen=backbone.frozen,
        max_length=backbone.tokenize.max_length,
        head=type(scorer.head).__name__,
        head_settings=scorer.head_settings,
    )
    with atomic(folder) as draft:
        write_json(draft / "model.json", description.model_dump())
        save_file(_own_weights(scorer), draft / "head.safetensors")
        if description.backbone_included:
            backbone.model.save_pretrained(draft / "backbone")
            backbone.tokenize.tokenizer.save_pretrained(draft / "backbone")


def load_scorer(folder: Path, cache: bool = False) -> Scorer:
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
    )
    try:
        head = partial(heads[description.head], **description.head_settings)
        scorer = Scorer(description.role, backbone, head)
        weights = load_file(folder / "head.safetensors")
        if different := weights.keys() ^ _own_weights(scorer).keys():
            raise UserError(f"The weights in {folder} do not fit its head: see {min(different)}.")
        scorer.load_state_dict(weights, strict=False)
    except (OSError, SafetensorError, RuntimeError, TypeError) as error:
        raise UserError(f"The model in {folder} is damaged: {first_line(error)}") from error
    return scorer.eval()


def model_folders(folder: Path) -> list[Path]:
    """The folder itself, or the models inside it when a run trained several."""
    inside = [] if (folder / "model.json").exists() else sorted(folder.glob("*/model.json"))
    return [file.parent for file in inside] or [folder]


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
    state = scorer.state_dict()
    return {name: value.clone() for name, value in state.items() if not name.startswith("backbone.")}


def _subclasses(base: type[Head]) -> Iterator[type[Head]]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)
