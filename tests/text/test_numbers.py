import pytest

from qe_rank.text.checks.numbers import NumbersCheck
from qe_rank.text.values import Segment

# A language pair, a source, a right translation and a wrong one.
CASES = """
en-de | Give 40 mg every morning. | Geben Sie jeden Morgen 40 mg. | Geben Sie jeden Morgen 400 mg.
en-de | Add 2.5 ml of water. | Geben Sie 2,5 ml Wasser dazu. | Geben Sie 25 ml Wasser dazu.
en-de | The hall seats 1,500 people. | Der Saal fasst 1.500 Menschen. | Der Saal fasst 1,5 Menschen.
en-de | The whole bridge weighs 1,500 kg. | Die ganze Brücke wiegt 1500 kg. | Die ganze Brücke wiegt 1,500 kg.
en-fr | It costs 12,345.67 in all. | Cela coûte 12\u202f345,67 en tout. | Cela coûte 12 345 en tout.
en-de | Keep it at -18 °C. | Bei \u221218 °C lagern. | Bei 18 °C lagern.
en-de | It was -7 last night. | Nachts waren es minus 7. | Nachts waren es 7.
de-en | Draußen sind es -7 Grad. | It is 7 degrees below zero outside. | It is 7 degrees outside.
en-zh | It fell to -12 degrees. | 气温降到了零下12度。 | 气温降到了12度。
en-de | Allow 10-20 seconds. | Warten Sie 10 bis 20 Sekunden. | Warten Sie 10 bis 20 Minuten.
en-de | Send it back within 30 days. | Senden Sie es binnen dreißig Tagen zurück. | Senden Sie es bald zurück.
en-de | We have three children. | Wir haben 3 Kinder. | Wir haben sieben Kinder.
en-fr | She is ninety years old. | Elle a quatre-vingt-dix ans. | Elle a soixante ans.
en-ru | I met 2 friends there. | Я встретился там с двумя друзьями. | Я встретился там с пятью друзьями.
de-en | Es kamen 250 Gäste. | Two hundred and fifty guests came. | Many guests came.
en-zh | We bought 35 books. | 我们买了三十五本书。 | 我们买了五十三本书。
en-de | Take 3 drops every 6 hours. | Alle 6 Stunden 3 Tropfen nehmen. | Alle 3 Stunden 6 Tropfen nehmen.
en-de | Take 3 drops a day. | Nehmen Sie 3 Tropfen täglich. | Nehmen Sie 3 Tropfen pro Woche.
en-de | The dose is 20 mg. | Die Dosis beträgt 20 Milligramm. | Die Dosis beträgt 20 g.
en-de | The town is 10 miles away. | Die Stadt ist 16 km entfernt. | Die Stadt ist 10 km entfernt.
en-de | Bake it at 350 °F. | Bei 177 °C backen. | Bei 350 °C backen.
en-de | It takes two weeks. | Es dauert 14 Tage. | Es dauert 2 Monate.
en-de | It takes half an hour. | Es dauert 30 Minuten. | Es dauert 50 Minuten.
en-de | A ticket is $45. | Eine Karte kostet 45 US-Dollar. | Eine Karte kostet 45 €.
en-de | They owe 7 billion euros. | Sie schulden 7 Mrd. Euro. | Sie schulden 7 Billionen Euro.
en-es | The firm earned 2 billion. | La empresa ganó 2 mil millones. | La empresa ganó 2 billones.
en-zh | The city has 3.5 million people. | 该市有350万人口。 | 该市有35万人口。
en-ja | It cost 120 million yen. | 費用は1億2000万円でした。 | 費用は12億円でした。
en-ko | About 50,000 people came. | 약 5만 명이 왔습니다. | 약 5천 명이 왔습니다.
en-zh | Some 3 to 5 million watched. | 约300万至500万人观看。 | 约30万至500万人观看。
en-hi | There are 200,000 farmers here. | यहाँ २ लाख किसान हैं। | यहाँ ३ लाख किसान हैं।
en-ar | The room has 25 chairs. | في الغرفة ٢٥ كرسيًا. | في الغرفة ٥٢ كرسيًا.
en-ja | Go to room 12. | １２号室へ行ってください。 | ２１号室へ行ってください。
en-de | Add 1/2 cup of milk. | Geben Sie 0,5 Tassen Milch dazu. | Geben Sie ¾ Tassen Milch dazu.
en-de | We leave on June 7, 2031. | Wir fahren am 07.06.2031 ab. | Wir fahren am 7. Juli 2031 ab.
en-de | The lease ends on April 8. | Der Vertrag endet am 08. April. | Der Vertrag endet am 8. August.
en-de | Reply by 11/23/24. | Antworten Sie bis zum 23.11.2024. | Antworten Sie bis zum 23.12.2024.
en-zh | It closed on 9 October 2018. | 它于2018年10月9日关闭。 | 它于2018年11月9日关闭。
en-zh | The lease ends on March 5. | 租约于3月5日到期。 | 租约于5月3日到期。
en-fr | We meet on Monday morning. | Nous nous voyons lundi matin. | Nous nous voyons jeudi matin.
en-de | We close at 7 p.m. | Wir schließen um 19 Uhr. | Wir schließen um 7 Uhr morgens.
en-de | We open at 7 a.m. | Wir öffnen um 7 Uhr am Montag. | Wir öffnen um 19 Uhr.
en-de | The film starts at 20:15. | Der Film beginnt um 20.15 Uhr. | Der Film beginnt um 20.50 Uhr.
en-fr | Come at 6:30 pm. | Venez à 18h30. | Venez à 16h30.
en-zh | The train leaves at 15:00. | 火车下午3点出发。 | 火车上午3点出发。
en-de | He grew up in the 1980s. | Er wuchs in den 80er Jahren auf. | Er wuchs in den 70er Jahren auf.
en-ru | It dates from the 19th century. | Он относится к XIX веку. | Он относится к XVI веку.
en-de | Call 0800 123 4567 now. | Rufen Sie jetzt 0800-1234567 an. | Rufen Sie jetzt 0800-1234568 an.
en-de | Install version 3.11.2 first. | Erst Version 3.11.2 installieren. | Erst Version 3.2.11 installieren.
en-de | Wait 1 minute. | Warten Sie eine Minute. | Warten Sie 7 Minuten.
en-zh | COVID-19 closed 14 schools. | 新冠肺炎导致14所学校关闭。 | 新冠肺炎导致学校关闭。
en-es | The rate was 9·2 in all. | La tasa fue del 9,2 en total. | La tasa fue del 92 en total.
en-de | It fell to 248.8 (1990). | Er fiel auf 248,8 (1990). | Er fiel auf 2488 (1990).
zh-en | 2018年他22岁。 | In 2018 he was 22 years old. | In 2018 he was 23 years old.
en-tr | Prices rose by 15%. | Fiyatlar %15 arttı. | Fiyatlar %51 arttı.
en-de | {0} shows <h1>4</h1> rows. | {0} zeigt <h1>4</h1> Zeilen. | {0} zeigt <h1>0</h1> Zeilen.
"""


