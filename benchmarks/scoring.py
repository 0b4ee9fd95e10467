"""Both sides of `score`. Each imports its own libraries, since whole processes are timed too."""

import contextlib
import io
from pathlib import Path

BATCH_SIZE = 16


def command(folder):
    """`qe-rank score --json` on the files in a folder, with its marked errors and its checks."""
    from qe_rank.cli.main import main

    def work():
        with contextlib.redirect_stdout(io.StringIO()):
            assert main(["score", "-s", f"{folder}/source", "-t", f"{folder}/translation", "--json"]) == 0

    return work


def call(sources, translations):
    """The same from Python, once the model is loaded."""
    import qe_rank

    qe_rank.score(["Good morning."], ["Guten Morgen."])
    return lambda: len(qe_rank.score(sources, translations))


def save_large_model(name, folder):
    """MonoTransQuest's architecture, for both baselines. Its weights are random, which changes no time."""
    import ctranslate2
    import transformers

    def work():
        config = transformers.AutoConfig.from_pretrained(name, num_labels=1)
        transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(f"{folder}/large")
        transformers.AutoTokenizer.from_pretrained(name).save_pretrained(f"{folder}/large")
        converter = ctranslate2.converters.TransformersConverter(f"{folder}/large")
        converter.convert(f"{folder}/large_int8", quantization="int8")

    return work


def large_in_transformers(folder, sources, translations):
    import torch
    import transformers
    from more_itertools import chunked

    tokenizer = transformers.AutoTokenizer.from_pretrained(f"{folder}/large")
    model = transformers.AutoModelForSequenceClassification.from_pretrained(f"{folder}/large")

    @torch.inference_mode()
    def work():
        rows = sorted(tokenizer(sources, translations).input_ids, key=len)
        batches = (
            tokenizer.pad({"input_ids": ids}, return_tensors="pt") for ids in chunked(rows, BATCH_SIZE)
        )
        return [score for batch in batches for score in model(**batch).logits[:, 0].tolist()]

    return work


def large_in_ctranslate2(folder, threads):
    """It reads the same files as `command`. The last linear layer is left out, as it costs nothing."""
    import ctranslate2
    import numpy as np
    import tokenizers
    from more_itertools import chunked

    def work():
        tokenizer = tokenizers.Tokenizer.from_file(f"{folder}/large/tokenizer.json")
        model = ctranslate2.Encoder(f"{folder}/large_int8", compute_type="int8", intra_threads=threads)
        texts = (Path(folder, name).read_text("utf-8").split("\n")[:-1] for name in ("source", "translation"))
        rows = sorted((row.ids for row in tokenizer.encode_batch(list(zip(*texts, strict=True)))), key=len)
        outputs = (model.forward_batch(batch).pooler_output for batch in chunked(rows, BATCH_SIZE))
        return [score for output in outputs for score in np.array(output)[:, 0].tolist()]

    return work
