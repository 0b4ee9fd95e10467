import json
from pathlib import Path

import pytest
import transformers

from qe_rank.errors import UserError
from qe_rank.generation.paraphrasers import FileParaphraser, T5Paraphraser
from qe_rank.generation.search import Search
from qe_rank.generation.translators import NllbTranslator, Seq2SeqTranslator

NLLB, FLAN = "facebook/nllb-200-distilled-600M", "google/flan-t5-small"
SEARCH = Search(beams=2, length_factor=1.5)


def test_the_prompt_names_the_languages():
    translator = Seq2SeqTranslator(FLAN, "translate {source} to {target}: {text}", SEARCH, "en", "nl")
    assert translator.settings["prompt"] == "translate English to Dutch: {text}"
    assert translator.translate(["{a}"], 2) == translator.generator.generate(
        ["translate English to Dutch: {a}"], SEARCH
    )
    assert translator.unknown_share(["Der Zug", "漢字"]) == 0.5


@pytest.mark.parametrize(
    ("prompt", "target", "message"),
    [
        ("translate:", "de", "has no"),
        ("{language} {text}", "de", "has the field"),
        ("{target} {text}", "german", "not a language"),
    ],
)
def test_a_bad_prompt_is_refused(prompt, target, message):
    with pytest.raises(UserError, match=message):
        Seq2SeqTranslator(FLAN, prompt, SEARCH, "en", target)


@pytest.mark.parametrize("beams", [1, 2])
@pytest.mark.parametrize(
    ("target", "code"), [("nl", "nld_Latn"), ("zh", "zho_Hans"), ("npi_Deva", "npi_Deva")]
)
def test_nllb_gets_its_own_language_codes(target, code, beams):
    texts = ["Der Zug kommt heute.", "Ja."]
    tokenizer = transformers.AutoTokenizer.from_pretrained(NLLB, src_lang="deu_Latn")
    model, expected = transformers.AutoModelForSeq2SeqLM.from_pretrained(NLLB), []
    for text in texts:
        inputs = tokenizer(text, return_tensors="pt")
        ids = model.generate(
            **inputs,
            forced_bos_token_id=tokenizer.convert_tokens_to_ids(code),
            num_beams=beams,
            num_return_sequences=beams,
            max_length=SEARCH.length_limit(inputs.input_ids.shape[1]),
        )
        expected.append(tokenizer.decode(ids, skip_special_tokens=True))
    assert NllbTranslator(NLLB, SEARCH, "de", target).translate(texts, beams) == expected


@pytest.mark.parametrize("code", ["ne", "deu_Cyrl", "nonsense"])
def test_nllb_refuses_a_code_that_it_would_read_as_unknown(code):
    with pytest.raises(UserError, match=code):
        NllbTranslator(NLLB, SEARCH, "en", code)


def test_a_text_that_the_model_cannot_hold_is_not_cut():
    with pytest.raises(UserError, match="1024 tokens at most"):
        NllbTranslator(NLLB, SEARCH, "en", "de").translate(["word " * 400], 1)


def test_only_t5_paraphrases():
    with pytest.raises(UserError, match="needs a T5 model"):
        T5Paraphraser(NLLB, "{text}", SEARCH, "en")


def test_paraphrases_from_a_file():
    file = Path("paraphrases.jsonl")
    file.write_text(
        json.dumps({"source": " Hi. ", "paraphrases": ["Hello."]}) + "\r\n\r\n", encoding="utf-8-sig"
    )
    paraphraser = FileParaphraser(file)
    assert paraphraser.paraphrase(["Hi."]) == [["Hello."]]
    with pytest.raises(UserError, match="no line for the source 'Bye'"):
        paraphraser.paraphrase(["Bye"])
    file.write_text('\n{"source": "Hi.", "paraphrases": "Hello."}')
    with pytest.raises(UserError, match="line 2: paraphrases"):
        FileParaphraser(file)