def found(source, translation, languages=(None, None)):
    segment = Segment(source, translation, source_language=languages[0], target_language=languages[1])
    return [(span.side, span.text) for span in NumbersCheck().find(segment)]


@pytest.mark.parametrize("case", CASES.strip().split("\n"))
@pytest.mark.parametrize("languages_given", [True, False])
def test_values_are_compared_in_each_languages_own_format(case, languages_given):
    pair, source, right, wrong = case.split(" | ")
    languages = pair.split("-") if languages_given else (None, None)
    assert found(source, right, languages) == []
    assert found(source, wrong, languages)


def test_a_fault_is_marked_with_its_sign_and_unit_in_the_text_as_given():
    assert found("<b>Cafe\u0301</b>: keep at -5 °C", "<b>Café</b>: bei 5 °C lagern") == [
        ("source", "-5 °C"),
        ("translation", "5 °C"),
    ]


def test_a_region_decides_the_decimal_mark():
    texts = "The bag weighs 1,250 g.", "La bolsa pesa 1,250 g."
    assert (found(*texts, ("en", "es-MX")), bool(found(*texts, ("en", "es-ES")))) == ([], True)


@pytest.mark.parametrize("code", ["eu", "tlh", "x-default", "und"])
def test_a_small_number_may_be_spelled_out_in_a_language_whose_words_are_unknown(code):
    assert found("I have 3 dogs.", "Hiru txakur ditut.", ("en", code)) == []
    assert found("I have 3 dogs.", "5 txakur ditut.", ("en", code))
