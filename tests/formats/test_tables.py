"""Each format, as people really save it."""

import csv
import io
import json
import lzma
import os
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.errors import UserError
from qe_rank.formats.columns import Columns, number
from qe_rank.formats.packed import COMPRESSIONS
from qe_rank.formats.spool import Spool
from qe_rank.formats.tables import Dialect, read_table
from qe_rank.formats.text import segment
from qe_rank.formats.writers import TABLES, write_table

PAIRS = [
    ("None", "NA"),
    ("007", "null"),
    ('"Yes," she said; twice.', "„Ja“, sagte sie"),
    ("a\u2028b\u2029c\x85d", "=1+1 <b> & ü"),
    ("no translation", ""),
]
TEXT = st.text('ab ,;"ü\t\n\r\u2028=', min_size=1, max_size=6).filter(lambda t: t.strip() and "\r\n" not in t)


def read(name, content=None, named=None, **dialect):
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    records = read_table(
        Path(name), Columns(("source", "translation"), named=named or {}), Dialect(**dialect)
    )
    return [(*record.values("source", segment), *record.values("translation", segment)) for record in records]


def delimited(rows, **options):
    csv.writer(text := io.StringIO(), **options).writerows(rows)
    return text.getvalue()


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
            for cell in sheet[sheet.max_row]:
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    book.save(name)
    return name


def tmx(body, start=""):
    return f'{start}<tmx version="1.4"><header srclang="EN-us"/><body>{body}</body></tmx>'


def unit(**texts):
    variants = (
        f'<tuv xml:lang="{code.replace("_", "-")}"><seg>{text}</seg></tuv>' for code, text in texts.items()
    )
    return f"<tu>{''.join(variants)}</tu>\n"


ESCAPED = [tuple(map(escape, pair)) for pair in PAIRS]
UNITS = "\n".join(
    f"<trans-unit id='1'><source>{s}</source><target>{t}</target></trans-unit>" for s, t in ESCAPED
)
SEGMENTS = "\n".join(f"<segment><source>{s}</source><target>{t}</target></segment>" for s, t in ESCAPED)
TEXT_FILES = {
    "literal.tsv": "".join(f"{s}\t{t}\n" for s, t in [("original", "translation"), *PAIRS]),
    "quoted.tsv": delimited([("Src", "MT"), *PAIRS], delimiter="\t", lineterminator="\n"),
    "all_quoted.txt": delimited(
        [("src", "mt"), *PAIRS], delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\n"
    ),
    "commas.csv": delimited([("SOURCE", " Target "), *PAIRS], lineterminator="\n"),
    "semicolons.csv": delimited(
        [("Batch 7, final", "", ""), (), ("source", "mt", ""), *((*p, "") for p in PAIRS), ("", "", "")],
        delimiter=";",
        lineterminator="\n",
    ),
    "lines.jsonl": "".join(
        json.dumps({"src": s, "MT": t or None}, ensure_ascii=False) + "\n\n" for s, t in PAIRS
    ),
    "array.json": json.dumps([{"src": s, "mt": t} for s, t in PAIRS], ensure_ascii=False, indent=1),
    "memory.tmx": tmx("".join(unit(de=t, en_US=s) for s, t in ESCAPED)),
    "one.xlf": f'<xliff xmlns="urn:xliff:document:1.2"><file><group>{UNITS}</group></file></xliff>',
    "two.XLIFF": f'<xliff version="2.0"><file><unit id="u">{SEGMENTS}</unit></file></xliff>',
}


@pytest.mark.parametrize("name", TEXT_FILES)
@pytest.mark.parametrize("saved", ["clean", "windows", "no final newline", "utf-16"])
def test_each_text_format_gives_the_same_pairs_however_it_was_saved(name, saved):
    text, encoding = TEXT_FILES[name], "utf-16" if saved == "utf-16" else "utf-8"
    text = {"windows": "\ufeff" + text.replace("\n", "\r\n"), "no final newline": text.rstrip("\n")}.get(
        saved, text
    )
    assert read(name, text.encode(encoding)) == PAIRS


@pytest.mark.parametrize("name", TEXT_FILES)
@pytest.mark.parametrize("extension", COMPRESSIONS)
def test_each_text_format_may_be_compressed(name, extension):
    with COMPRESSIONS[extension](name + extension, "wb") as file:
        file.write(TEXT_FILES[name].encode())
    assert read(name + extension) == PAIRS


@pytest.mark.parametrize("name", TEXT_FILES)
def test_bytes_in_another_encoding_get_file_and_line(name):
    with pytest.raises(UserError, match=rf"{name}.*line \d"):
        read(name, TEXT_FILES[name].encode("cp1252", "replace"))


