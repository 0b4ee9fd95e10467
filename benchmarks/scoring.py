"""Both sides of `score`. Each imports its own libraries, since whole processes are timed too."""

import contextlib
import io
from pathlib import Path

BATCH_SIZES = {"cpu": 16, "cuda": 256}


def command(folder):
    """`qe-rank score --json` on the files in a folder, with its marked errors and its checks."""
    from qe_rank.cli.main import main

    def work():
        with contextlib.redirect_stdout(io.StringIO()):
            assert (
                main(
                    [
                        "score",
                        "-s",
                        f"{folder}/source",
                        "-t",
                        f"{folder}/translation",
                        "--json",
                        "hardware=cpu",
                    ]
                )
                == 0
            )

    return work


def call(sources, translations, overrides=("hardware=cpu",)):
    """The same from Python, once the model is loaded."""
    import qe_rank

    qe_rank.score(["Good morning."], ["Guten Morgen."], overrides=overrides)
    return lambda: len(qe_rank.score(sources, translations, overrides=overrides))


def large_model(name):
    """MonoTransQuest's architecture, and its tokenizer. The weights are random, which changes no time."""
    import transformers

    config = transformers.AutoConfig.from_pretrained(name, num_labels=1)
    model = transformers.AutoModelForSequenceClassification.from_config(config)
    return model.eval(), transformers.AutoTokenizer.from_pretrained(name)


def convert_large_model(name, folder):
    import ctranslate2

    def work():
        for part in large_model(name):
            part.save_pretrained(f"{folder}/large")
        converter = ctranslate2.converters.TransformersConverter(f"{folder}/large")
        converter.convert(f"{folder}/large_int8", quantization="int8")

    return work


def large_in_transformers(name, sources, translations, device="cpu", dtype="float32"):
    import torch
    from more_itertools import chunked

    with torch.device(device):
        model, tokenizer = large_model(name)
    model.to(getattr(torch, dtype))
    with torch.inference_mode():
        model(**tokenizer("Good morning.", return_tensors="pt").to(device))

    @torch.inference_mode()
    def work():
        rows = sorted(tokenizer(sources, translations).input_ids, key=len)
        batches = (
            tokenizer.pad({"input_ids": ids}, return_tensors="pt").to(device)
            for ids in chunked(rows, BATCH_SIZES[device])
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
        outputs = (model.forward_batch(batch).pooler_output for batch in chunked(rows, BATCH_SIZES["cpu"]))
        return [score for output in outputs for score in np.array(output)[:, 0].tolist()]

    return work
