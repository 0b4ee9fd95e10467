"""A decoder-only chat model whose weights run in this process."""

from functools import cached_property, partial
from typing import Any

import torch
import transformers
from more_itertools import always_iterable, chunked
from pydantic import PositiveInt

from qe_rank.errors import ItemError, UserError
from qe_rank.generation import sampling
from qe_rank.generation.base import Outputs
from qe_rank.generation.chat import Chat, ChatParaphraser, ChatTranslator
from qe_rank.runtime import hub
from qe_rank.runtime.batching import length_batches, map_batches
from qe_rank.runtime.int8 import Int8Linear, use_int8
from qe_rank.runtime.precision import Precision, available, weights_dtype
from qe_rank.storage.fingerprints import fingerprint_code

TOKEN_BUDGET = 4096  # prompt tokens in one batch, counted once for each sample
PLACE = "\ue000"  # stands for the prompt while the chat template is filled


class LocalChat(Chat):
    """Runs transformers' `generate`. The weights load on first use.

    Args:
        name: A hub name or a folder.
        max_new_tokens: A reply that is longer counts as a failure.
        precision: bfloat16 takes half the memory, and int8 is faster on a CPU. Both change the text.
        device: Where it runs.
    """

    def __init__(self, name: str, max_new_tokens: int, precision: Precision, device: str) -> None:
        self.files, self.max_new_tokens = hub.fetch(name), max_new_tokens
        self.precision, self.device = available(precision, device), device
        if self.files.config().is_encoder_decoder:
            raise UserError(f"{name} is an encoder-decoder model. Use translator=seq2seq.")

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "model": self.files.name,
            "revision": self.files.revision,
            "precision": self.precision,
            "max_new_tokens": self.max_new_tokens,
            "epsilon": sampling.EPSILON,
            "code": fingerprint_code(LocalChat, sampling, Int8Linear),
        }

    @cached_property
    def tokenizer(self) -> Any:
        tokenizer = self.files.tokenizer(padding_side="left")
        if not tokenizer.chat_template:
            raise UserError(f"{self.files.name} has no chat template. Use its instruction-tuned version.")
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        return tokenizer

    @cached_property
    def model(self) -> Any:
        model = self.files.model(transformers.AutoModelForCausalLM, weights_dtype(self.precision))
        if self.precision == "int8":
            use_int8(model)
        return model.requires_grad_(False).to(self.device)

    def complete(self, prompts: list[str], samples: int = 0) -> list[Outputs]:
        encoded = self._encode(prompts)
        batches = length_batches(list(map(len, encoded)), TOKEN_BUDGET // max(1, samples))
        return map_batches(partial(self._generate, samples=samples), encoded, batches)

    def _encode(self, prompts: list[str]) -> list[list[int]]:
        """The prompts are tokenised apart from the template, so that a special token in one stays text."""
        template = self.tokenizer.apply_chat_template(
            [{"role": "user", "content": PLACE}],
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
        )
        before, after = self.tokenizer(template.split(PLACE), add_special_tokens=False).input_ids
        bodies = self.tokenizer(prompts, add_special_tokens=False, split_special_tokens=True).input_ids
        return [before + body + after for body in bodies]

    @torch.no_grad()
    def _generate(self, encoded: list[list[int]], samples: int) -> list[Outputs]:
        count = max(1, samples)
        rows = [ids for ids in encoded for _ in range(count)]
        inputs = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(self.device)
        width = inputs.input_ids.shape[1]
        sequences = self.model.generate(
            **inputs,
            do_sample=False,
            num_beams=1,
            repetition_penalty=1.0,  # it would count the padding, and so depend on the batch
            max_new_tokens=self.max_new_tokens,
            pad_token_id=self.tokenizer.pad_token_id,
            logits_processor=[sampling.Drawing(samples, start=width)] if samples else [],
        )
        return [self._replies(group) for group in chunked(sequences[:, width:].tolist(), count)]

    def _replies(self, generated: list[list[int]]) -> Outputs:
        ends = set(always_iterable(self.model.generation_config.eos_token_id))
        if not (whole := [ids for ids in generated if ends.intersection(ids)]):
            return ItemError(f"{self.files.name} did not finish within max_new_tokens={self.max_new_tokens}.")
        return [text.strip() for text in self.tokenizer.decode(whole, skip_special_tokens=True)]


class LlmTranslator(ChatTranslator):
    def __init__(
        self,
        name: str,
        *,
        prompt: str,
        max_new_tokens: PositiveInt,
        source: str,
        target: str,
        precision: Precision = "float32",
        device: str = "cpu",
    ) -> None:
        super().__init__(LocalChat(name, max_new_tokens, precision, device), prompt, source, target)


class LlmParaphraser(ChatParaphraser):
    def __init__(
        self,
        name: str,
        *,
        prompt: str,
        count: PositiveInt,
        max_new_tokens: PositiveInt,
        source: str,
        precision: Precision = "float32",
        device: str = "cpu",
    ) -> None:
        super().__init__(LocalChat(name, max_new_tokens, precision, device), prompt, count, source)