def test_a_workbook_and_parquet_give_the_same_pairs():
    rows = [
        ["Review, May"],
        [],
        [None, "Source", "MT"],
        *([None, *pair] for pair in PAIRS),
        [],
        [None, 42, 1.5],
    ]
    assert read(workbook("book.xlsx", notes=[["Nothing"]], data=rows)) == [*PAIRS, ("42", "1.5")]
    pq.write_table(pa.table({"src": [s for s, _ in PAIRS], "mt": [t or None for _, t in PAIRS]}), "t.parquet")
    assert read("t.parquet") == PAIRS


@given(st.lists(st.tuples(TEXT, TEXT), max_size=4), st.sampled_from("\t,;"))
def test_a_spreadsheets_table_is_read_exactly_or_refused(rows, delimiter):
    content = delimited([("src", "mt"), *rows], delimiter=delimiter)
    assert read("t.txt", content, quoting="spreadsheet") == rows
    try:
        found = read("t.txt")
    except UserError as error:
        found = rows if "Set the quoting" in str(error) else error
    assert found == rows


@pytest.mark.parametrize(
    "rows",
    [
        [('"Open', "a"), ("b", "c")],
        [('"Title"', '"Titel"'), ("b", "c")],
        [('"Go", he said', "a"), ('say ""so""', "c")],
        [("lone\rreturn", 'a 5" disk')],
    ],
)
def test_literal_quotes_stay(rows):
    assert read("t.tsv", "".join(f"{s}\t{t}\n" for s, t in [("src", "mt"), *rows])) == rows


