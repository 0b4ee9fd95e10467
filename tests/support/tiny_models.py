"""The real architectures and tokenizer classes, tiny and random, filed as the hub's own cache files them."""

import io
import json
import string
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from functools import cache

import sentencepiece
import tokenizers
import torch
import transformers as tf
import yaml

from qe_rank.data.sample import FOLDER
from tests.support.commands import TINY_WORDS

SIZE = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
LINES = [
    line for name in ("train.en", "train.de") for line in (FOLDER / name).read_text("utf-8").splitlines()
]
COMET = {
    "class_identifier": "regression_metric",
    "pretrained_model": "xlm-roberta-large",
    "layer_transformation": "sparsemax",
    "layer_norm": False,
    "hidden_sizes": [12, 8],
    "learning_rate": 1.5e-5,
}
KIWI = COMET | {
    "class_identifier": "unified_metric",
    "layer_transformation": "sparsemax_patch",
    "input_segments": ["mt", "src"],
}


@cache
def sentencepiece_model(**options):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(LINES),
        model_writer=model,
        vocab_size=500,
        minloglevel=2,
        num_threads=1,
        **options,
    )
    return model.getvalue()


def write_json(path, content):
    path.write_text(json.dumps(content))


def bert(folder, **changes):
    characters = sorted(set("".join(LINES) + string.printable) - set(string.whitespace))
    words = [word for word, _ in Counter(" ".join(LINES).split()).most_common(1500) if word.isalpha()]
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    vocabulary = dict.fromkeys([*special, *characters, *(f"##{c}" for c in characters), *words])
    tokenizer = tf.BertTokenizer(
        {token: index for index, token in enumerate(vocabulary)}, do_lower_case=False
    )
    tokenizer.save_pretrained(folder)
    tf.BertForMaskedLM(tf.BertConfig(vocab_size=12_000, **SIZE | changes)).save_pretrained(folder)


def canine(folder):
    tf.CanineTokenizer().save_pretrained(folder)
    tf.CanineModel(tf.CanineConfig(**SIZE)).save_pretrained(folder)


def xlnet(folder):
    special = "<cls>,<sep>,<pad>,<mask>,<eod>,<eop>"
    (folder / "spiece.model").write_bytes(sentencepiece_model(control_symbols=special))
    tf.XLNetModel(
        tf.XLNetConfig(vocab_size=500, d_model=16, n_layer=2, n_head=2, d_inner=32)
    ).save_pretrained(folder)


def phobert(folder):
    characters = sorted(set("".join(LINES)) - {" "})
    (folder / "vocab.txt").write_text("".join(f"{c} 1\n{c}@@ 1\n" for c in characters), encoding="utf-8")
    (folder / "bpe.codes").write_text("q q 1\n")
    config = tf.RobertaConfig(
        vocab_size=300,
        max_position_embeddings=258,
        type_vocab_size=1,
        tokenizer_class="PhobertTokenizer",
        **SIZE,
    )
    tf.RobertaModel(config).save_pretrained(folder)


def deberta(folder):
    """As released: a bare sentencepiece model, and half-precision weights in a .bin file."""
    pieces = {"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"}
    (folder / "spm.model").write_bytes(sentencepiece_model(pad_id=0, bos_id=1, eos_id=2, unk_id=3, **pieces))
    write_json(folder / "tokenizer_config.json", {"do_lower_case": False, "vocab_type": "spm"})
    config = tf.DebertaV2Config(
        vocab_size=510,
        relative_attention=True,
        position_buckets=256,
        position_biased_input=False,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        **SIZE,
    )
    config.save_pretrained(folder)
    torch.save(tf.DebertaV2Model(config).half().state_dict(), folder / "pytorch_model.bin")


def xlmr_config():
    return tf.XLMRobertaConfig(vocab_size=510, max_position_embeddings=514, type_vocab_size=1, **SIZE)


def xlmr(folder):
    (folder / "sentencepiece.bpe.model").write_bytes(sentencepiece_model())
    tf.XLMRobertaModel(xlmr_config()).save_pretrained(folder)


def roberta(folder):
    trained = tokenizers.ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    trained.train_from_iterator(LINES, vocab_size=500, special_tokens=special, show_progress=False)
    trained.save_model(str(folder))
    config = tf.RobertaConfig(vocab_size=500, max_position_embeddings=514, type_vocab_size=1, **SIZE)
    tf.RobertaModel(config).save_pretrained(folder)


T5_TASKS = {
    f"translation_en_to_{code}": {"prefix": f"translate English to {name}: "}
    for code, name in {"de": "German", "fr": "French", "ro": "Romanian"}.items()
}


