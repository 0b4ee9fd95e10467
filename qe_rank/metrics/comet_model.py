"""The network in one of Unbabel's COMET checkpoints, loaded strictly and without unpickling code."""

from itertools import pairwise
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Literal, Self

import pydantic
import torch
import yaml
from torch import Tensor, nn
from transformers import XLMRobertaModel
from transformers.initialization import no_init_weights

from qe_rank.errors import UserError, first_line
from qe_rank.runtime.onednn import use_onednn

CHECKPOINT = "checkpoints/model.ckpt"

# Keys of hparams.yaml that have no bearing on a prediction.
TRAINING_KEYS = {
    *("batch_size", "dropout", "keep_embeddings_frozen", "nr_frozen_epochs", "train_data", "validation_data"),
    *("optimizer", "learning_rate", "encoder_learning_rate", "layerwise_decay", "warmup_steps"),
    *("loss", "loss_lambda", "cross_entropy_weights", "error_labels", "word_layer", "word_weights"),
    *("load_pretrained_weights", "local_files_only"),
}
# Saved buffers that hold nothing learned.
STRAY_WEIGHTS = (
    "embeddings.position_ids",
    "layerwise_attention.dropout_mask",
    "layerwise_attention.dropout_fill",
)

Activation = Literal["Tanh", "Sigmoid"]


class Hparams(pydantic.BaseModel, extra="forbid"):
    """The settings that we can reproduce, with unbabel-comet's defaults."""

    class_identifier: Literal["regression_metric", "unified_metric"]
    pretrained_model: str
    encoder_model: Literal["XLM-RoBERTa"] = "XLM-RoBERTa"
    layer: Literal["mix"] = "mix"
    sent_layer: Literal["mix"] = "mix"
    layer_transformation: Literal["softmax", "sparsemax", "sparsemax_patch"] | None = None
    layer_norm: bool = True
    pool: Literal["avg"] = "avg"
    hidden_sizes: list[int] = [3072, 1024]
    activations: Activation = "Tanh"
    final_activation: Activation | None = None
    input_segments: list[str] = ["mt", "src", "ref"]
    word_level_training: Literal[False] = False

    @property
    def is_kiwi(self) -> bool:
        """CometKiwi reads translation and source as one sequence, and needs no reference."""
        return self.class_identifier == "unified_metric"

    @property
    def is_sparse(self) -> bool:
        """`sparsemax_patch` marks a model that was in fact trained with softmax."""
        return self.layer_transformation == "sparsemax" if self.layer_transformation else self.is_kiwi

    @classmethod
    def read(cls, file: Path) -> Self:
        advice = "metric=comet_official runs any COMET model."
        try:
            content = yaml.safe_load(file.read_bytes())
            hparams = cls.model_validate({key: content[key] for key in content.keys() - TRAINING_KEYS})
        except (OSError, yaml.YAMLError, AttributeError) as error:
            raise UserError(f"Cannot read {file}: {first_line(error)}") from error
        except pydantic.ValidationError as error:
            problem = error.errors()[0]
            raise UserError(f"{file}: {problem['loc'][0]}: {problem['msg']}. {advice}") from error
        if hparams.is_kiwi and sorted(hparams.input_segments) != ["mt", "src"]:
            raise UserError(f"{file}: input_segments is {hparams.input_segments}, not [mt, src]. {advice}")
        return hparams


class CometNetwork(nn.Module):
    """Its modules are named as the checkpoint's keys are."""

    def __init__(self, hparams: Hparams, config: Any, checkpoint: Path) -> None:
        super().__init__()
        self.hparams = hparams
        with no_init_weights():
            self.encoder = nn.ModuleDict({"model": XLMRobertaModel(config, add_pooling_layer=False)})
        self.layerwise_attention = LayerMix(config.num_hidden_layers + 1, hparams)
        sizes = [config.hidden_size * (1 if hparams.is_kiwi else 6), *hparams.hidden_sizes]
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise(sizes):  # Identity stands where training had dropout
            layers += [nn.Linear(inputs, outputs), getattr(nn, hparams.activations)(), nn.Identity()]
        layers += [nn.Linear(sizes[-1], 1), getattr(nn, hparams.final_activation or "Identity")()]
        self.estimator = nn.ModuleDict({"ff": nn.Sequential(*layers)})
        self._load(checkpoint)
        use_onednn(self.float().eval().requires_grad_(False))

    def embed(self, ids: Tensor, mask: Tensor) -> Tensor:
        """One vector for each sequence: [rows, length] to [rows, size]."""
        layers = self.encoder["model"](ids, mask, output_hidden_states=True).hidden_states
        states = self.layerwise_attention(layers, mask)
        if self.hparams.is_kiwi:  # whatever its `pool` says
            return states[:, 0]
        return (states * mask[:, :, None]).sum(1) / mask.sum(1, keepdim=True)

    def estimate(self, features: Tensor) -> Tensor:
        return self.estimator["ff"](features)[:, 0]

    def _load(self, checkpoint: Path) -> None:
        try:
            saved = torch.load(checkpoint, map_location="cpu", weights_only=True, mmap=True)["state_dict"]
        except UnpicklingError as error:
            raise UserError(f"{checkpoint} holds more than weights, so loading it could run code.") from error
        except (RuntimeError, KeyError) as error:
            raise UserError(f"{checkpoint} is not a COMET checkpoint: {first_line(error)}") from error
        weights = {key: value for key, value in saved.items() if not key.endswith(STRAY_WEIGHTS)}
        shapes = [
            {(key, value.shape) for key, value in state.items()} for state in (weights, self.state_dict())
        ]
        if different := shapes[0] ^ shapes[1]:
            raise UserError(
                f"{checkpoint} does not fit its hparams.yaml: see the weight {min(different)[0]}."
            )
        self.load_state_dict(weights, assign=True)


class LayerMix(nn.Module):
    """A learned weighted sum of all hidden states."""

    def __init__(self, layers: int, hparams: Hparams) -> None:
        super().__init__()
        self.scalar_parameters = nn.ParameterList([torch.zeros(1) for _ in range(layers)])
        self.gamma = nn.Parameter(torch.ones(1))
        self.hparams = hparams

    def forward(self, layers: tuple[Tensor, ...], mask: Tensor) -> Tensor:
        logits = torch.cat(list(self.scalar_parameters))
        weights = self.gamma * (sparsemax(logits) if self.hparams.is_sparse else logits.softmax(0))
        mixed = torch.zeros_like(layers[0])
        for weight, states in zip(weights, layers, strict=True):
            mixed.addcmul_(_normalise(states, mask) if self.hparams.layer_norm else states, weight)
        return mixed


def sparsemax(logits: Tensor) -> Tensor:
    """The nearest point of the probability simplex (Martins and Astudillo, 2016)."""
    counts = torch.arange(1, len(logits) + 1, device=logits.device)
    threshold = ((logits.sort(descending=True).values.cumsum(0) - 1) / counts).max()
    return (logits - threshold).clamp(min=0)


def _normalise(states: Tensor, mask: Tensor) -> Tensor:
    """To mean 0 and variance 1 over all the numbers of a sequence, not token by token."""
    weights = (mask / mask.sum(1, keepdim=True) / states.shape[2])[:, :, None]
    centred = states - (states * weights).sum((1, 2), keepdim=True)
    return centred * ((centred.square() * weights).sum((1, 2), keepdim=True) + 1e-12).rsqrt()
