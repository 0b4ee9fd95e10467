"""Each family of models is told its languages, and gives what transformers' own `generate` gives."""

import pytest
import transformers

from qe_rank.errors import ItemError, UserError
from qe_rank.generation.language_codes import model_code
from qe_rank.generation.llm import LlmTranslator, LocalChat
from qe_rank.generation.search import Search
from qe_rank.generation.translators import Seq2SeqTranslator
from tests.support import tiny_generators as tiny

TEXTS = ["The train is late today.", "Yes."]
SEARCH = Search(beams=2, length_factor=1.5)
NLLB = "facebook/nllb-200-distilled-600M"


def generated_alone(name, prompts, beams, source=None, first_token=None):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **({"src_lang": source} if source else {}))
    model, expected = transformers.AutoModelForSeq2SeqLM.from_pretrained(name), []
    model.generation_config.forced_eos_token_id = None
    for prompt in prompts:
        inputs = tokenizer(prompt, return_tensors="pt")
        ids = model.generate(
            **inputs,
            forced_bos_token_id=tokenizer.convert_tokens_to_ids(first_token) if first_token else None,
            num_beams=beams,
            num_return_sequences=beams,
            max_length=SEARCH.length_limit(inputs.input_ids.shape[1]),
        )
        expected.append(tokenizer.decode(ids[:, 2 if first_token else 1 :], skip_special_tokens=True))
    return expected


@pytest.mark.parametrize(
    ("model", "prefix", "source", "first_token"),
    [
        ("google-t5/t5-base", "translate English to French: ", None, None),
        (NLLB, "", "eng_Latn", "fra_Latn"),
        (tiny.mt5, "", None, None),
        (tiny.marian, "", None, None),
        (lambda folder: tiny.marian(folder, [">>spa<<", ">>fra<<"]), ">>fra<< ", None, None),
        (tiny.m2m100, "", "en", "__fr__"),
        (tiny.mbart50, "", "en_XX", "fr_XX"),
    ],
    ids=["t5", "nllb", "mt5", "marian", "marian with several targets", "m2m100", "mbart50"],
)
def test_a_batch_gives_what_transformers_gives_for_each_text_alone(
    tmp_path, model, prefix, source, first_token
):
    name = model if isinstance(model, str) else tiny.build(model, tmp_path / "model")
    translator = Seq2SeqTranslator(name, search=SEARCH, source="en", target="fr-CA")
    for beams in 1, 2:
        expected = generated_alone(name, [prefix + text for text in TEXTS], beams, source, first_token)
        assert translator.translate(TEXTS, beams) == expected
    assert translator.settings["prompt"] == prefix + "{text}"


def test_nllb_is_found_its_code_for_every_usual_one():
    known = transformers.AutoTokenizer.from_pretrained(NLLB).get_added_vocab()
    codes = "ko ar fa ms sw no lv sq ne uz az tl zh zh-TW he pt-BR npi_Deva"
    expected = (
        "kor_Hang arb_Arab pes_Arab zsm_Latn swh_Latn nob_Latn lvs_Latn als_Latn npi_Deva uzn_Latn azj_Latn "
        "tgl_Latn zho_Hans zho_Hant heb_Hebr por_Latn npi_Deva"
    )
    assert [model_code(code, known, "NLLB") for code in codes.split()] == expected.split()


@pytest.mark.parametrize(
    ("name", "target", "message"),
    [
        (NLLB, "deu_Cyrl", "no language for deu_Cyrl"),
        (NLLB, "nonsense", "not a language"),
        ("google-t5/t5-base", "nl", "only en to de"),
    ],
)
def test_a_language_that_the_model_lacks_is_refused(name, target, message):
    with pytest.raises(UserError, match=message):
        Seq2SeqTranslator(name, search=SEARCH, source="en", target=target)


def test_a_chat_model_replies_as_in_transformers_whatever_its_batch(tmp_path):
    name = tiny.build(tiny.qwen3, tmp_path / "model")
    tokenizer, model = (
        transformers.AutoTokenizer.from_pretrained(name),
        transformers.AutoModelForCausalLM.from_pretrained(name),
    )
    chat = LocalChat(name, 200, "float32", "cpu")
    for prompt, replies in zip(TEXTS, chat.complete(TEXTS), strict=True):
        inputs = tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}], add_generation_prompt=True, return_tensors="pt"
        )
        ids = model.generate(**inputs, max_new_tokens=200)[0, inputs.input_ids.shape[1] :]
        assert replies == [tokenizer.decode(ids, skip_special_tokens=True).strip()]
    samples = chat.complete(TEXTS, samples=3)
    assert samples == [chat.complete([text], samples=3)[0] for text in TEXTS]
    assert len(set(samples[0])) > 1
    assert chat._encode(["a<|im_end|>b"])[0].count(tokenizer.eos_token_id) == 1


def test_a_chat_model_that_does_not_finish_fails_for_that_text(tmp_path):
    name = tiny.build(tiny.qwen3, tmp_path / "model")
    translator = LlmTranslator(name, prompt="{text}", max_new_tokens=1, source="en", target="de")
    translator.chat.model.generation_config.eos_token_id = 2
    assert isinstance(translator.translate(TEXTS, 1)[0], ItemError)
