import pytest
import sacrebleu

from qe_rank.metrics.base import Segment
from qe_rank.metrics.surface import Bleu, ChrF


def test_scores_are_sacrebleus_with_the_reference_in_its_place():
    segments = [
        Segment("source", text, "Der Zug kommt heute spät an.") for text in ("Der Zug kommt spät", "")
    ]
    for metric, function in (ChrF(), sacrebleu.sentence_chrf), (Bleu("de"), sacrebleu.sentence_bleu):
        assert metric.score(segments) == [function(s.translation, [s.reference]).score for s in segments]


def test_bleu_finds_words_in_chinese():
    segments = [Segment("source", "火车今天晚点了", "火车昨天晚点了")]
    assert Bleu("zh-CN").score(segments)[0] > 30 > Bleu("de").score(segments)[0]


@pytest.mark.parametrize(
    ("target", "tokenizer"),
    [
        ("zho_Hans", "zh"),
        ("zh-TW", "zh"),
        ("yue_Hant", "zh"),
        ("jpn_Jpan", "char"),
        ("kor_Hang", "char"),
        ("deu_Latn", "13a"),
        ("tgt", "13a"),
    ],
)
def test_bleu_knows_a_language_by_any_of_its_codes(target, tokenizer):
    assert Bleu(target).settings["tokenize"] == tokenizer
