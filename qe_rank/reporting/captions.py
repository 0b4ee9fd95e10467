"""What a table's caption must say, so that no figure is taken for another's."""

from qe_rank.reporting.settings import Setting

SIGNIFICANCE_NOTE = "Over several seeds, the bounds are means and p is the largest."
DEMONSTRATION = "This is a demonstration on a small model-written sample. For the real corpus, run: "
REAL_COMMANDS = {
    "sample/graded": "qe-rank train experiment=qe_paper data=mlqe/en-zh",
    "sample/parallel": "qe-rank train experiment=both_rankers_small data=iwslt/en-de",
}


def describe_runs(settings: list[Setting]) -> str:
    """Return sentences that name the models and data that all the runs share."""
    runs = [run for setting in settings for run in setting.runs]
    inputs = [run.record["inputs"] for run in runs]
    facts = {
        part: {used.get(part, {}).get("model") for used in inputs} - {None}
        for part in ("backbone", "second_backbone", "paraphraser", "translator")
    }
    facts["data"] = {run.config["data"] for run in runs}
    facts["training rows"] = {used["rows"].get("train") for used in inputs}
    shared = "; ".join(
        f"{name} {min(values)}" for name, values in facts.items() if len(values) == 1 and all(values)
    )
    sentences = [f"With {shared}."] if shared else []
    if any(len(setting.runs) > 1 for setting in settings):
        sentences.append("Mean ± standard deviation over seeds.")
    sentences += [DEMONSTRATION + command for data, command in REAL_COMMANDS.items() if data in facts["data"]]
    return " ".join(sentences)
