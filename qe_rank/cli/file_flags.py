"""The flags of `score`, `rerank` and `translate`."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from qe_rank.formats.formats import FORMATS


def score_flags(parser: ArgumentParser) -> None:
    """Add the flags of `score`."""
    _input_flags(parser)
    parser.add_argument(
        "-t",
        "--translation",
        nargs="+",
        action="extend",
        metavar="MT",
        help="one system's, or several to compare",
    )
    parser.add_argument("-r", "--reference", metavar="REF", help="adds chrF and BLEU, or metric=")
    parser.add_argument(
        "--log-probabilities", metavar="FILE", help="the translator's, for a model that reads them"
    )
    _language_flags(parser)
    parser.add_argument(
        "--worst", type=_count, default=0, metavar="N", help="list the N lowest scores on stderr"
    )
    parser.add_argument(
        "--min-score", type=_score, metavar="X", help="write only the pairs that score X or more"
    )
    parser.add_argument("--rejects", nargs="+", type=Path, metavar="FILE", help="write the other pairs here")
    parser.add_argument(
        "--fail-under", type=_score, metavar="X", help="exit with 3 if any segment scores under X"
    )
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a page for review")
    _common_flags(parser)


def rerank_flags(parser: ArgumentParser) -> None:
    """Add the flags of `rerank`."""
    _input_flags(parser)
    parser.add_argument(
        "--nbest", type=Path, metavar="FILE", help="from Moses, Marian or fairseq, or JSON Lines"
    )
    parser.add_argument(
        "-t", "--translation", nargs="+", action="extend", metavar="MT", help="several systems' translations"
    )
    _language_flags(parser)
    _common_flags(parser)


def translate_flags(parser: ArgumentParser) -> None:
    """Add the flags of `translate`."""
    _input_flags(parser)
    parser.add_argument("--to", required=True, metavar="LANGUAGE", help="a code such as de")
    parser.add_argument("--from", default="en", metavar="LANGUAGE", help="en by default")
    _common_flags(parser)


def split_overrides(words: list[str]) -> tuple[list[str], list[str]]:
    """Set Hydra's overrides apart, or a flag that takes several files would swallow them."""
    flags: list[str] = []
    overrides: list[str] = []
    for previous, word in zip(["", *words], words, strict=False):
        follows_flag = re.fullmatch(r"--?[a-z-]+", previous) and previous != "--json"
        is_override = re.match(r"[+~]*[A-Za-z_][\w.@/]*=", word) and not os.path.exists(word)  # noqa: PTH110
        (overrides if is_override and not follows_flag else flags).append(word)
    return flags, overrides


def _language_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--from", metavar="LANGUAGE", help="the sources' language, if the file does not say")
    parser.add_argument("--to", metavar="LANGUAGE", help="the language to check the translations against")


def _input_flags(parser: ArgumentParser) -> None:
    parser.add_argument("-s", "--source", metavar="SRC", help="one segment a line; - is stdin")
    parser.add_argument(
        "-i",
        "--input",
        type=Path,
        metavar="TABLE",
        help="a table, XLIFF, TMX or PO; then -s, -t and -r name or number its columns",
    )


def _common_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", nargs="+", action="extend", metavar="DIR", help="trained runs or their model folders"
    )
    parser.add_argument(
        "--json", action="store_true", help="a JSON object for each segment, with all details"
    )
    parser.add_argument(
        "-o",
        "--output",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="instead of stdout; the extension gives the format",
    )
    reading = parser.add_argument_group("reading")
    reading.add_argument(
        "--encoding", default="utf-8", help="such as cp1252, or utf-8,utf-16 for -s and -t; utf-8 by default"
    )
    reading.add_argument("--format", choices=[*FORMATS, "text"], help="where the extension does not tell")
    reading.add_argument(
        "--quoting", choices=["literal", "spreadsheet"], help="where a TSV file could be either"
    )
    reading.add_argument("--sheet", help="where a workbook has several tables")
    reading.add_argument(
        "--header", type=_count, metavar="ROW", help="its number, where two rows could be it"
    )


def _count(word: str) -> int:
    if not word.isdecimal():
        raise ArgumentTypeError(f"{word!r} is not a count")
    return int(word)


def _score(word: str) -> float:
    if not re.fullmatch(r"\d+([.,]\d*)?", word) or (value := float(word.replace(",", "."))) > 100:
        raise ArgumentTypeError(f"{word!r} is not a score from 0 to 100")
    return value
