"""The sentences that a run did best and worst on."""

from typing import Any

from qe_rank.reporting.table import Cell, Number, Table

Prediction = dict[str, Any]

# A run is shown by the first of these that it has.
FULLEST_SYSTEMS = ("beam_both", "beam_output", "greedy_output", "greedy_input", "first_output", "first_input")


def last_split(predictions: list[Prediction]) -> list[Prediction]:
    return [record for record in predictions if record["split"] == predictions[-1]["split"]]


def fullest_system(record: Prediction) -> str:
    return next(system for system in FULLEST_SYSTEMS if system in record["choices"])


def gain(record: Prediction, system: str) -> float:
    choices, metric = record["choices"], record["metric"]
    return choices[system][metric] - choices[system.partition("_")[0]][metric]


def notable_examples(predictions: list[Prediction], count: int = 10) -> list[Table]:
    records = last_split(predictions)
    if not records:
        return []
    if "gain" in records[0]:
        return _selected(records, count)
    return _helped_and_hurt(records, count) if "choices" in records[0] else _misjudged(records, count)


def _misjudged(records: list[Prediction], count: int) -> list[Table]:
    def table(name: str, sign: int) -> Table:
        ranked = sorted(records, key=lambda record: sign * (record["label"] - record["prediction"]))
        rows: list[list[Cell]] = [
            [
                r["pair"],
                r["source"],
                r["translation"],
                Number(r["label"], ".0f"),
                Number(r["prediction"], ".0f"),
            ]
            for r in ranked[:count]
            if sign * (r["prediction"] - r["label"]) > 0
        ]
        return Table(name, f"Most {name}.", ["pair", "source", "translation", "label", "predicted"], rows)

    return [table("overrated", 1), table("underrated", -1)]


def _helped_and_hurt(records: list[Prediction], count: int) -> list[Table]:
    system = fullest_system(records[0])

    def row(record: Prediction) -> list[Cell]:
        before, after = record["choices"][system.partition("_")[0]], record["choices"][system]
        paraphrase = record["paraphrases"][after["paraphrase"]] if after["paraphrase"] else ""
        texts = [
            record["source"],
            paraphrase,
            before["translation"],
            after["translation"],
            record["reference"],
        ]
        return [*texts, Number(gain(record, system), "+.1f")]

    def table(name: str, sign: int) -> Table:
        ranked = sorted(records, key=lambda record: -sign * gain(record, system))
        rows = [row(record) for record in ranked[:count] if sign * gain(record, system) > 0]
        caption = f"Most {name} by {system.replace('_', ' + ')}, in {records[0]['metric']}."
        return Table(name, caption, ["source", "paraphrase", "before", "after", "reference", "gain"], rows)

    return [table("helped", 1), table("hurt", -1)]


def _selected(records: list[Prediction], count: int) -> list[Table]:
    def table(name: str, sign: int) -> Table:
        rows: list[list[Cell]] = [
            [r["source"], r["baseline"], r["translation"], r["reference"], Number(r["gain"], "+.1f")]
            for r in sorted(records, key=lambda record: -sign * record["gain"])[:count]
            if sign * r["gain"] > 0
        ]
        caption = f"Most {name} by the selector, in {records[0]['metric']}."
        return Table(name, caption, ["source", "before", "after", "reference", "gain"], rows)

    return [table("helped", 1), table("hurt", -1)]
