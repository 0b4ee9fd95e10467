"""The original libraries: unbabel-comet 2.2.7 and transformers 4.56.2. This runs in .venv-peers."""

from pathlib import Path

import torch
import transformers
import yaml

ENCODER = "FacebookAI/xlm-roberta-base"


def save_comet(folder, kiwi, layer_norm=False):
    """Have unbabel-comet save a model with the settings of wmt22-comet-da or of wmt22-cometkiwi-da."""
    import pytorch_lightning
    from comet.models import RegressionMetric, UnifiedMetric

    torch.manual_seed(0)
    if kiwi:
        model = UnifiedMetric(
            pretrained_model=ENCODER,
            input_segments=["mt", "src"],
            layer_norm=layer_norm,
            layer_transformation="sparsemax",
        )
    else:
        model = RegressionMetric(
            pretrained_model=ENCODER, layer_norm=layer_norm, layer_transformation="sparsemax"
        )
    with torch.no_grad():
        for weight in model.layerwise_attention.scalar_parameters:
            weight.normal_(0, 0.2)
        model.layerwise_attention.scalar_parameters[-1].fill_(0.3)
        model.layerwise_attention.gamma.fill_(1.3)
        for weight in model.estimator.parameters():  # so that scores differ by far more than the tolerance
            weight.mul_(4)

    def work():
        trainer = pytorch_lightning.Trainer(logger=False, accelerator="cpu")
        trainer.strategy.connect(model)
        trainer.save_checkpoint(Path(folder) / "checkpoints" / "model.ckpt", weights_only=True)
        hparams = dict(model.hparams) | ({"layer_transformation": "sparsemax_patch"} if kiwi else {})
        (Path(folder) / "hparams.yaml").write_text(yaml.safe_dump(hparams))

    return work


def comet(folder, segments):
    from comet import load_from_checkpoint

    model = load_from_checkpoint(Path(folder) / "checkpoints" / "model.ckpt")
    model.set_embedding_cache()
    model.predict(
        [{"src": "Good morning.", "mt": "Guten Morgen.", "ref": "Morgen."}], gpus=0, progress_bar=False
    )
    samples = [dict(zip(("src", "mt", "ref"), segment, strict=True)) for segment in segments]
    return lambda: [100 * score for score in model.predict(samples, gpus=0, progress_bar=False).scores]


def paraphrase(name, prompts, search, batch_size=8):
    """For each prompt, its hypotheses as token ids, in batches of like length."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name).eval()
    options = dict(search)
    options |= {"num_beams": (beams := options.pop("beams")), "num_beam_groups": options.pop("groups")}

    @torch.inference_mode()
    def work():
        found, ordered = {}, sorted(prompts, key=len)
        for start in range(0, len(ordered), batch_size):
            batch = ordered[start : start + batch_size]
            inputs = tokenizer(batch, padding=True, return_tensors="pt")
            rows = model.generate(**inputs, **options, num_return_sequences=beams)[:, 1:].tolist()
            rows = [ids[: ids.index(1) + 1] if 1 in ids else ids for ids in rows]
            found |= {prompt: rows[place * beams :][:beams] for place, prompt in enumerate(batch)}
        return [found[prompt] for prompt in prompts]

    return work
