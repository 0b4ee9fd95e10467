"""COMET (Rei et al., 2020), from Unbabel's checkpoints, times 100 as papers print it."""

import logging
from functools import cached_property
from typing import Any, Literal

import torch
from torch import Tensor

from qe_rank.metrics import comet_model
from qe_rank.metrics.base import Metric
from qe_rank.metrics.comet_model import CHECKPOINT, CometNetwork, Hparams
from qe_rank.runtime import hub
from qe_rank.runtime.batching import length_batches, map_batches, token_budget
from qe_rank.runtime.int8 import Int8Linear, use_int8
from qe_rank.runtime.precision import available
from qe_rank.storage.fingerprints import fingerprint_code
from qe_rank.text.values import Segment

log = logging.getLogger(__name__)

Ids = tuple[int, ...]


class Comet(Metric):
    """Encodes each distinct text of a call once, however many candidates share it.

    Args:
        name: A hub name or a folder.
        label: What tables call it.
        precision: int8 is faster on a CPU, and its scores are close to the official ones but not equal.
        device: Where it runs.
    """

    chunk_size = 1024

    def __init__(
        self,
        name: str,
        label: str = "comet",
        device: str = "cpu",
        precision: Literal["float32", "int8"] = "float32",
    ) -> None:
        self.label, self.device, self.precision = label, torch.device(device), available(precision, device)
        self.files = hub.fetch(name, weights=[CHECKPOINT])
        self.hparams = Hparams.read(self.files.folder / "hparams.yaml")
        encoder = self.hparams.pretrained_model
        if encoder in ("xlm-roberta-base", "xlm-roberta-large"):  # their names before the hub had owners
            encoder = f"FacebookAI/{encoder}"
        self.encoder_files = hub.fetch(encoder, weights=["config.json"])

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "model": self.files.name,
            "revision": self.files.revision,
            "encoder": self.encoder_files.revision,
            "precision": self.precision,
            "code": fingerprint_code(Comet, comet_model, Int8Linear),
        }

    @cached_property
    def tokenizer(self) -> Any:
        return self.encoder_files.tokenizer()

    @cached_property
    def config(self) -> Any:
        return self.encoder_files.config()

    @cached_property
    def network(self) -> CometNetwork:
        network = CometNetwork(self.hparams, self.config, self.files.folder / CHECKPOINT).to(self.device)
        if self.precision == "int8":
            use_int8(network.encoder)
        return network

    @torch.no_grad()
    def score(self, segments: list[Segment]) -> list[float]:
        positions = self.config.max_position_embeddings - 2
        texts = [text for s in segments for text in (s.source, s.translation, s.reference)]
        ids = self._tokenize(texts, positions - 2)
        if self.hparams.is_kiwi:
            separator = (self.tokenizer.sep_token_id,)
            pairs = [ids[segment.translation] + separator + ids[segment.source][1:] for segment in segments]
            _report_cut([s.source for s, pair in zip(segments, pairs, strict=True) if len(pair) > positions])
            features = self._embed([pair[:positions] for pair in pairs])
        else:
            vectors = self._embed([ids[text] for text in texts])
            source, output, reference = vectors.unflatten(0, (len(segments), 3)).unbind(1)
            contrasts = [output * reference, abs(output - reference), output * source, abs(output - source)]
            features = torch.cat([output, reference, *contrasts], dim=1)
        return (100 * self.network.estimate(features)).tolist()

    def _tokenize(self, texts: list[str], limit: int) -> dict[str, Ids]:
        texts = list(dict.fromkeys(texts))
        whole = dict(zip(texts, self.tokenizer(texts, verbose=False).input_ids, strict=True))
        _report_cut([text for text, ids in whole.items() if len(ids) > limit])
        return {text: (*ids[:-1][: limit - 1], ids[-1]) for text, ids in whole.items()}

    def _embed(self, sequences: list[Ids]) -> Tensor:
        def embed(batch: list[Ids]) -> Tensor:
            inputs = self.tokenizer.pad({"input_ids": list(map(list, batch))}, return_tensors="pt")
            ids, mask = inputs.input_ids.to(self.device), inputs.attention_mask.to(self.device)
            return self.network.embed(ids, mask).clone()  # a view would keep all the batch's states alive

        distinct = list(dict.fromkeys(sequences))
        batches = length_batches(list(map(len, distinct)), token_budget(self.device.type))
        vectors = dict(zip(distinct, map_batches(embed, distinct, batches), strict=True))
        return torch.stack([vectors[sequence] for sequence in sequences])


def _report_cut(texts: list[str]) -> None:
    if texts:
        log.warning("COMET cut %d long text(s), beginning: %s", len(texts), [text[:40] for text in texts])