@pytest.mark.parametrize("body", ['"One\ta\nTwo"\tb\n', '"Yes, sir."\ta\n'])
def test_quotes_that_could_be_either_are_refused_until_told(body):
    with pytest.raises(UserError, match=r"t\.tsv, line 2: its quotes could be"):
        read("t.tsv", "src\tmt\n" + body)
    assert read("t.tsv", quoting="literal")[0][0].startswith('"')
    assert not read("t.tsv", quoting="spreadsheet")[0][0].startswith('"')


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.tsv", "src\tmt\na\tb\nc\n", "line 3: 1 fields"),
        ("t.csv", "src,mt\na,b,c\n", "line 2: 3 fields"),
        ("t.csv", 'src,mt\na,b\n"c,d\ne,f\n', "line 3: a quoted field is not closed"),
        ("t.csv", "english,german\na,b\n", "no source column.*'english', 'german'"),
        ("t.csv", "source,mt,target\na,b,c\n", "'mt' and 'target' could each be the translation"),
        ("t.csv", "src,mt,x,x\na,b,c,d\n", "two columns called 'x'"),
        ("t.csv", "", "is empty"),
        ("t.csv", "src,mt\ra,b\rc,d\r", "CR alone"),
        ("t.tsv", "src\tmt\n".encode("utf-16-le"), "utf-16"),
        ("t.tsv", f"src\tmt\n{'a' * 100_001}\tb\n", "line 2: src has 100,001 characters"),
        ("t.jsonl", '{"src": "a", "mt": "b"}\n{"src": "c"}\n', "line 2 has no 'mt'"),
        ("t.jsonl", '{"src": "a", "mt": ["b"]}\n', "line 1: mt should be text"),
        ("t.jsonl", '{"src": "\\ud800", "mt": "b"}\n', "not valid Unicode"),
        ("t.jsonl", '{"src": "a", "mt": "b", "notes": ["\\uD83D"]}\n', "line 1 is not valid Unicode"),
        ("t.json", '[\n{"src": "a", "mt": "b"},\n{"src"]\n', "line 3 is not JSON"),
        ("t.json", '[{"src": "a", "mt": "b"}, 7]', "item 2 is not a JSON object"),
        ("t.json", '{\n"rows": []\n}', "one object on each line, or one array"),
        ("t.tsv", 'src\tmt\na\t"b\nc\nd\te"\n', "line 3: 1 fields.*line 2 would join several rows"),
        ("t.srt", "", r"subtitles \(SRT\)"),
        ("t.tsv.zip", "", "an archive"),
        ("t.tsv.gz", "src\tmt\n", r"damaged or not a \.gz file"),
        ("t.tsv.xz", lzma.compress(b"src\tmt\na\tb\n")[:-9], "damaged"),
        ("t.xlsx", "src,mt\n", "not xlsx"),
        ("t.xls", "", "Save it as xlsx"),
        ("t.parquet", "src,mt\n", "not Parquet"),
        ("t.tmx", tmx(unit(en="a", de="b"))[:-9], "not well-formed"),
        ("t.tmx", tmx(unit(en="a", de="b", fr="c")), "Name the translation's"),
        ("t.xlf", tmx(""), "not XLIFF"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_gets_its_name_and_the_cause(name, content, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read(name, content)


def test_columns_languages_and_sheets_can_be_named():
    assert read("t.csv", "EN,A,B\nx,y,z\n", {"source": ["en"], "translation": ["B", "A"]}) == [
        ("x", "z", "y")
    ]
    content = tmx(unit(en_US="a", de_DE="b", fr="c") + unit(en_US="d", fr="e"))
    assert read("t.tmx", content, {"translation": ["de"]}) == [("a", "b"), ("d", "")]
    name = workbook("b.xlsx", one=[["src", "mt"], ["a", "b"]], two=[["src", "mt"], ["c", "d"]])
    with pytest.raises(UserError, match="sheets one, two"):
        read(name)
    assert read(name, sheet="two") == [("c", "d")]


def test_inline_codes_are_not_text():
    source = 'The <bpt i="1">&lt;b></bpt>cat<ept i="1">&lt;/b></ept><!-- note -->\n   <hi>sleeps</hi>.'
    assert read("t.tmx", tmx(unit(en=source, fr="&#233;"))) == [("The cat sleeps.", "é")]


def test_xml_can_neither_read_a_file_nor_blow_up():
    Path("secret.txt").write_text("hidden")
    outside = f'<!DOCTYPE tmx [<!ENTITY e SYSTEM "{Path("secret.txt").resolve().as_uri()}">]>'
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    for start, text in (outside, "&e;"), (f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{nested}]>', "&e10;"):
        with pytest.raises(UserError, match="not well-formed XML, or is past a limit"):
            read("t.tmx", tmx(unit(en=text, de="b"), start))


def test_an_archive_that_would_blow_up_is_refused(monkeypatch):
    monkeypatch.setattr("qe_rank.formats.packed.FREE_SIZE", 100_000)
    with zipfile.ZipFile(workbook("b.xlsx", one=[["src", "mt"]]), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", b"0" * 5_000_000)
    pq.write_table(pa.table({"src": ["a" * 5_000_000], "mt": ["b"]}), "t.parquet", compression="zstd")
    for name in "b.xlsx", "t.parquet":
        with pytest.raises(UserError, match="would unpack to 5 MB"):
            read(name)
    with pytest.raises(UserError, match="unpacks to over 100 times its size"):
        read("t.tsv.xz", lzma.compress(b"0" * 5_000_000, preset=0))


@pytest.mark.parametrize("form", TABLES)
def test_what_is_written_reads_back_and_runs_no_formula(form):
    pairs = [*PAIRS, ("=cmd()", 'tab\t"and"\nline'), ("bell\x07_x0041_", "-5")]
    rows = [{"src": s, "mt": t, "mixed": [1, "a", None][n % 3]} for n, (s, t) in enumerate(pairs)]
    write_table(Path(f"t.{form}"), form, [], Spool(rows))
    expected = [tuple("'" * (form == "csv" and text[:1] == "=") + text for text in pair) for pair in pairs]
    assert read(f"t.{form}") == expected
    if form == "xlsx":
        assert "f" not in {cell.data_type for row in openpyxl.load_workbook("t.xlsx").active for cell in row}


def test_a_number_may_have_a_decimal_comma_but_must_be_a_number():
    assert [number(cell, "") for cell in ("3,5", " 3.5", "−1", 2)] == [3.5, 3.5, -1, 2]
    for cell in "nan", "inf", "", None, "1,000.5":
        with pytest.raises(UserError, match=r"here is .* not a number"):
            number(cell, "here")


def test_the_public_samples(real_data):
    folder = Path(os.environ["QE_RANK_DATA"]) / "formats"
    if not folder.exists():
        pytest.skip("this copy of the corpora has no format samples")
    assert read(folder / "tmx/ExportTest2A.tmx")[0] == (
        "The big black cat sleeps.",
        "Le gros chat noir dors.",
    )
    assert len(read(folder / "tmx/ImportTest1C.tmx", named={"translation": ["ja"]})) == 3
    assert read(folder / "tmx/ImportTest1A.tmx")
    assert read(folder / "xliff/sample-20.xlf")[1] == ("Hello World2!", "Bonjour le Monde2 !")
    assert read(folder / "xliff/no-target.xliff") == [("Image showing Italian Patreon creators", "")]
    counts = {"xliff/file-with-nested-group.xliff": 5, "xliff/sample-20.xlf": 2, "tmx/ExportTest2A.tmx": 6}
    assert {name: len(read(folder / name)) for name in counts} == counts


def test_a_csv_file_of_one_column_has_csv_quoting():
    Path("t.csv").write_text('source\n"Yes, sir."\n')
    assert [record.fields for record in read_table(Path("t.csv"), Columns(("source",)), Dialect())] == [
        {"source": "Yes, sir."}
    ]


def test_an_emoji_that_is_escaped_in_halves_is_whole():
    assert read("t.jsonl", b'{"src": "\\ud83d\\ude00", "mt": "b"}') == [("😀", "b")]
    book = openpyxl.Workbook()
    for row in ("src", "mt"), ("_xD83D__xDE00_", "b"):
        book.active.append(row)
    book.save("t.xlsx")
    assert read("t.xlsx") == [("😀", "b")]
