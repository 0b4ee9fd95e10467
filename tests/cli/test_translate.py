"""`translate` on text as people have it, and with translators that fail."""

import json
import shlex
import sys
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

import qe_rank
from tests.support.commands import SHORT_OUTPUTS, objects, write
from tests.support.servers import serve

# It reverses each word, and notes what it was sent.
MIRROR = """import re, sys
for line in sys.stdin:
    open("sent.txt", "a").write(line)
    print(re.sub("[a-zA-Z]{2,}", lambda word: word[0][::-1], line.strip()))
"""


@pytest.fixture
def mirror():
    command = f"translator.command='{shlex.quote(sys.executable)} -X utf8 {write('mt.py', [MIRROR])}'"
    return ["translator=command", command, "selector=vote"]


def test_a_source_with_nothing_to_translate_comes_back_as_it_is(mirror):
    sources = ["—", "https://example.com/faq", " 0171-555 0199 ", "{count}", "👍"]
    choices = qe_rank.translate(sources, "de", overrides=mirror)
    assert [(choice.translation, choice.flags) for choice in choices] == [(text, []) for text in sources]
    assert not Path("sent.txt").exists()


def test_markup_emoji_and_outer_spaces_come_through(mirror):
    sources = ["  Sum due: ", "Dear {{first.name}}, see <em>this</em> 🎉"]
    choices = qe_rank.translate(sources, "de", overrides=mirror)
    assert [choice.translation for choice in choices] == [
        "  muS eud: ",
        "raeD {{first.name}}, ees <em>siht</em> 🎉",
    ]


def test_a_long_source_is_cut_only_between_sentences_and_keeps_its_paragraphs(mirror):
    first = "Prof. Lind saw Mr. Oak at 9 a.m. on Feb. 2 in the U.N. building, i.e. in room No. 4."
    (choice,) = qe_rank.translate(
        [f"{first} {'We all sat down. ' * 30}\r\n\r\nThe end."], "de", overrides=mirror
    )
    assert set(Path("sent.txt").read_text().splitlines()) == {first, "We all sat down.", "The end."}
    assert choice.translation.endswith("nwod. \r\n\r\nehT dne.")


def test_the_default_translator_depends_on_the_pair(cli):
    arguments = ["translate", "-s", write("src", ["The train is late."]), *SHORT_OUTPUTS, "selector=vote"]
    cli(*arguments, "--to", "ro")
    (settings,) = Path("cache/stages/translate").glob("*/settings.json")
    assert [json.loads(settings.read_text())[key] for key in ("model", "prompt", "avoid_unknown")] == [
        *("google-t5/t5-base", "translate English to Romanian: {text}", True)
    ]
    message = cli(*arguments, "--from", "fi", "--to", "pt-BR", fails=True).err
    assert "translator=nllb" in message
    assert "Helsinki-NLP/opus-mt-fi-pt" in message


def test_an_endpoint_that_refuses_one_segment_costs_only_that_one(cli):
    asked, refused = [], {"Zweiter Satz hier."}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
            asked.append(text := text.rpartition("\n")[2])
            self.send_response(400 if text in refused else 200)
            self.end_headers()
            reply = f"<think>Easy.</think>Here is the translation: {text[::-1]}"
            self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

        def log_message(self, *_):
            pass

    sources = ["Erster Satz hier.", "Zweiter Satz hier.", "Dritter Satz hier."]
    with serve(Handler) as url:
        command = [
            "translate",
            "-s",
            write("src", sources),
            "--from",
            "de",
            "--to",
            "fr",
            "--json",
            "selector.samples=2",
        ]
        command += ["translator=endpoint", f"translator.endpoint.url={url}", "translator.endpoint.model=m"]
        result = cli(*command, fails=True)
        rows = objects(result.out)
        assert [row["translation"] for row in rows] == [sources[0][::-1], "", sources[2][::-1]]
        assert (rows[1]["flags"], "src, line 2" in result.err) == (["failed"], True)
        assert "about 9 calls" in result.err
        assert len([text for text in asked if text in sources]) == 9
        asked.clear(), refused.clear()
        assert objects(cli(*command).out)[1]["translation"] == sources[1][::-1]
        assert set(asked) == {sources[1]}
