import json
from pathlib import Path

import pytest
import torch

from qe_rank.errors import UserError
from qe_rank.generation.paraphrasers import FileParaphraser, T5Paraphraser
from qe_rank.generation.search import Search
from qe_rank.generation.seq2seq import Seq2Seq
from qe_rank.generation.translators import Seq2SeqTranslator

NLLB, FLAN = "facebook/nllb-200-distilled-600M", "google/flan-t5-small"
SEARCH = Search(beams=2, length_factor=1.5)


def test_the_prompt_names_the_languages():
    translator = Seq2SeqTranslator(
        FLAN, prompt="translate {source} to {target}: {text}", search=SEARCH, source="en", target="nl"
    )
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
        Seq2SeqTranslator(FLAN, prompt=prompt, search=SEARCH, source="en", target=target)


def test_beams_avoid_the_unknown_token_and_other_outputs_show_it():
    def translate(beams, avoid_unknown):
        translator = Seq2SeqTranslator(
            FLAN, search=SEARCH, source="en", target="de", prompt="a {text}", avoid_unknown=avoid_unknown
        )
        unknown = translator.generator.tokenizer.unk_token_id
        translator.generator.model.lm_head.register_forward_hook(
            lambda *passed: passed[-1].index_fill(-1, torch.tensor(unknown), 99)
        )
        return translator.translate(["The train."], beams)[0][0]

    assert (translate(2, False), set(translate(1, True))) == ("", {"\ufffd"})
    assert "\ufffd" not in translate(2, True)


def test_another_epsilon_is_another_system(monkeypatch):
    before = Seq2Seq(FLAN).settings
    monkeypatch.setattr("qe_rank.generation.sampling.EPSILON", 0.1)
    assert Seq2Seq(FLAN).settings != before


def test_a_large_model_gets_smaller_batches():
    model = Seq2Seq(FLAN)
    usual = model.token_budget
    model.config.update({"num_layers": 24, "num_heads": 64, "d_kv": 64})  # as in Flan-T5-XXL
    assert (usual, model.token_budget < 3000) == (16384, True)


def test_a_text_that_the_model_cannot_hold_is_not_cut():
    with pytest.raises(UserError, match="1024 tokens at most"):
        Seq2SeqTranslator(NLLB, search=SEARCH, source="en", target="de").translate(["word " * 400], 1)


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
