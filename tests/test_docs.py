import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import metrics, run_in_new_process

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = sorted(
    {
        command
        for page in PAGES
        for command in re.findall(r"qe-rank ((?:train|evaluate|candidates) [^`\n]+)", page.read_text("utf-8"))
        if "--config-dir" not in command
    }
)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_composes(cli, command):
    assert "backbone:" in cli(*shlex.split(command, comments=True), "--cfg", "job").out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_guide_to_adding_a_component_works(cli, monkeypatch, tmp_path):
    guide = (ROOT / "docs" / "extending.md").read_text("utf-8")
    for name, content in re.findall(r"```\w+\n# (\S+)\n(.*?)```", guide, re.DOTALL):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ".")
    overrides = re.search(r"qe-rank train (--config-dir .*)", guide)[1].split()
    cli("train", *overrides, "trainer.max_epochs=1", "hydra.run.dir=run")
    assert run_in_new_process("evaluate", *overrides, "model=run/model", "hydra.run.dir=again").code == 0
    assert metrics("again") == pytest.approx(metrics("run"), abs=1e-4)


def test_the_results_page_is_what_the_published_runs_give():
    """This also shows that results in format 1 still open."""
    page = subprocess.run(
        [sys.executable, "-X", "utf8", ROOT / "docs" / "results.py"], capture_output=True, check=True
    )
    assert page.stdout == (ROOT / "docs" / "results.md").read_bytes()
