"""Generate text with a pretrained encoder-decoder model."""

import logging
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import torch
import transformers
from more_itertools import chunked, split_at

from qe_rank.errors import UserError
from qe_rank.generation import sampling as epsilon_sampling
from qe_rank.generation.base import UNKNOWN_MARK
from qe_rank.generation.search import Search, SpecialTokens, beam_search
from qe_rank.generation.t5 import T5Decoder, attention_dtype, fuse
from qe_rank.runtime import hub
from qe_rank.runtime.batching import length_batches, map_batches
from qe_rank.runtime.int8 import Int8Linear, use_int8
from qe_rank.runtime.precision import Precision, available, weights_dtype
from qe_rank.storage.fingerprints import fingerprint_code

log = logging.getLogger(__name__)

Ids = tuple[int, ...]

TOKEN_BUDGET = 16384  # source tokens in one batch, counted once per beam
ATTENTION_BYTES = 8e9  # a large model gets fewer, so that the decoder's keys and values stay within this


class LengthLimits(transformers.StoppingCriteria):
    """Gives `generate` a limit for each source, so that no output depends on its batch."""

    def __init__(self, limits: list[int]) -> None:
        self.limits = torch.tensor(limits)

    def __call__(self, input_ids: Any, scores: Any, **_: Any) -> Any:
        reached = input_ids.shape[1] >= self.limits
        return reached.repeat_interleave(len(input_ids) // len(reached)).to(input_ids.device)


class Seq2Seq:
    """T5 models run our search, and any other runs transformers' `generate`. Weights load on first use.

    See `Seq2SeqTranslator` for the arguments.
    """

    def __init__(
        self, name: str, precision: Precision = "float32", device: str = "cpu", *, avoid_unknown: bool = False
    ) -> None:
        self.files = hub.fetch(name)
        self.precision, self.device = available(precision, device), torch.device(device)
        self.avoid_unknown = avoid_unknown
        self.config = self.files.config()
        self.is_t5 = self.config.model_type in ("t5", "mt5")
        if not self.config.is_encoder_decoder:
            raise UserError(f"{name} is not an encoder-decoder model. For a chat model, use translator=llm.")

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "model": self.files.name,
            "revision": self.files.revision,
            "precision": self.precision,
            "avoid_unknown": self.avoid_unknown,
            "epsilon": epsilon_sampling.EPSILON,
            "code": fingerprint_code(Seq2Seq, Search, T5Decoder, epsilon_sampling, Int8Linear),
        }

    @cached_property
    def tokenizer(self) -> Any:
        return self.files.tokenizer(split_special_tokens=True)

    @cached_property
    def model(self) -> Any:
        model = self.files.model(transformers.AutoModelForSeq2SeqLM, weights_dtype(self.precision))
        if self.is_t5:
            fuse(model)
        if self.precision == "int8":
            use_int8(model)
        # This would end an output at its batch's longest limit, and not at its own.
        model.generation_config.forced_eos_token_id = None
        return model.requires_grad_(False).to(self.device)

    @property
    def token_budget(self) -> int:
        """Each source token costs keys and values in every layer, for itself and for three output tokens."""
        config = self.config
        width = config.num_heads * config.d_kv if self.is_t5 else getattr(config, "hidden_size", 1024)
        layers = getattr(config, "num_hidden_layers", 12)
        token_bytes = 4 * 2 * layers * width * attention_dtype(self.precision).itemsize
        return min(TOKEN_BUDGET, int(ATTENTION_BYTES / token_bytes))

    def unknown_share(self, texts: Sequence[str]) -> float:
        """Return the share of `texts` with a character that the model can neither read nor write."""
        encoded = (ids for chunk in chunked(texts, 1024) for ids in self.tokenizer(chunk).input_ids)
        return sum(self.tokenizer.unk_token_id in ids for ids in encoded) / len(texts)

    def generate(
        self,
        prompts: Sequence[str],
        search: Search,
        *,
        sampling: bool = False,
        first_token: int | None = None,
    ) -> list[list[str]]:
        """Return `search.beams` texts for each prompt, best first or else sampled."""
        found = self.generate_ids(prompts, search, sampling=sampling, first_token=first_token)
        cut = [row for row, best in enumerate(found) if self.config.eos_token_id not in best[0]]
        if cut and not sampling:
            log.info(f"{self.files.name} hit its length limit on {len(cut)} of {len(found)} texts.")
            for row in cut:
                log.debug("Cut short: %s", prompts[row])
        start = 0 if first_token is None else 1
        return [[self._decode(ids[start:]) for ids in outputs] for outputs in found]

    @torch.no_grad()
    def generate_ids(
        self,
        prompts: Sequence[str],
        search: Search,
        *,
        sampling: bool = False,
        first_token: int | None = None,
    ) -> list[list[Ids]]:
        encoded = self.tokenizer(list(prompts)).input_ids
        lengths = [len(ids) for ids in encoded]
        if max(lengths) > (limit := getattr(self.config, "max_position_embeddings", max(lengths))):
            longest = prompts[lengths.index(max(lengths))]
            raise UserError(f"{self.files.name} reads {limit} tokens at most. Split up: {longest[:60]}...")
        batches = length_batches(lengths, self.token_budget // search.beams)
        return map_batches(
            partial(self._search, search=search, sampling=sampling, first_token=first_token), encoded, batches
        )

    def _search(
        self, encoded: list[list[int]], search: Search, sampling: bool, first_token: int | None
    ) -> list[list[Ids]]:
        inputs = self.tokenizer.pad({"input_ids": encoded}, return_tensors="pt").to(self.device)
        limits = [search.length_limit(len(ids)) for ids in encoded]
        beams = 1 if sampling else search.beams
        # A single beam could not go back to spell the word another way, and would only garble it.
        banned = self.tokenizer.unk_token_id if self.avoid_unknown and beams > 1 else None
        if self.is_t5:
            config = self.model.generation_config
            special = SpecialTokens(
                config.decoder_start_token_id, self.config.eos_token_id, config.pad_token_id, banned
            )
            decoder = T5Decoder(
                self.model, inputs.input_ids, inputs.attention_mask, search.beams, self.precision
            )
            if not sampling:
                return beam_search(decoder, limits, search, special, self.device)
            samples = epsilon_sampling.sample(decoder, limits, search.beams, special, self.device)
            return list(chunked(samples, search.beams))
        options: dict[str, Any] = {} if first_token is None else {"forced_bos_token_id": first_token}
        if banned is not None:
            options["suppress_tokens"] = [banned]
        if sampling:
            inputs = {name: rows.repeat_interleave(search.beams, 0) for name, rows in inputs.items()}
            options["logits_processor"] = [epsilon_sampling.Drawing(search.beams)]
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

    def _decode(self, ids: Ids) -> str:
        unknown = self.tokenizer.unk_token_id if self.avoid_unknown else None
        parts = split_at(ids, lambda token: token == unknown)
        return UNKNOWN_MARK.join(self.tokenizer.decode(part, skip_special_tokens=True) for part in parts)
