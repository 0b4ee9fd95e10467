"""Tiny random translators of each family, with their real architectures and tokenizer classes."""

import sentencepiece
import tokenizers
import torch
import transformers as tf

from tests.support.tiny_models import LINES, sentencepiece_model, write_json

SIDES = {
    f"{side}_{key}": value
    for side in ("encoder", "decoder")
    for key, value in {"layers": 1, "attention_heads": 2, "ffn_dim": 32}.items()
}
CHAT_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def pieces():
    processor = sentencepiece.SentencePieceProcessor(model_proto=sentencepiece_model())
    return [processor.id_to_piece(number) for number in range(3, len(processor))]


def mt5(folder):
    (folder / "spiece.model").write_bytes(sentencepiece_model(pad_id=0, eos_id=1, unk_id=2, bos_id=-1))
    write_json(folder / "tokenizer_config.json", {"extra_ids": 0, "tokenizer_class": "T5Tokenizer"})
    config = tf.MT5Config(vocab_size=500, d_model=16, d_kv=4, d_ff=32, num_layers=2, num_heads=2)
    tf.MT5ForConditionalGeneration(config).save_pretrained(folder)


def marian(folder, targets=()):
    """As released, it forces the end token at the limit on length."""
    for name in "source.spm", "target.spm":
        (folder / name).write_bytes(sentencepiece_model())
    vocabulary = ["</s>", "<unk>", *targets, *pieces(), "<pad>"]
    write_json(folder / "vocab.json", {token: number for number, token in enumerate(vocabulary)})
    pad = len(vocabulary) - 1
    special = {
        "pad_token_id": pad,
        "decoder_start_token_id": pad,
        "eos_token_id": 0,
        "forced_eos_token_id": 0,
    }
    config = tf.MarianConfig(vocab_size=pad + 1, d_model=16, init_std=0.5, **special, **SIDES)
    tf.MarianMTModel(config).save_pretrained(folder)


def m2m100(folder):
    (folder / "sentencepiece.bpe.model").write_bytes(sentencepiece_model())
    vocabulary = ["<s>", "<pad>", "</s>", "<unk>", *pieces()]
    write_json(folder / "vocab.json", {token: number for number, token in enumerate(vocabulary)})
    tf.M2M100Tokenizer(str(folder / "vocab.json"), str(folder / "sentencepiece.bpe.model")).save_pretrained(
        folder
    )
    config = tf.M2M100Config(vocab_size=len(vocabulary) + 100, d_model=16, init_std=0.5, **SIDES)
    tf.M2M100ForConditionalGeneration(config).save_pretrained(folder)


def mbart50(folder):
    (folder / "sentencepiece.bpe.model").write_bytes(sentencepiece_model())
    write_json(folder / "tokenizer_config.json", {"tokenizer_class": "MBart50Tokenizer"})
    size = len(tf.MBart50Tokenizer.from_pretrained(folder))
    config = tf.MBartConfig(vocab_size=size, d_model=16, init_std=0.5, decoder_start_token_id=2, **SIDES)
    tf.MBartForConditionalGeneration(config).save_pretrained(folder)


def qwen3(folder):
    """It has so many end tokens that its random replies finish."""
    special = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
    trained = tokenizers.ByteLevelBPETokenizer()
    trained.train_from_iterator(LINES, vocab_size=300, special_tokens=special, show_progress=False)
    tokenizer = tf.PreTrainedTokenizerFast(
        tokenizer_object=trained._tokenizer,
        eos_token=special[2],
        pad_token=special[0],
        chat_template=CHAT_TEMPLATE,
    )
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "head_dim": 8}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 1}
    model = tf.Qwen3ForCausalLM(
        tf.Qwen3Config(
            vocab_size=300, eos_token_id=list(range(2, 300, 3)), initializer_range=0.5, **sizes, **heads
        )
    )
    model.save_pretrained(folder)


def build(make, folder, **options):
    folder.mkdir()
    torch.manual_seed(0)
    make(folder, **options)
    return str(folder)
