"""A scorer as a folder of JSON and safetensors. Opening one imports nothing and unpickles nothing.

model.json          format version, role, backbone and head
head.safetensors    the head's weights, any tuned layers or their adapters, and the scale of the scores
backbone/           the backbone, unless it is a frozen hub model, which is named by its commit instead
"""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
import xxhash
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from qe_rank.errors import UserError, first_line
from qe_rank.models import experts  # noqa: F401 (it defines heads)
from qe_rank.models.adapters import adapters_of
from qe_rank.models.backbone import Backbone
from qe_rank.models.description import Description
from qe_rank.models.heads import Head
from qe_rank.models.scorer import Scorer
from qe_rank.runtime.precision import Precision
from qe_rank.storage.files import atomic, files_under, write_json
from qe_rank.storage.fingerprints import fingerprint

SHIPPED = Path(__file__).parents[1] / "shipped"


def save_scorer(scorer: Scorer, folder: Path) -> None:
    description = Description.of(scorer)
    with atomic(folder) as draft:
        write_json(draft / "model.json", description.model_dump())
        (draft / "head.safetensors").write_bytes(_serialise_weights(scorer))
        if description.backbone_included:
            try:
                _save_backbone(scorer.backbone, draft / "backbone")
            except SafetensorError as error:
                raise UserError(f"Cannot write {folder}: {first_line(error)}") from error
            for file in files_under(draft / "backbone"):  # safetensors ignores the umask
                shutil.copymode(draft / "model.json", file)


def load_scorer(
    folder: Path, *, cache: bool = False, precision: Precision | None = None, device: str = "cpu"
) -> Scorer:
    """Open a saved scorer. The options are `Backbone`'s, and no `precision` means the model's own."""
    description = _describe(folder)
    precision = precision or ("int8" if description.int8 else "float32")
    options: dict[str, Any] = {"cache": cache, "precision": precision, "device": device}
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
        revision=description.revision,
        max_length=description.max_length,
        layers=description.layers,
        tuned_layers=description.tuned_layers,
        adapter_rank=description.adapter_rank,
        read_source=description.read_source,
        **options,
    )
    second = None
    if description.second_backbone:
        second = Backbone(**dict(description.second_backbone), frozen=True, **options)
    try:
        head = partial(heads[description.head], **description.head_settings)
        with torch.random.fork_rng(devices=[]):  # a new head draws numbers, which the caller must not miss
            scorer = Scorer(description.role, backbone, head, second)
        weights, names = load_file(folder / "head.safetensors"), _saved_names(scorer)
        if different := weights.keys() ^ names.keys():
            raise UserError(f"The weights in {folder} do not fit its head: see {min(different)}.")
        scorer.load_state_dict({names[name]: weight for name, weight in weights.items()}, strict=False)
    except (OSError, SafetensorError, RuntimeError, TypeError) as error:
        raise UserError(f"The model in {folder} is damaged: {first_line(error)}") from error
    scorer.margin = description.margin
    return scorer.to(device).eval()


def model_folders(name: str | Path) -> list[Path]:
    """Return a model's folder, or those inside a run's. `shipped` names the estimator in this package."""
    folder = SHIPPED if name == "shipped" else Path(name).expanduser()
    for pattern in "model.json", "model/model.json", "*/model.json", "model/*/model.json":
        if found := sorted(folder.glob(pattern)):
            return [file.parent for file in found]
    return [folder]


def fingerprint_scorer(scorer: Scorer) -> str:
    """Return a hash of a saved or loaded scorer's weights and settings."""
    weights = xxhash.xxh3_128_hexdigest(_serialise_weights(scorer))
    return fingerprint([weights, Description.of(scorer).model_dump(exclude={"backbone"})])


def _describe(folder: Path) -> Description:
    if (folder / "model.json").is_file():
        return Description.read(folder / "model.json")
    inside = [str(model) for model in model_folders(folder) if model != folder]
    advice = f"Try {' or '.join(inside)}." if inside else "It has no model.json."
    raise UserError(f"{folder} is not a saved model. {advice}")


def _save_backbone(backbone: Backbone, folder: Path) -> None:
    tuned = {  # a layer under an adapter is saved as it came
        name.removeprefix("backbone.model.").replace(".frozen.", "."): weight
        for name, weight in _tuned_layers(backbone).items()
        if not name.endswith((".down", ".up"))
    }
    model = backbone.encoder.model
    model.save_pretrained(folder, state_dict=model.state_dict() | tuned)
    backbone.tokenizer.pretrained.save_pretrained(folder)


def _tuned_layers(backbone: Backbone) -> dict[str, Tensor]:
    """Return the weights of the layers that train over frozen ones, named by their place in the model."""
    weights: dict[str, Tensor] = {}
    for number, layer in enumerate(backbone.encoder.top, backbone.layers - backbone.tuned_layers):
        weights |= layer.state_dict(prefix=f"backbone.model.encoder.layer.{number}.")
    return weights


def _saved_names(scorer: Scorer) -> dict[str, str]:
    """Map each name in head.safetensors to that weight's name in the scorer."""
    names = {
        name: name for name in scorer.state_dict() if not name.startswith(("backbone.", "second_backbone."))
    }
    top = scorer.backbone.encoder.top
    if adapters := adapters_of(top):
        return names | {
            f"adapters.{number}.{factor}": f"backbone.encoder.top.{name}.{factor}"
            for number, name in enumerate(adapters)
            for factor in ("down", "up")
        }
    tuned = top.state_dict(prefix="backbone.encoder.top.")
    return names | dict(zip(_tuned_layers(scorer.backbone), tuned, strict=True))


def _serialise_weights(scorer: Scorer) -> bytes:
    state = scorer.state_dict()
    return save({saved: state[name].cpu().clone() for saved, name in _saved_names(scorer).items()})


def _subclasses(base: type[Head]) -> Iterator[type[Head]]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)
