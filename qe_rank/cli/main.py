"""The `qe-rank` command. It imports nothing heavy until it knows what to run."""

import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from qe_rank.cli.file_flags import rerank_flags, score_flags, split_overrides, translate_flags
from qe_rank.cli.process import stopping_cleanly
from qe_rank.errors import UserError, explain_os_error

FILE_COMMANDS = {
    "score": (
        "score translations from 0 to 100, and compare systems",
        "qe-rank score -s src.txt -t mt.txt\n  qe-rank score -i pairs.xlsx -o scored.xlsx --worst 20",
        score_flags,
    ),
    "rerank": (
        "choose the best of each source's candidates",
        "qe-rank rerank -s src.txt --nbest list.txt",
        rerank_flags,
    ),
    "translate": (
        "translate, choosing among many candidates",
        "qe-rank translate -s src.txt --to de",
        translate_flags,
    ),
}
HYDRA_COMMANDS = {
    "train": (
        "train and evaluate an estimator or rankers",
        "qe-rank train experiment=qe_paper data=mlqe/en-zh loss=pearson\n"
        "  qe-rank train -m sweep=qe_backbones",
    ),
    "candidates": (
        "paraphrase, translate and score a corpus into the cache",
        "qe-rank candidates experiment=input_ranker data=iwslt/en-de shards=4 hardware=slurm",
    ),
    "evaluate": ("evaluate a saved model or a selector", "qe-rank evaluate model=RUN/model data=mlqe/ro-en"),
}


def parse(argv: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser(
        prog="qe-rank", description="Estimate the quality of machine translation, and improve a translator."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_configured(name: str, summary: str, example: str, handler: str) -> ArgumentParser:
        command = commands.add_parser(
            name,
            help=summary,
            description=summary,
            epilog=f"example:\n  {example}",
            formatter_class=RawDescriptionHelpFormatter,
        )
        command.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="Hydra overrides")
        command.add_argument(
            "-cd", "--config-dir", type=Path, metavar="DIR", help="a folder of your own config groups"
        )
        command.set_defaults(handler=handler)
        return command

    for name, (summary, example, add_flags) in FILE_COMMANDS.items():
        add_flags(add_configured(name, summary, example, name))
    for name, (summary, example) in HYDRA_COMMANDS.items():
        command = add_configured(name, summary, example, "launch")
        command.add_argument(
            "-m", "--multirun", action="store_true", help="run every combination of a,b values"
        )
        command.add_argument(
            "-c", "--cfg", choices=["job", "hydra"], help="print this part of the config and stop"
        )

    report = commands.add_parser("report", help="print a sweep's tables and write its report.html")
    report.add_argument("folder", type=Path, metavar="DIR", help="a sweep, a run, or any folder above them")
    report.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="where to write, instead of that folder"
    )
    report.set_defaults(handler="report")

    cache = commands.add_parser("cache", help="show the cache's size, or clear it")
    cache.add_argument("--clear", nargs="+", metavar="NAME", help="stages or entries to delete, or `all`")
    cache.set_defaults(handler="cache")

    dashboard = commands.add_parser("dashboard", help="save a dashboard layout to a W&B project")
    dashboard.add_argument("entity", help="your W&B user or team")
    dashboard.add_argument("--project", default="qe_rank")
    dashboard.set_defaults(handler="dashboard")

    words = list(sys.argv[1:] if argv is None else argv)
    words, overrides = split_overrides(words) if words and words[0] in FILE_COMMANDS else (words, [])
    arguments, rest = parser.parse_known_args(words)
    if rest and (arguments.handler != "launch" or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest or overrides:
        arguments.overrides += rest + overrides  # the rest came after a flag such as -m
    return arguments


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    try:
        with stopping_cleanly():
            return getattr(import_module(f"qe_rank.cli.{arguments.handler}"), arguments.handler)(arguments)
    except BrokenPipeError:  # as after `| head`. Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (UserError, OSError) as error:
        print(f"error: {explain_os_error(error) if isinstance(error, OSError) else error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        resumes = arguments.handler in ("launch", "translate")
        print("Interrupted." + " The same command carries on from here." * resumes, file=sys.stderr)
        return 130
