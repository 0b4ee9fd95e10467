import pytest

from qe_rank.errors import UserError
from tests.support.jobs import pairs, records, tmx, tu

MIXED = tu(en_GB="Bread", de_AT="Brot") + tu(EN="Milk", de="Milch") + tu(en="Salt", de_DE="Salz")


@pytest.mark.parametrize("named", [{}, {"source": ["en"], "translation": ["de"]}])
def test_a_language_takes_in_its_regions(named):
    assert pairs("t.tmx", tmx(MIXED), named) == [("Bread", "Brot"), ("Milk", "Milch"), ("Salt", "Salz")]
    assert [record.language("de") for record in records("t.tmx", named=named)] == ["de-AT", "de", "de-DE"]
    assert {tuple(record.fields) for record in records("t.tmx", named=named)} == {("id", "en", "de")}


def test_a_region_does_not_take_in_another():
    found = pairs("t.tmx", tmx(MIXED), {"translation": ["de_DE"]})
    assert found == [("Bread", ""), ("Milk", "Milch"), ("Salt", "Salz")]
    with pytest.raises(UserError, match="both de-de and de-ch"):
        pairs("t.tmx", tmx(tu(en="Street", de_DE="Straße", de_CH="Strasse")), {"translation": ["de"]})
    assert pairs("t.tmx", tmx(tu(en_US="color", en_GB="colour"), "en-US")) == [("color", "colour")]


@pytest.mark.parametrize("declared", ["en", "*all*"])
def test_a_units_source_language_counts_unless_the_user_names_the_direction(declared):
    content = tmx(
        tu(' srclang="en"', en="Bread", de="Brot") + tu(' srclang="DE"', en="Milk", de="Milch"), declared
    )
    assert pairs("t.tmx", content) == [("Bread", "Brot"), ("Milch", "Milk")]
    for named in {"source": ["en"]}, {"translation": ["de"]}:
        assert pairs("t.tmx", named=named) == [("Bread", "Brot"), ("Milk", "Milch")]
    content = tmx(tu(en="Bread", de="Brot") + tu(' srclang="fr"', fr="Lait", de="Milch"))
    assert pairs("t.tmx", content, {"translation": ["de"]}) == [("Bread", "Brot"), ("Lait", "Milch")]


def test_codes_are_matched_across_languages_and_a_unit_of_codes_is_left_out():
    bold = '<bpt i="{0}" x="1">{1}</bpt>a<ept i="{0}">}}</ept>'
    source, code = bold.format(1, r"{\f1\b "), "<ph>&lt;hr></ph>"
    body = tu(en=source, de=bold.format(5, r"{\f2\b ")) + tu(en=code, de=code) + tu(en=source, de="a")
    kept, lost = records("t.tmx", tmx(body))
    assert kept.unit.codes["en"] == kept.unit.codes["de"] == lost.unit.codes["en"]
    assert (len(lost.unit.codes["en"]), "de" in lost.unit.codes, lost.unit.number) == (2, False, 3)
