"""A W&B workspace for both papers' runs."""

import wandb_workspaces.reports.v2 as panels
from wandb_workspaces.workspaces import Section, Workspace

from qe_rank.reporting.ranker_tables import SYSTEMS


def workspace(entity: str, project: str) -> Workspace:
    estimator = [
        *_curves("estimator"),
        _bars("Pearson", ["test/mean/pearson", "test/mean/pearson_raw", "test/mean/log_probability/pearson"]),
        _bars("Mean squared error", ["test/mean/mse", "test/mean/constant/mse"]),
    ]
    rankers = [
        *_curves("input_ranker"),
        *_curves("output_ranker"),
        *(
            _bars(f"Gain in {metric}", [f"test/{metric}/{system}/gain" for system in SYSTEMS])
            for metric in ("comet", "chrf", "bleu")
        ),
    ]
    examples = [
        panels.WeavePanelSummaryTable(table_name=f"examples/{name}")
        for name in ("overrated", "underrated", "helped", "hurt")
    ]
    sections: dict[str, list] = {"Estimator": estimator, "Rankers": rankers, "Sentences": examples}
    return Workspace(
        entity=entity,
        project=project,
        name="qe_rank",
        sections=[Section(name=name, panels=shown, is_open=True) for name, shown in sections.items()],
    )


def _curves(role: str) -> list[panels.LinePlot]:
    return [
        panels.LinePlot(title=f"{role}: loss", x="epoch", y=[f"{role}/train_loss", f"{role}/dev_loss"]),
        panels.LinePlot(title=f"{role}: dev Pearson", x="epoch", y=[f"{role}/dev_pearson"]),
    ]


def _bars(title: str, keys: list[str]) -> panels.BarPlot:
    return panels.BarPlot(title=title, metrics=[panels.SummaryMetric(key) for key in keys])
