import json
import sys
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from wandb.proto.wandb_internal_pb2 import Record

from qe_rank.reporting.dashboard import workspace
from tests.support.commands import ESTIMATOR, RANKERS, metrics, run_in_new_process
from tests.support.servers import serve


def read_records(folder):
    """The records of a folder's last offline run, whose file is in LevelDB's log format."""
    file = max(Path(folder).glob("wandb/offline-run-*/*.wandb"), key=lambda file: file.stat().st_mtime_ns)
    content, place, pending = file.read_bytes(), 7, b""
    while place < len(content):
        if (room := -place % 32768) and room < 7:
            place += room
        size, kind = int.from_bytes(content[place + 4 : place + 6], "little"), content[place + 6]
        pending += content[place + 7 : place + 7 + size]
        place += 7 + size
        if kind in (1, 4):  # a whole record, or its last part
            yield Record.FromString(pending)
            pending = b""


def read_run(folder):
    run = {"history": {}, "summary": {}, "artifacts": []}
    for record in read_records(folder):
        match record.WhichOneof("record_type"):
            case "run":
                run |= {
                    "name": record.run.display_name,
                    "group": record.run.run_group,
                    "id": record.run.run_id,
                }
                run["config"] = {item.key: json.loads(item.value_json) for item in record.run.config.update}
            case "history" | "summary" as kind:
                items = record.history.item if kind == "history" else record.summary.update
                run[kind] |= {item.key or item.nested_key[0]: json.loads(item.value_json) for item in items}
            case "artifact":
                run["artifacts"].append(record.artifact.type)
            case "exit":
                run["exit"] = record.exit.exit_code
    return run


def test_each_job_is_one_run_of_the_sweeps_group_even_if_it_fails(cli):
    cli(
        "train",
        "-m",
        *ESTIMATOR,
        "optimizer.lr=-1,0.01",
        "logger=wandb_offline",
        "hydra.sweep.dir=sweep",
        fails=True,
    )
    failed, good = read_run("sweep/0"), read_run("sweep/1")
    assert [(run["name"], run["group"], run["exit"]) for run in (failed, good)] == [
        *(("optimizer.lr=-1", "sweep", 1), ("optimizer.lr=0.01", "sweep", 0))
    ]
    assert failed["id"] != good["id"]
    assert (good["config"]["loss"], good["config"]["optimizer/lr"]) == ("mse", 0.01)
    assert metrics("sweep/1").items() <= good["summary"].items()
    assert "model" not in good["artifacts"]


def test_a_resumed_job_carries_on_its_run(cli, monkeypatch):
    command = ["train", *ESTIMATOR, "logger=wandb_offline", "hydra.run.dir=run"]
    with monkeypatch.context() as patch:
        patch.setattr("qe_rank.experiments.train.save_scorer", lambda *_: Path("absent").read_text())
        assert "absent: No such file" in cli(*command, fails=True).err
    first = read_run("run")
    cli(*command)
    assert (first["exit"], read_run("run")["exit"], read_run("run")["id"]) == (1, 0, first["id"])


def test_the_dashboard_shows_only_keys_that_runs_log(cli):
    logger = ["logger=wandb_offline", "logger.log_model=true"]
    cli("train", *ESTIMATOR, *logger, "hydra.run.dir=estimator")
    cli("train", *RANKERS, *logger, "hydra.run.dir=rankers")
    runs = [read_run("estimator"), read_run("rankers")]
    logged = {key for run in runs for key in (*run["history"], *run["summary"])}
    shown = set()
    for panel in (panel for section in workspace("entity", "project").sections for panel in section.panels):
        shown |= {*getattr(panel, "y", []), *(metric.name for metric in getattr(panel, "metrics", []))}
        shown |= {panel.table_name} if hasattr(panel, "table_name") else set()
    assert {key.replace("/comet/", "/chrf/") for key in shown} <= logged
    assert all("model" in run["artifacts"] for run in runs)


def test_by_default_wandb_is_not_even_imported(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "wandb", None)
    cli("train", *ESTIMATOR)
    assert not list(Path().rglob("wandb"))


def test_online_with_no_key_stops_before_any_work(cli, monkeypatch, tmp_path):
    monkeypatch.delenv("WANDB_API_KEY", raising=False)
    monkeypatch.setenv("NETRC", str(tmp_path / "none"))
    with serve(BaseHTTPRequestHandler) as url:
        monkeypatch.setenv("WANDB_BASE_URL", url)
        result = run_in_new_process("train", *ESTIMATOR, "logger=wandb")
    assert result.code == 1
    assert "use logger=wandb_offline" in result.err
    assert not list(Path().rglob("*.arrow"))
