"""Pretrained models, by hub name or folder. No code that comes with a model is ever run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import httpx2
import huggingface_hub
import torch
import transformers
from safetensors import SafetensorError

from qe_rank.errors import UserError, first_line
from qe_rank.runtime.onednn import use_onednn
from qe_rank.storage.fingerprints import fingerprint_files

SMALL_FILES = ("*.json", "*.yaml", "*.txt", "*.model", "*.spm", "*.codes", "*.jinja")
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
# Other programs share the hub's cache, and may have fetched a model's weights without any of these.
COMPANIONS = ("tokenizer*.json", "vocab.*", "*.model", "hparams.yaml")


@dataclass(frozen=True)
class Pretrained:
    """A model's files on disk. `revision` is a hub commit, or the fingerprint of a folder's content."""

    name: str
    revision: str
    folder: Path
    from_hub: bool

    def config(self) -> Any:
        with self._loading():
            config = transformers.AutoConfig.from_pretrained(self.folder, trust_remote_code=False)
        # Each of these can have transformers fetch a kernel from the hub and run it.
        config._attn_implementation = config._experts_implementation = None
        if getattr(config, "quantization_config", None):
            raise UserError(f"The model {self.name} is quantised. Use its original weights.")
        return config

    def tokenizer(self, **options: Any) -> Any:
        with self._loading():
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                self.folder, trust_remote_code=False, **options
            )
        if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:  # what transformers makes of no files
            raise UserError(f"The model {self.name} has no tokenizer files in {self.folder}.")
        return tokenizer

    def model(self, kind: Any, dtype: torch.dtype = torch.float32, config: Any = None) -> Any:
        """Load the weights into an auto class, in `dtype` whatever the file's own precision."""
        with self._loading():
            model, report = kind.from_pretrained(
                self.folder,
                config=config or self.config(),
                dtype=dtype,
                trust_remote_code=False,
                output_loading_info=True,
            )
        if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
            raise UserError(f"The model {self.name} lacks {len(missing)} weights, such as {missing[0]}.")
        return use_onednn(model)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """Quietly: `model` checks what transformers' reports would say."""
        logs = transformers.logging
        level = logs.get_verbosity()
        hook = logs.set_tqdm_hook(lambda bar, args, options: bar(*args, **options | {"disable": True}))
        logs.set_verbosity_error()
        try:
            yield
        except (OSError, ValueError, SafetensorError, UnpicklingError) as error:
            raise UserError(f"Cannot load the model {self.name}: {first_line(error)}") from error
        finally:
            logs.set_verbosity(level)
            logs.set_tqdm_hook(hook)


def fetch(name: str, revision: str | None = None, weights: Sequence[str] = WEIGHTS) -> Pretrained:
    """Find a model, with the first pattern of `weights` that it has.

    A copy on disk wins over the hub, so a model never changes under a sweep and works offline.
    """
    if (folder := Path(name).expanduser()).is_dir():
        files = [file for pattern in weights for file in folder.glob(pattern)]
        if not files:
            raise UserError(f"The model folder {name} has no {' or '.join(weights)}.")
        files += [file for pattern in SMALL_FILES for file in folder.glob(pattern)]
        return Pretrained(name, fingerprint_files(sorted(files)), folder, from_hub=False)

    def snapshot(offline: bool) -> Pretrained:
        for pattern in weights:
            patterns = [*SMALL_FILES, pattern]
            found = huggingface_hub.snapshot_download(
                name, revision=revision, allow_patterns=patterns, local_files_only=offline
            )
            if any((folder := Path(str(found))).glob(pattern)):
                return Pretrained(name, folder.name, folder, from_hub=True)
        raise FileNotFoundError(f"it has no {' or '.join(weights)}")

    with suppress(OSError, ValueError):
        cached = snapshot(offline=True)
        if any(any(cached.folder.glob(pattern)) for pattern in COMPANIONS):
            return cached
    try:
        return snapshot(offline=False)
    except (OSError, ValueError, httpx2.HTTPError) as error:
        raise UserError(
            f"Cannot fetch the model {name}: it is not a folder, and the hub did not supply it. Check the "
            f"name, your connection and, for a gated model, `hf auth login`. "
            f"({type(error).__name__}: {first_line(error)})"
        ) from error
