"""Other systems' predictions, matched to a corpus's rows so that they can be judged on the same ones."""

import json
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from qe_rank.data.corpus import Record
from qe_rank.data.json_files import fields_of
from qe_rank.data.word_tags import is_bad
from qe_rank.errors import UserError
from qe_rank.formats.columns import number
from qe_rank.formats.text import split_lines

Texts = tuple[str, str]  # a source and its translation
Answer = dict[str, Any]  # any of `prediction`, `errors` (spans) and `tags` (True for each BAD word)
SUBMISSION_HEADER = 3  # lines, for the model's size on disk, its parameters and its ensemble's size


def match_answers(files: Mapping[str, bytes], whole: Sequence[Record], places: Sequence[int]) -> list[Answer]:
    """What one system's files, given by name, say of the rows that a limit took from the split `whole`.

    A file is a WMT22 submission, one score a line, or JSON Lines. Answers that name neither their texts nor
    their pair must cover the taken rows, or the whole split, in order. Whole pairs may be left out.
    """
    by_place: dict[int, Answer] = {}
    by_texts: dict[Texts, Answer] = {}
    in_order: list[Answer] = []
    for name, content in files.items():
        lines = [(f"{name}, line {place}", line) for place, line in enumerate(split_lines(content, name), 1)]
        while lines and not lines[-1][1].strip():
            lines.pop()
        if any(line.count("\t") >= 3 for _, line in lines[: SUBMISSION_HEADER + 1]):
            for place, answer in _submission(lines, whole, name):
                by_place.setdefault(place, {}).update(answer)
            continue
        for where, line in lines:
            texts, answer = _json_line(line, where) if line.startswith("{") else _score_line(line, where)
            if texts:
                by_texts[texts] = answer
            else:
                in_order.append(answer)
    names, rows = ", ".join(files), [whole[place] for place in places]
    if len(in_order) not in (0, len(places), len(whole)):
        raise UserError(f"{names}: {len(in_order)} predictions, but the data has {len(whole)} rows.")
    for place, answer in zip(places if len(in_order) == len(places) else count(), in_order, strict=False):
        by_place.setdefault(place, {}).update(answer)
    answers = [
        by_texts.get((row["source"], row["translation"]), {}) | by_place.get(place, {})
        for place, row in zip(places, rows, strict=True)
    ]
    _check_pairs_are_whole(rows, answers, names)
    return answers


def _score_line(line: str, where: str) -> tuple[None, Answer]:
    return None, {"prediction": number(line.strip(), where)}


def _json_line(line: str, where: str) -> tuple[Texts | None, Answer]:
    """A line of `score --json`, or of a run's predictions.jsonl."""
    with fields_of(where, "a prediction file"):
        item = json.loads(line)
        answer: Answer = {
            "prediction": number(item["prediction" if "prediction" in item else "score"], where)
        }
        if item.get("errors") is not None:
            answer["errors"] = [
                {"side": span["side"], "start": int(span["start"]), "end": int(span["end"])}
                for span in item["errors"]
            ]
    has_texts = "source" in item and "translation" in item
    return (str(item["source"]), str(item["translation"])) if has_texts else None, answer


def _submission(lines: list[tuple[str, str]], whole: Sequence[Record], name: str) -> list[tuple[int, Answer]]:
    """Lines are pair, method, segment and score; or pair, method, MT, segment, index, word and tag."""
    pairs: dict[str, dict[int, Answer]] = {}
    for where, line in lines[0 if "\t" in lines[0][1] else SUBMISSION_HEADER :]:
        match line.split("\t"):
            case [pair, _, segment, score] if segment.isdecimal():
                pairs.setdefault(pair, {}).setdefault(int(segment), {})["prediction"] = number(score, where)
            case [pair, _, side, segment, _, _, tag] if segment.isdecimal():
                if side == "MT":
                    answer = pairs.setdefault(pair, {}).setdefault(int(segment), {})
                    answer.setdefault("tags", []).append(is_bad(tag.strip(), where))
            case _:
                raise UserError(f"{where} is not a WMT22 submission's line for a score or for a word's tag.")
    matched = []
    for pair, answers in pairs.items():
        places = [place for place, row in enumerate(whole) if row["pair"] == pair]
        if places and len(places) != len(answers):
            raise UserError(f"{name} has {len(answers)} segments of {pair}, but the data has {len(places)}.")
        for place, segment_id in zip(places, sorted(answers), strict=False):
            answer, words = answers[segment_id], whole[place].get("words") or ()
            if "tags" in answer and len(answer["tags"]) != len(words):
                raise UserError(
                    f"{name}: segment {segment_id} has {len(answer['tags'])} tags, but {len(words)} words."
                )
            matched.append((place, answer))
    return matched


def _check_pairs_are_whole(rows: Sequence[Record], answers: list[Answer], names: str) -> None:
    answered = {(row.get("set"), row["pair"]) for row, answer in zip(rows, answers, strict=True) if answer}
    for row, answer in zip(rows, answers, strict=True):
        if not answer and (row.get("set"), row["pair"]) in answered:
            raise UserError(
                f"{names}: some rows of {row['pair']} have no prediction, as {row['translation'][:60]!r}. "
                "Systems are compared only on the same rows."
            )
