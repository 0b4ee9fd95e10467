"""Which measures a set of judged rows allows, and their values.

A row has a labelled corpus's columns, and a system's answer: `prediction`, and `errors` or `tags`.
"""

from collections.abc import Sequence

import numpy as np
import regex

from qe_rank.data.corpus import UNEDITED, Record, by_pair
from qe_rank.data.demetr import MAIN_KINDS
from qe_rank.stats import agreement, detection, picking
from qe_rank.stats.resampling import Measured, Measures, mean_of, numbered, share
from qe_rank.text.values import PASS_LINE

WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]+|\S", regex.V1
)

Found = dict[str, Measured]


def set_measures(rows: Sequence[Record], *, is_peer: bool = False) -> dict[str, Measures]:
    """Measures with their intervals: by pair, their `mean` over pairs, and those taken on `all` the rows.

    A peer is held to the pass line only if its scores seem to run from 0 to 100.
    """
    pairs = by_pair(rows)
    groups = {pair: _pair_measures(part) for pair, part in pairs.items()}
    names = dict.fromkeys(name for found in groups.values() for name in found)
    groups["mean"] = {
        name: mean_of([found[name] for found in groups.values() if name in found]) for name in names
    }
    if rows and all("prediction" in row for row in rows):
        groups["all"], scores = _edit_measures(rows), _column(rows, "prediction")
        if not is_peer or (scores.min() >= 0 and PASS_LINE <= scores.max() <= 100):
            for group, part in (pairs | {"all": rows}).items():
                groups[group] |= _pass_line_measures(part)
    return {
        group: {key: value for name, measured in found.items() for key, value in measured.named(name).items()}
        for group, found in groups.items()
    }


def is_graded(rows: Sequence[Record]) -> bool:
    """Whether people scored these rows. Other sets only say which translations are right or harmful."""
    return all(
        row.get("kind") is None and (row.get("harmful") is None or row.get("penalty") is not None)
        for row in rows
    )


def has_rivals(rows: Sequence[Record]) -> bool:
    """Whether most rows share their source with another."""
    counts = np.bincount(_sources(rows))
    return bool(2 * counts[counts > 1].sum() > len(rows))


def machine_rows(rows: Sequence[Record]) -> list[Record]:
    """Without people's references, which are freer than any system's output and so easy to tell apart."""
    return [row for row in rows if not row.get("human")]


def _pair_measures(rows: Sequence[Record]) -> Found:
    """What is measured within one language pair, on machines' translations."""
    if not (rows := machine_rows(rows)):
        return {}
    found = _word_measures(rows) if is_graded(rows) else {}
    if all("prediction" in row for row in rows):
        found |= _auc(rows) | (_score_measures(rows) if is_graded(rows) else {})
    return found


def _pass_line_measures(rows: Sequence[Record]) -> Found:
    """The shares of right translations that pass, and of harmful ones that fail or have the error marked."""
    passed, sources = _column(rows, "prediction") >= PASS_LINE, _sources(rows)
    right = np.array([row.get("harmful") is False and row["label"] == 100 for row in rows])
    harmful = np.array([row.get("harmful") is True for row in rows])
    shares = {"right_passed": (passed, right), "harmful_failed": (~passed, harmful)}
    if all("errors" in row for row in rows):
        grave = [[span for span in row.get("spans") or () if span["severity"] != "minor"] for row in rows]
        located = harmful & np.array(list(map(bool, grave)))
        marked = np.array(
            [
                any(_is_marked(row, span["side"], span["start"], span["end"]) for span in spans)
                for row, spans in zip(rows, grave, strict=True)
            ]
        )
        shares |= {"harmful_marked": (marked, located), "harmful_failed_marked": (marked & ~passed, located)}
    return {name: share(hits, among, sources) for name, (hits, among) in shares.items() if among.any()}


def _edit_measures(rows: Sequence[Record]) -> Found:
    """For each kind of edit, the share caught; and as `caught`, the mean over DEMETR's six main kinds."""
    kinds = np.array([row.get("kind") or "" for row in rows])
    if UNEDITED not in kinds:
        return {}
    scores, sources = _column(rows, "prediction"), _sources(rows)
    found = {
        f"caught_{kind}": detection.share_caught(scores, kinds == UNEDITED, kinds == kind, sources)
        for kind in sorted(set(kinds) - {UNEDITED, ""})
    }
    if all(kind in kinds for kind in MAIN_KINDS):
        found["caught"] = mean_of([found[f"caught_{kind}"] for kind in MAIN_KINDS])
    return found


def _score_measures(rows: Sequence[Record]) -> Found:
    scores, z, sources = _column(rows, "prediction"), _column(rows, "z"), _sources(rows)
    found = {
        "pearson": agreement.pearson(scores, z, sources),
        "spearman": agreement.spearman(scores, z, sources),
        "kendall": agreement.kendall(scores, z, sources),
    }
    penalties = np.array(
        [100 - row["label"] if row.get("penalty") is None else row["penalty"] for row in rows]
    )
    if has_rivals(rows):
        found["pairwise_accuracy"] = picking.pairwise_accuracy(scores, penalties, sources)
        found |= picking.pick_penalties(scores, penalties, sources)
        if (systems := numbered(row.get("system") for row in rows)).any():
            found["system_accuracy"] = picking.system_accuracy(scores, penalties, sources, systems)
    return found


def _auc(rows: Sequence[Record]) -> Found:
    rows = [row for row in rows if row.get("harmful") is not None]
    if len({row["harmful"] for row in rows}) < 2:
        return {}
    return {"auc": detection.auc(_column(rows, "prediction"), _column(rows, "harmful") > 0, _sources(rows))}


def _word_measures(rows: Sequence[Record]) -> Found:
    rows = [row for row in rows if row.get("words") is not None or row.get("spans") is not None]
    if not rows or not all("tags" in row or "errors" in row for row in rows):
        return {}
    predicted, gold = [], []
    for row in rows:
        words = row.get("words") or _words_from_spans(row)
        marked = [_is_marked(row, "translation", word["start"], word["end"]) for word in words]
        predicted.append(row.get("tags", marked))
        gold.append([word["bad"] for word in words])
    return {"word_mcc": detection.word_mcc(predicted, gold, _sources(rows))}


def _words_from_spans(row: Record) -> list[Record]:
    """Where a set has no official tokens: words, signs, and each Chinese or Japanese character."""
    gold = {"errors": row.get("spans") or ()}
    return [
        {"start": word.start(), "end": word.end(), "bad": _is_marked(gold, "translation", *word.span())}
        for word in WORD.finditer(row["translation"])
    ]


def _is_marked(row: Record, side: str, start: int, end: int) -> bool:
    """Whether one of the row's `errors` shares a character with this range."""
    spans = (span for span in row.get("errors", ()) if span["side"] == side)
    return any(max(start, span["start"]) < min(end, span["end"]) for span in spans)


def _column(rows: Sequence[Record], title: str) -> np.ndarray:
    return np.array([row[title] for row in rows], dtype=float)


def _sources(rows: Sequence[Record]) -> np.ndarray:
    return numbered(row["source"] for row in rows)