def t5(folder, tied=False, tasks=None):
    """Untied as Flan-T5 is, with an end token that is likely enough to give outputs of many lengths."""
    (folder / "spiece.model").write_bytes(sentencepiece_model(pad_id=0, eos_id=1, unk_id=2, bos_id=-1))
    write_json(folder / "tokenizer_config.json", {"extra_ids": 0})
    config = tf.T5Config(
        vocab_size=500,
        d_model=16,
        d_kv=4,
        d_ff=32,
        num_layers=2,
        num_heads=2,
        decoder_start_token_id=0,
        feed_forward_proj="relu" if tied else "gated-gelu",
        tie_word_embeddings=tied,
        task_specific_params=tasks,
    )
    model = tf.T5ForConditionalGeneration(config)
    if not tied:
        model.lm_head.weight = torch.nn.Parameter(torch.randn(500, 16))
        model.lm_head.weight.data[1] *= 2.5
    model.save_pretrained(folder)


def nllb(folder):
    characters = sorted(set("".join(LINES).replace(" ", "▁")))
    vocabulary = {token: index for index, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", *characters])}
    tokenizer = tf.NllbTokenizer(vocabulary, merges=[])
    tokenizer.save_pretrained(folder)
    sides = {f"{side}_{key}": value for side in ("encoder", "decoder") for key, value in _NLLB_SIDE.items()}
    config = tf.M2M100Config(vocab_size=len(tokenizer), d_model=16, init_std=0.5, **sides)
    tf.M2M100ForConditionalGeneration(config).save_pretrained(folder)


_NLLB_SIDE = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}


def comet(folder, hparams=COMET):
    encoder = tf.XLMRobertaModel(xlmr_config(), add_pooling_layer=False)
    weights = {f"encoder.model.{key}": value for key, value in encoder.state_dict().items()}
    weights["encoder.model.embeddings.position_ids"] = torch.arange(514)[None]
    weights |= {f"layerwise_attention.scalar_parameters.{n}": torch.randn(1) for n in range(3)}
    weights["layerwise_attention.gamma"] = torch.tensor([1.3])
    width = 96 if hparams["class_identifier"] == "regression_metric" else 16
    for place, shape in {0: (12, width), 3: (8, 12), 6: (1, 8)}.items():
        weights[f"estimator.ff.{place}.weight"] = 0.3 * torch.randn(shape)
        weights[f"estimator.ff.{place}.bias"] = 0.3 * torch.rand(shape[0])
    (folder / "checkpoints").mkdir(parents=True)
    torch.save({"state_dict": weights}, folder / "checkpoints" / "model.ckpt")
    (folder / "hparams.yaml").write_text(yaml.safe_dump(hparams))


MODELS = {
    "google-bert/bert-base-multilingual-cased": bert,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": bert,
    "google/canine-c": canine,
    "xlnet/xlnet-base-cased": xlnet,
    "vinai/phobert-base": phobert,
    "microsoft/deberta-v3-base": deberta,
    "microsoft/mdeberta-v3-base": deberta,
    "FacebookAI/xlm-roberta-base": xlmr,
    "FacebookAI/xlm-roberta-large": xlmr,
    **{f"google/flan-t5-{size}": t5 for size in ("small", "base", "large", "xl", "xxl")},
    "humarin/chatgpt_paraphraser_on_T5_base": lambda folder: t5(folder, tied=True),
    "facebook/nllb-200-distilled-600M": nllb,
    "Unbabel/wmt22-comet-da": comet,
    "Unbabel/wmt22-cometkiwi-da": lambda folder: comet(folder, KIWI),
    "sentence-transformers/LaBSE": lambda folder: bert(folder, num_hidden_layers=12, initializer_range=0.2),
    "google-t5/t5-base": lambda folder: t5(folder, tasks=T5_TASKS),
    "FacebookAI/roberta-base": roberta,
}


def build_hub(root):
    for number, (name, build) in enumerate(MODELS.items()):
        repository, commit = root / f"models--{name.replace('/', '--')}", f"{number:040x}"
        (repository / "snapshots" / commit).mkdir(parents=True)
        (repository / "refs").mkdir()
        (repository / "refs" / "main").write_text(commit)
        torch.manual_seed(number)
        build(repository / "snapshots" / commit)


def build_estimator(folder):
    """A word-level estimator in place of the shipped one, whose weights do not fit the tiny LaBSE."""
    from qe_rank.cli.main import main

    shared = ["data=sample/graded", "backbone.layers=2", "backbone.cache=false", "evaluate_on=[]"]
    experts = ["experiment=qe_mlqe", "head.ridge=10", f"hydra.run.dir={folder}_experts"]
    words = [*TINY_WORDS, f"estimator.experts_from={folder}_experts", f"hydra.run.dir={folder}"]
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as messages:
        for overrides in experts, words:
            assert main(["train", *overrides, *shared]) == 0, messages.getvalue()
