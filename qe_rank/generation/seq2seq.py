"""Generate text with a pretrained encoder-decoder model."""

import logging
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, Literal

import torch
import transformers
from more_itertools import chunked

from qe_rank.errors import UserError
from qe_rank.generation.sampling import Drawing, sample
from qe_rank.generation.search import Search, SpecialTokens, beam_search
from qe_rank.generation.t5 import T5Decoder, fuse
from qe_rank.runtime import hub
from qe_rank.runtime.batching import length_batches, map_batches

log = logging.getLogger(__name__)

Precision = Literal["float32", "bfloat16"]  # T5 overflows in float16

# Source tokens in one batch, counted once per beam.
TOKEN_BUDGET = 16384


class LengthLimits(transformers.StoppingCriteria):
    """Gives `generate` a limit for each source, so that no output depends on its batch."""

    def __init__(self, limits: list[int]) -> None:
        self.limits = torch.tensor(limits)

    def __call__(self, input_ids: Any, scores: Any, **_: Any) -> Any:
        reached = input_ids.shape[1] >= self.limits
        return reached.repeat_interleave(len(input_ids) // len(reached)).to(input_ids.device)


class Seq2Seq:
    """T5 models run our own search; any other runs transformers' `generate`. Weights load on first use."""

    def __init__(self, name: str, precision: Precision = "float32", device: str = "cpu") -> None:
        self.files = hub.fetch(name)
        self.precision, self.device = precision, torch.device(device)
        self.config = self.files.config()
        self.is_t5 = self.config.model_type in ("t5", "mt5")
        if not self.config.is_encoder_decoder:
            raise UserError(f"{name} is not an encoder-decoder model. Serve it behind an endpoint instead.")

    @property
    def settings(self) -> dict[str, Any]:
        return {"model": self.files.name, "revision": self.files.revision, "precision": self.precision}

    @cached_property
    def tokenizer(self) -> Any:
        return self.files.tokenizer(split_special_tokens=True)

    @cached_property
    def model(self) -> Any:
        model = self.files.model(transformers.AutoModelForSeq2SeqLM, getattr(torch, self.precision))
        if self.is_t5:
            fuse(model)
        return model.requires_grad_(False).to(self.device)

    def unknown_share(self, texts: Sequence[str]) -> float:
        """The share of `texts` with a character that the model can neither read nor write."""
        encoded = (ids for chunk in chunked(texts, 1024) for ids in self.tokenizer(chunk).input_ids)
        return sum(self.tokenizer.unk_token_id in ids for ids in encoded) / len(texts)

    def generate(
        self, prompts: Sequence[str], search: Search, sampling: bool = False, **options: Any
    ) -> list[list[str]]:
        """`search.beams` texts for each prompt, best first or else sampled."""
        found = self.generate_ids(prompts, search, sampling, **options)
        cut = [row for row, best in enumerate(found) if self.config.eos_token_id not in best[0]]
        if cut and not sampling:
            log.info(f"{self.files.name} hit its length limit on {len(cut)} of {len(found)} texts.")
            for row in cut:
                log.debug("Cut short: %s", prompts[row])
        return [self.tokenizer.decode([list(ids) for ids in own], skip_special_tokens=True) for own in found]

    @torch.no_grad()
    def generate_ids(
        self, prompts: Sequence[str], search: Search, sampling: bool = False, **options: Any
    ) -> list[list[tuple[int, ...]]]:
        encoded = self.tokenizer(list(prompts)).input_ids
        lengths = [len(ids) for ids in encoded]
        if max(lengths) > (limit := getattr(self.config, "max_position_embeddings", max(lengths))):
            longest = prompts[lengths.index(max(lengths))]
            raise UserError(f"{self.files.name} reads {limit} tokens at most. Split up: {longest[:60]}...")
        batches = length_batches(lengths, TOKEN_BUDGET // search.beams)
        return map_batches(
            partial(self._search, search=search, sampling=sampling, options=options), encoded, batches
        )

    def _search(
        self, encoded: list[list[int]], search: Search, sampling: bool, options: dict[str, Any]
    ) -> list[list[tuple[int, ...]]]:
        inputs = self.tokenizer.pad({"input_ids": encoded}, return_tensors="pt").to(self.device)
        limits = [search.length_limit(len(ids)) for ids in encoded]
        if self.is_t5:
            config = self.model.generation_config
            special = SpecialTokens(
                config.decoder_start_token_id, self.config.eos_token_id, config.pad_token_id
            )
            decoder = T5Decoder(self.model, inputs.input_ids, inputs.attention_mask, search.beams)
            if sampling:
                return list(
                    chunked(sample(decoder, limits, search.beams, special, self.device), search.beams)
                )
            return beam_search(decoder, limits, search, special, self.device)
        beams = 1 if sampling else search.beams
        if sampling:
            inputs = {name: rows.repeat_interleave(search.beams, 0) for name, rows in inputs.items()}
            options = options | {
                "logits_processor": transformers.LogitsProcessorList([Drawing(search.beams)])
            }
        sequences = self.model.generate(
            **inputs,
            **options,
            do_sample=False,
            repetition_penalty=search.repetition_penalty,
            no_repeat_ngram_size=search.no_repeat_ngram_size,
            num_beams=beams,
            num_return_sequences=beams,
            max_length=max(limits),
            stopping_criteria=[LengthLimits(limits)],
        )
        return list(chunked((tuple(ids[1:]) for ids in sequences.tolist()), search.beams))
