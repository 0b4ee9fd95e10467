import shlex
import sys
import time
from pathlib import Path

import pytest

from qe_rank.errors import UserError
from qe_rank.generation.command import CommandTranslator, split_command
from tests.support.commands import predictions

UPPER = "import sys\nfor line in sys.stdin: print(line.strip().upper())"
COMMAND = f"{shlex.quote(sys.executable)} -X utf8 'my translator.py'"


def translator(code, beams=1, timeout=30):
    Path("my translator.py").write_text(code)
    return CommandTranslator(COMMAND, beams, "", timeout, 10)


def test_texts_stay_text_and_keep_their_places():
    texts = ["$(touch x); `ls`", "two\nlines\rin one", "größe"]
    assert translator(UPPER).translate(texts, 1) == [["$(TOUCH X); `LS`"], ["TWO LINES IN ONE"], ["GRÖSSE"]]
    assert not Path("x").exists()


def test_several_outputs_for_each_text():
    system = translator("import sys\nfor line in sys.stdin: print(line + line.upper(), end='')", beams=2)
    assert system.translate(["a", "b"], 2) == [["a", "A"], ["b", "B"]]
    assert system.translate(["a", "b"], 1) == [["a"], ["b"]]


def test_an_edited_program_is_another_system():
    assert translator(UPPER).settings != translator(UPPER + " ").settings


@pytest.mark.parametrize("argument", ["--model=models/model.bin", "models", "--folder=models"])
def test_an_edited_model_is_another_system(argument):
    Path("models").mkdir()
    Path("models/model.bin").write_text("one")
    system = CommandTranslator(f"cat {argument} .", 1, "", 30, 10)
    before = system.settings
    Path("unrelated.txt").touch()
    assert system.settings == before
    Path("models/model.bin").write_text("another")
    assert system.settings != before


def test_a_windows_path_is_kept():
    assert split_command(r'''C:\mt\run.exe --model "D:\my models\de"''') == [
        r"C:\mt\run.exe",
        "--model",
        r"D:\my models\de",
    ]


def test_a_command_that_times_out_leaves_no_child():
    script = "sleep 30 & echo $! > child.pid; wait"
    with pytest.raises(UserError, match="took over"):
        CommandTranslator(f"sh -c '{script}'", 1, "", 1, 10).translate(["a"], 1)
    status = Path("/proc", Path("child.pid").read_text().strip(), "status")
    for _ in range(100):
        if not status.exists() or "zombie" in status.read_text():
            return
        time.sleep(0.05)
    pytest.fail("the child lives on")


@pytest.mark.parametrize(
    ("code", "timeout", "message"),
    [
        ("print('a'); print('b'); raise SystemExit('no licence')", 30, "status 1: no licence"),
        ("print('a')", 30, "1 lines for 2 texts"),
        ("import sys; sys.stdout.buffer.write(b'a\\n\\xfc\\n')", 30, "line 2: not valid UTF-8"),
        ("import time; time.sleep(30)", 0.2, "took over 0.2 s"),
    ],
)
def test_a_failure_is_an_error(code, timeout, message):
    with pytest.raises(UserError, match=message):
        translator(code, timeout=timeout).translate(["a", "b"], 1)


def test_rankers_train_around_a_command_whose_key_is_stored_nowhere(cli, monkeypatch):
    translator(UPPER)
    overrides = ["experiment=both_rankers_small", "data.limit.test=3", "paraphraser.search.max_length=6"]
    overrides += [
        "translator=command",
        f'translator.command="{COMMAND} --key=sk-5ecret"',
        "logger=wandb_offline",
    ]
    monkeypatch.setattr("sys.argv", ["qe-rank", *overrides])
    result = cli("train", "-m", *overrides, "hydra.sweep.dir=sweep")
    assert not [file for file in Path().rglob("*") if file.is_file() and b"5ecret" in file.read_bytes()]
    assert all(
        row["choices"]["greedy"]["translation"] == row["source"].upper() for row in predictions("sweep/0")
    )
    assert "+ output" in result.out
    assert "beam" not in result.out
