import json
import re
import signal
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pytest

from qe_rank.errors import ItemError, UserError
from qe_rank.generation.endpoint import Endpoint, EndpointParaphraser
from tests.support.servers import serve

KEY = "sk-test-5ecret"


def reply(text, ending="stop"):
    return 200, {}, {"choices": [{"message": {"content": text}, "finish_reason": ending}]}


@pytest.fixture
def server(monkeypatch):
    """Gives the answers in `script`, and after them shouts each prompt's last line back."""
    monkeypatch.setenv("QE_RANK_API_KEY", KEY)
    state = SimpleNamespace(script=[], requests=[], before=lambda: None)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.requests.append(
                SimpleNamespace(path=self.path, headers=self.headers, body=body, at=time.monotonic())
            )
            state.before()
            echo = reply(body["messages"][0]["content"].rpartition("\n")[2].upper())
            status, headers, answer = state.script.pop(0) if state.script else echo
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        def log_message(self, *_):
            pass

    with serve(Handler) as url:
        state.url = f"{url}/v1"
        yield state


def test_requests_overlap_and_replies_keep_their_order(server):
    server.before = threading.Barrier(3, timeout=20).wait
    assert Endpoint(server.url, "m", {"temperature": 0}, concurrency=3).complete(list("abcdef")) == [
        [letter] for letter in "ABCDEF"
    ]
    first = server.requests[0]
    assert (first.path, first.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert (first.body["model"], first.body["temperature"]) == ("m", 0)


def test_a_rate_limit_is_honoured(server):
    server.script = [(429, {"Retry-After": "1.2"}, {})]
    assert Endpoint(server.url, "m").complete(["a"]) == [["A"]]
    assert server.requests[1].at - server.requests[0].at >= 1.2


@pytest.mark.parametrize(
    ("script", "calls", "message"),
    [
        ([(503, {}, "busy")] * 9, 2, "503"),
        ([(401, {}, f"bad key {KEY}")], 1, r"401: \"bad key \*\*\*"),
        ([(429, {"Retry-After": formatdate(time.time() + 9000)}, {})], 1, "asks for a wait"),
        ([(307, {"Location": "/elsewhere"}, {})], 1, "307"),
        ([(200, {}, {"error": "overloaded"})], 1, "did not answer with a chat completion"),
        ([reply(None)], 1, "no reply"),
        ([reply("Part", "content_filter")], 1, "no reply"),
        *(
            ([reply("Half", ending)], 1, f"finish_reason {ending}")
            for ending in ("abort", "error", "model_length")
        ),
        ([reply("Half an emoji: \ud83d")], 1, "half of a surrogate pair"),
        ([reply("Half a sen", "length")], 1, "cut its reply short"),
    ],
)
def test_a_failure_is_an_error_after_bounded_retries(server, script, calls, message):
    server.script = list(script)
    (error,) = Endpoint(server.url, "m", retries=1).complete(["a"])
    assert isinstance(error, UserError)
    assert re.search(message, str(error))
    assert len(server.requests) == calls


def test_a_silent_server_times_out(server):
    release = threading.Event()
    server.before = release.wait
    assert "ReadTimeout" in str(Endpoint(server.url, "m", timeout=0.1, retries=0).complete(["a"])[0])
    release.set()


@pytest.fixture
def ctrl_c():
    """A shell's background job ignores Ctrl-C until it asks for it."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, handler)


def test_ctrl_c_does_not_wait_for_a_stalled_server(server, ctrl_c):
    release, answered = threading.Event(), threading.Event()

    def stall():
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        release.wait(20)
        answered.set()

    server.before = stall
    with pytest.raises(KeyboardInterrupt):
        Endpoint(server.url, "m").complete(["a"])
    assert not answered.is_set()
    release.set()


def test_a_refused_prompt_fails_alone_and_refused_settings_fail_all(server):
    endpoint = Endpoint(server.url, "m", concurrency=1)
    server.script = [(400, {}, "too long")]
    first, second = endpoint.complete(["a", "b"])
    assert (type(first), second) == (ItemError, ["B"])
    server.script, before = [(400, {}, "no such model")] * 9, len(server.requests)
    errors = Endpoint(server.url, "m", concurrency=1).complete(list("abcd"))
    assert ({type(error) for error in errors}, len(server.requests) - before) == ({UserError}, 2)


def test_a_reasoning_model_behind_azure_works(server):
    server.script = [
        (
            400,
            {},
            {"error": {"message": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."}},
        ),
        (400, {}, {"error": {"message": "Unsupported value: 'temperature' does not support 0."}}),
    ]
    endpoint = Endpoint(
        f"{server.url}?api-version=2025-01-01", "m", {"temperature": 0, "max_tokens": 9}, concurrency=1
    )
    assert endpoint.complete(["a", "b"]) == [["A"], ["B"]]
    last = server.requests[-1]
    assert (len(server.requests), last.path) == (4, "/v1/chat/completions?api-version=2025-01-01")
    assert (last.body.keys() - {"model", "messages"}, last.headers["api-key"]) == (
        {"max_completion_tokens"},
        KEY,
    )


def test_samples_are_drawn_warm_with_a_seed_each(server):
    assert Endpoint(server.url, "m", {"temperature": 0}).complete(["a"], samples=3) == [["A"] * 3]
    assert {(request.body["temperature"], request.body["seed"]) for request in server.requests} == {
        (0.7, n) for n in range(3)
    }


@pytest.mark.parametrize(
    "options",
    [{"url": f"http://me:{KEY}@127.0.0.1"}, {"url": f"http://127.0.0.1?key={KEY}"}, {"key_variable": KEY}],
)
def test_a_key_in_the_config_is_refused_and_not_echoed(options):
    with pytest.raises(UserError) as caught:
        Endpoint(**{"url": "http://127.0.0.1", "model": "m"} | options)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("text", ["Here you are:\n\n1. One.\n2) Two.\n- Three.", "One.\n\nTwo.\nThree."])
def test_paraphrases_lose_their_numbering(server, text):
    server.script = [reply(text)]
    paraphraser = EndpointParaphraser(Endpoint(server.url, "m"), "{count} in {source}: {text}", 2, "en")
    assert paraphraser.paraphrase(["Hi"]) == [["One.", "Two."]]
    assert server.requests[0].body["messages"][0]["content"] == "2 in English: Hi"


def test_a_failed_call_is_not_cached_and_the_key_is_stored_nowhere(cli, server):
    command = ["train", "experiment=input_ranker_small", "data.limit.test=3", "logger=wandb_offline"]
    for stage in "paraphraser", "translator":
        command += [f"{stage}=endpoint", f"{stage}.endpoint.url={server.url}", f"{stage}.endpoint.model=m"]
    server.script = [(401, {}, f"I do not like {KEY}")] * 8
    assert KEY not in cli(*command, fails=True).err
    assert not list(Path("cache").rglob("*.arrow"))
    server.script = []
    assert "greedy" in cli(*command).out
    assert not [file for file in Path().rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]


@pytest.mark.parametrize(
    "mistake", ["+translator.endpoint.api_key=", "+translator.api_key=", "translator.endpoint.key_variable="]
)
def test_a_key_in_a_refused_override_is_stored_nowhere(cli, mistake, monkeypatch):
    command = ["train", "-m", "experiment=input_ranker_small", "logger=wandb_offline", "translator=endpoint"]
    command += ["translator.endpoint.url=http://127.0.0.1", "translator.endpoint.model=m", mistake + KEY]
    monkeypatch.setattr("sys.argv", ["qe-rank", *command])
    assert KEY not in cli(*command, fails=True).err
    assert not [file for file in Path().rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]
