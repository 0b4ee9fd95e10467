"""`python -m benchmarks.checks`: the checks' false alarms, the planted faults they catch, and their time.

`--scores N` instead runs the shipped estimator on N of Django's translations.
"""

import argparse
import random
import time
from collections import Counter
from dataclasses import replace

from tabulate import tabulate

from benchmarks.planted import FAULTS
from qe_rank.data.bio_mqm import BioMqm
from qe_rank.data.corpus import Limit
from qe_rank.data.mqm import MqmNews, MqmTed
from qe_rank.data.right_translations import Django
from qe_rank.experiments.components import build_checks
from qe_rank.experiments.composing import compose_config
from qe_rank.experiments.services import ServiceBuilder
from qe_rank.text.checks.base import flags_of
from qe_rank.text.values import PASS_LINE, Segment

# The checks were tuned on the dev languages and rows alone.
DJANGO_LANGUAGES = {"dev": "ar de es fr ja pl ru zh", "test": "cs el fi hi it nl pt th tr uk"}
MQM = {"dev": (MqmNews, BioMqm), "test": (MqmTed, BioMqm)}
PLANTED = 400  # of each fault, at most
LONG_ENOUGH = 40  # characters, for a text's language to be told


def django(split):
    """Return Django's own translations."""
    corpus = Django(Limit())
    return [
        Segment(source, translation, source_language="en", target_language=language)
        for language in DJANGO_LANGUAGES[split].split()
        for source, translation in corpus.sentences(f"en-{language}")
    ]


def error_free(split):
    """Return the distinct MQM rows in which no annotator marked an error."""
    segments = []
    for corpus in (kind(Limit()) for kind in MQM[split]):
        for pair in corpus.pairs:
            languages = dict(zip(("source_language", "target_language"), pair.split("-"), strict=True))
            rows = (row for row in corpus.published_rows(pair, split) if row["label"] == 100)
            segments += [Segment(row["source"], row["translation"], **languages) for row in rows]
    return [each for each in dict.fromkeys(segments) if each.source.strip() and each.translation.strip()]


def without_languages(segment):
    return replace(segment, source_language=None, target_language=None)


def false_alarms(checks, sets):
    """Return a table of the share of right translations that each check flags, and the time for a pair."""
    rows = []
    for name, segments in sets.items():
        for languages, shown in (("given", segments), ("not given", list(map(without_languages, segments)))):
            start = time.process_time()
            flags = [flags_of(checks.find(segment)) for segment in shown]
            milliseconds = 1000 * (time.process_time() - start) / len(shown)
            counts = Counter(flag for each in flags for flag in each)
            counts["any"] = sum(map(bool, flags))
            columns = [*(check.flag for check in checks.checks), "any"]
            shares = {flag: f"{counts[flag] / len(shown):.2%}" for flag in columns}
            row = {"right translations": name, "rows": len(shown), "languages": languages}
            rows.append(row | shares | {"ms a pair": round(milliseconds, 2)})
    return tabulate(rows, "keys", "github")


def plant(segments):
    """Return each fault's flag, and a sample of faulty segments, by the fault's name."""
    chance, planted = random.Random(0), {}
    segments = chance.sample(segments, len(segments))
    for name, (flag, make) in FAULTS.items():
        made = ((each, make(each.source, each.translation, chance)) for each in segments)
        planted[name] = (
            flag,
            [replace(each, translation=text) for each, text in made if text and text.strip()],
        )
    latest, swapped = {}, []
    for segment in segments:
        other = latest.get(segment.source)
        if (
            other
            and other.target_language != segment.target_language
            and len(other.translation) >= LONG_ENOUGH
        ):
            swapped.append(replace(segment, translation=other.translation))
        latest[segment.source] = segment
    planted["another language"] = "language", swapped
    return {name: (flag, faulty[:PLANTED]) for name, (flag, faulty) in planted.items()}


def caught(checks, segments):
    """Return a table of the share of planted faults that get the right flag."""
    rows, totals = [], Counter()
    for name, (flag, faulty) in plant([each for each in segments if not checks.find(each)]).items():
        counts = Counter(
            rows=len(faulty),
            given=sum(flag in flags_of(checks.find(each)) for each in faulty),
            hidden=sum(flag in flags_of(checks.find(without_languages(each))) for each in faulty),
        )
        rows.append((name, counts))
        totals += counts
    cells = [
        (
            name,
            counts["rows"],
            *(f"{counts[key] / max(1, counts['rows']):.1%}" for key in ("given", "hidden")),
        )
        for name, counts in [*rows, ("all", totals)]
    ]
    return tabulate(cells, ("planted fault", "rows", "languages given", "not given"), "github")


def passing(split, count):
    """Return the share that passes of a sample of Django's translations, from the corpus's held-out split."""
    corpus = Django(Limit())
    pairs = [f"en-{language}" for language in DJANGO_LANGUAGES[split].split()]
    held_out = {row["source"] for pair in pairs for row in corpus.published_rows(pair, split)}
    segments = [without_languages(segment) for segment in django(split) if segment.source in held_out]
    sample = random.Random(0).sample(segments, min(count, len(segments)))
    scores = [assessment.score for assessment in ServiceBuilder([], []).assessor().assess(sample)]
    share = sum(score is not None and score >= PASS_LINE for score in scores) / len(scores)
    return f"{share:.1%} of {len(scores)} of Django's translations score {PASS_LINE} or more."


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.checks")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--scores", type=int, metavar="N")
    arguments = parser.parse_args()
    if arguments.scores:
        print(passing(arguments.split, arguments.scores))
        return
    checks = build_checks(compose_config([]))
    sets = {"Django": django(arguments.split), "MQM": error_free(arguments.split)}
    print(false_alarms(checks, sets), end="\n\n", flush=True)
    print(caught(checks, [segment for segments in sets.values() for segment in segments]))


if __name__ == "__main__":
    main()
