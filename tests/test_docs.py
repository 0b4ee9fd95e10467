import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from qe_rank.formats.spool import Spool
from qe_rank.formats.writers import write_table
from tests.support.commands import SHORT_OUTPUTS, metrics, predictions, run_in_new_process, write
from tests.support.jobs import trans_unit, xliff_1

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "qe_rank/shipped/README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXT = "\n".join(page.read_text("utf-8") for page in PAGES)
COMMANDS = sorted(
    {
        command
        for command in re.findall(r"qe-rank ((?:train|evaluate|candidates) [^`\n]+)", TEXT)
        if "--config-dir" not in command
    }
)
FILE_COMMANDS = sorted(set(re.findall(r"^qe-rank ((?:score|rerank|translate) .+)", TEXT, re.MULTILINE)))
PROGRAMS = re.findall(r"```python\n(import qe_rank.*?)```", TEXT, re.DOTALL)


@pytest.mark.parametrize("command", FILE_COMMANDS)
def test_each_command_on_files_runs(cli, command):
    source, ours, theirs = "The train is late.", "Der Zug hat Verspätung.", "Der Zug kommt."
    for name, text in {"src.txt": source, "mt.txt": ours, "other.txt": theirs, "ref.txt": ours}.items():
        write(name, [text])
    write("nbest.txt", [f"0 ||| {text} ||| F0= -1 ||| -1" for text in (ours, theirs)])
    write("pairs.csv", ["source,translation", f"{source},{ours}"])
    write("systems.tsv", ["English\tOurs\tTheirs", f"{source}\t{ours}\t{theirs}"])
    variants = "".join(f'<tuv xml:lang="{code}"><seg>{ours}</seg></tuv>' for code in ("en", "de", "fr"))
    write("memory.tmx", [f'<tmx><header srclang="en"/><body><tu>{variants}</tu></body></tmx>'])
    write("job.xlf", [xliff_1(trans_unit(source, ours))])
    words = shlex.split(command, comments=True)
    printed = cli(*words).out
    assert Path(words[words.index("-o") + 1]).exists() if "-o" in words else printed.count("\n") == 1


@pytest.mark.parametrize("program", PROGRAMS, ids=range(len(PROGRAMS)))
def test_each_program_runs(program, capsys):
    shutil.copytree(os.environ["TINY_ESTIMATOR"], "RUN/model")
    exec(program, {})
    assert capsys.readouterr().out.count("\n") >= program.count("print(")


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_composes(cli, command):
    assert "backbone:" in cli(*shlex.split(command, comments=True), "--cfg", "job").out


@pytest.mark.parametrize("command", [line for line in COMMANDS if re.search(r"\.csv|\.xlsx|corpus/", line)])
def test_each_command_on_your_own_data_trains(cli, command):
    rows = [(f"Train {n // 2} is late.", f"Zug {n} ist spät.", n % 5, n % 25) for n in range(60)]
    header = ["source", "translation", "rating", "MQM"]
    write_table(
        Path("ratings.csv"),
        "csv",
        header[:3],
        Spool(dict(zip(header, row[:3], strict=False)) for row in rows),
    )
    Path("corpus").mkdir()
    for workbook, split, part in ("old", "train", rows[:8]), ("new", "test", rows[8:12]):
        write_table(
            Path(f"{workbook}.xlsx"),
            "xlsx",
            header,
            Spool(dict(zip(header, row, strict=True)) for row in part),
        )
        for column, language in enumerate(["en", "fr"]):
            write(f"corpus/{split}.{language}", [row[column] for row in part])
    cli(*shlex.split(command, comments=True), *SHORT_OUTPUTS, "trainer.max_epochs=1", "hydra.run.dir=run")
    assert {row["source"] for row in predictions("run")} < {source for source, *_ in rows}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.fixture
def guide(monkeypatch, tmp_path):
    """The page's text. The files that it shows are written to the working folder."""
    guide = (ROOT / "docs" / "extending.md").read_text("utf-8")
    for name, content in re.findall(r"```\w+\n# (\S+)\n(.*?)```", guide, re.DOTALL):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ".")
    return guide


def test_the_guide_to_adding_a_component_works(cli, guide):
    overrides = re.search(r"qe-rank train (--config-dir .*)", guide)[1].split()
    cli("train", *overrides, "trainer.max_epochs=1", "hydra.run.dir=run")
    assert run_in_new_process("evaluate", *overrides, "model=run/model", "hydra.run.dir=again").code == 0
    assert metrics("again") == pytest.approx(metrics("run"), abs=1e-4)


def test_the_guide_to_adding_a_voter_works(cli, guide):
    write("src.txt", ["The train is late."])
    write(
        "nbest.txt",
        [f"0 ||| {text}" for text in ("Der Zug.", "Der Zug ist spät.", "Der Zug hat heute Verspätung.")],
    )
    assert (
        cli(*re.search(r"qe-rank (rerank .*--config-dir .*)", guide)[1].split()).out == "Der Zug ist spät.\n"
    )


@pytest.mark.parametrize("page", ["docs/results.md", "qe_rank/shipped/README.md"])
def test_the_measured_pages_are_what_the_published_runs_give(page):
    """This also shows that results in format 1 still open."""
    subprocess.run([sys.executable, ROOT / "docs" / "results.py", "."], check=True)
    assert Path(page).read_bytes() == (ROOT / page).read_bytes()
