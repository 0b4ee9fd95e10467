"""The review page, in a real browser."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qe_rank.reporting.review import Worst, summary_table
from qe_rank.reporting.review_page import pieces, review_page
from qe_rank.text.values import Assessment, InlineCode, Segment, Span

OFFLINE = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = '"></td><script>document.title = "ran"</script><img src="x" onerror="document.title = 1"> &amp;'


def assessed(source, translation, score, *findings):
    texts = {"source": source, "translation": translation}
    errors = [
        Span(side, texts[side].index(text), texts[side].index(text) + len(text), text, severity, kind)
        for side, text, severity, kind in findings
    ]
    flags = [error.kind for error in errors if error.kind != "meaning"]
    return Assessment(source, translation, score, flags, errors=errors)


ROWS = [
    assessed("The shop is closed.", "Der Laden ist zu.", 91.5),
    assessed(
        "Take 2.5 mg a day.",
        "😀 Täglich 25 mg nehmen.",
        9.0,
        ("translation", "25", "critical", "numbers"),
        ("translation", "25 mg nehmen", "minor", "meaning"),
    ),
    assessed(
        "Tap Pay.",
        MARKUP,
        40.0,
        ("source", "Pay", "major", "markup"),
        ("translation", "<script>", "major", "markup"),
    ),
    Assessment("Good night.", "සුබ රාත්‍රියක්", None, ["unreadable"]),
]


def page_of(rows):
    worst = Worst(10)
    for number, row in enumerate(rows, 1):
        codes = (InlineCode("<b>", 4), InlineCode("</b>", 7)) if number == 3 else ()
        segment = Segment(row.source, row.translation, source_codes=codes)
        worst.add(number, f"{MARKUP}.txt", row, segment=segment, identifier=f"unit<{number}>")
    return review_page(summary_table({}, len(rows)), worst, "a signature")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, driver = (
        shutil.which("chromium") or shutil.which("chromium-browser"),
        shutil.which("chromedriver"),
    )
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [
        *OFFLINE,
        f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
        *["--no-sandbox"] * is_root,
    ]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture
def page(browser, tmp_path):
    (path := Path(tmp_path, "review.html")).write_text(page_of(ROWS), "utf-8")
    browser.get(path.as_uri())
    return browser


def find(page, selector):
    return page.find_elements("css selector", selector)


def texts(page, selector):
    return [element.get_property("textContent") for element in find(page, selector)]


def shown(page):
    return [
        int(row.get_attribute("data-number"))
        for row in find(page, "#segments tbody tr")
        if row.is_displayed()
    ]


def test_findings_are_marked_and_named_and_text_stays_text(page):
    assert texts(page, "td.translation") == [ROWS[place].translation for place in (3, 1, 2, 0)]
    assert find(page, "#segments mark")[0].get_attribute("title") == "critical: meaning, numbers"
    assert texts(page, "#segments mark") == ["25", " mg nehmen", "Pay", "<script>"]
    assert texts(page, "[data-number='3'] .source *") == ["<b>", "Pay", "</b>"]
    assert texts(page, ".findings li")[0] == "numbers, critical, in the translation: “25”"
    assert (page.title, len(find(page, "script")), find(page, "img")) == ("Review · qe_rank", 1, [])
    assert page.get_log("browser") == []


def test_the_policy_lets_no_other_script_run(browser, tmp_path):
    content = page_of(ROWS).replace("<h1>", '<script>document.title = "ran"</script><h1>')
    (path := Path(tmp_path, "changed.html")).write_text(content, "utf-8")
    browser.get(path.as_uri())
    assert browser.title == "Review · qe_rank"
    assert "Content Security Policy" in browser.get_log("browser")[0]["message"]


def test_rows_are_filtered_by_flag_score_and_text(page):
    for value, expected in {"flag numbers": [2], "any": [4, 2, 3], "none": [1], "": [4, 2, 3, 1]}.items():
        find(page, f"option[value='{value}']")[0].click()
        assert shown(page) == expected
    find(page, "#under")[0].send_keys("40")
    assert shown(page) == [4, 2]
    find(page, "#search")[0].send_keys("TAKE")
    assert (shown(page), texts(page, "#shown")) == ([2], ["1 of 4 shown"])


def test_rows_are_sorted_by_score_flag_and_number(page):
    for key, expected in ("score", [1, 3, 2, 4]), ("flags", [3, 2, 4, 1]), ("number", [1, 2, 3, 4]):
        find(page, f"[data-sort={key}] button")[0].click()
        assert shown(page) == expected


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=4),
    st.lists(st.integers(0, 6), max_size=3),
)
def test_overlapping_spans_mark_just_their_characters(ranges, positions):
    text, ranges = "abcdef", [sorted(pair) for pair in ranges]
    spans = [Span("source", start, end, text[start:end], "minor") for start, end in ranges]
    found = list(pieces(text, spans, [InlineCode("code", position) for position in positions]))
    assert "".join(piece.text for piece in found if not piece.is_code) == text
    assert {letter for piece in found if piece.kinds for letter in piece.text} == set(
        "".join(s.text for s in spans)
    )
    assert sum(piece.is_code for piece in found) == len(positions)
