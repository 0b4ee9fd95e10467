"""MLQE-PE's post-editing tags (Fomicheva et al., 2020), as spans on its direct assessments."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from qe_rank.data.corpus import Limit, Record, Split, as_rows
from qe_rank.data.mlqe import MLQE_PE, Mlqe
from qe_rank.data.published import PublishedCorpus
from qe_rank.data.releases import Bundle, Release
from qe_rank.data.spans import StoredSpan, join_neighbours
from qe_rank.data.word_tags import Word, tagged_words
from qe_rank.errors import UserError
from qe_rank.formats.columns import number
from qe_rank.text.values import Severity, Side

MINOR_FROM = 70  # the tags have no severity, so a sentence's score decides it


class PostEditing(PublishedCorpus):
    """MLQE's rows, with spans on the words that post-editors changed and the source words that they added.

    Users' folders or archives have no direct assessments, so their label is 100 less their HTER in percent.
    """

    NAME = "MLQE's post-editing"
    PAIRS = ("en-de", "en-zh", "ro-en", "et-en", "ne-en", "si-en", "ru-en")
    RELEASE = Release("mlqe/post-editing", f"{MLQE_PE}/post-editing")

    def published_rows(self, pair: str, split: Split) -> Iterator[Record]:
        rows = as_rows(Mlqe([], [], [f"{pair}/{split}"], Limit()).read("test"))
        return _with_spans(rows, self.release.archive(f"{pair}-{split}.tar.gz", split))

    def file_rows(self, path: Path) -> Iterator[Record]:
        files, rows = Bundle.open(path), []
        for line, (source, translation, hter) in enumerate(files.lines(".src", ".mt", ".hter"), 1):
            label = 100 * (1 - min(1.0, max(0.0, number(hter, f"{path}, line {line}: HTER"))))
            rows.append({"source": source, "translation": translation, "label": label})
        return _with_spans(rows, files)


def _with_spans(rows: Sequence[Record], files: Bundle) -> Iterator[Record]:
    source_marked = files.has(".source_tags") and files.has(".alignments")
    lines = files.lines(".mt", ".tags", *([".src", ".source_tags", ".alignments"] if source_marked else []))
    if len(lines) != len(rows):
        raise UserError(
            f"{files.where} has {len(lines)} lines, but there are {len(rows)} direct assessments."
        )
    for line, (row, (tokens, tags, *source_side)) in enumerate(zip(rows, lines, strict=True), 1):
        where = f"{files.where}, line {line}"
        severity: Severity = "minor" if row["label"] >= MINOR_FROM else "major"
        words, spans = tagged_words(row["translation"], tokens, tags, where), []
        if source_marked:
            source_tokens, source_tags, alignments = source_side
            source_words = tagged_words(row["source"], source_tokens, source_tags, where)
            spans += _spans("source", row["source"], _omitted(source_words, words, alignments), severity)
        spans += _spans("translation", row["translation"], words, severity)
        yield row | {"spans": spans, "words": words, "source_marked": source_marked}


def _omitted(source_words: list[Word], words: list[Word], alignments: str) -> list[Word]:
    """The source's words, less those whose BAD tag only mirrors a wrong word in the translation."""
    wrong = {str(place) for place, word in enumerate(words) if word["bad"]}
    links = (link.partition("-") for link in alignments.split())
    mistranslated = {source for source, _, target in links if target in wrong}
    return [word for place, word in enumerate(source_words) if str(place) not in mistranslated]


def _spans(side: Side, text: str, words: list[Word], severity: Severity) -> list[StoredSpan]:
    ranges = join_neighbours(((word["start"], word["end"]) for word in words if word["bad"]), text)
    return [{"side": side, "start": start, "end": end, "severity": severity} for start, end in ranges]
