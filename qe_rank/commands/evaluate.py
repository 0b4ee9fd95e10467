"""`qe-rank evaluate`: judge a saved estimator, or one or both rankers, on any data."""

from pathlib import Path
from typing import Any

from qe_rank.commands.build import Settings
from qe_rank.commands.job import Job
from qe_rank.errors import UserError
from qe_rank.models.saving import load_scorer, model_folders
from qe_rank.reporting.tracking import Tracker
from qe_rank.runs import RunFolder
from qe_rank.storage import files_under, fingerprint_files
from qe_rank.tasks.base import Results


class Evaluate(Job):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        if not settings.model:
            raise UserError("Name a saved model: qe-rank evaluate model=RUN/model data=mlqe/ro-en")
        if not settings.evaluate_on:
            raise UserError("evaluate_on is empty, so there is nothing to evaluate.")
        settings.factory("head")  # imports it, in case it is one of the user's own that the model needs
        names = [settings.model] if isinstance(settings.model, str) else settings.model
        self.folders = [folder for name in names for folder in model_folders(Path(name).expanduser())]
        scorers = [load_scorer(folder, settings.backbone["cache"]) for folder in self.folders]
        self.scorers = {scorer.role: scorer.to(self.hardware.device) for scorer in scorers}
        if len(scorers) > 1 and sorted(scorer.role for scorer in scorers) != [
            "input_ranker",
            "output_ranker",
        ]:
            raise UserError(
                "Only an input ranker and an output ranker go together. To compare models, use -m."
            )
        self.task = self.task_for(list(self.scorers), training=False)

    def inputs(self) -> dict[str, Any]:
        folders = zip(self.scorers, self.folders, strict=True)
        return self.task.inputs() | {
            "model": {role: fingerprint_files(files_under(at)) for role, at in folders}
        }

    def run(self, folder: RunFolder, tracker: Tracker) -> Results:
        return self.task.evaluate(self.scorers)
