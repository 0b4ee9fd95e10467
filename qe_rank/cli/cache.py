"""`qe-rank cache`: what the cache holds, and a way to clear it."""

from argparse import Namespace
from pathlib import Path

from qe_rank.errors import UserError
from qe_rank.reporting.table import Cell, Number, Table
from qe_rank.storage.files import cache_root, files_under, read_json, remove


def cache(arguments: Namespace) -> int:
    root = cache_root()
    # Only these are ours: QE_RANK_CACHE may name a folder that holds other things too.
    entries = [settings.parent for settings in sorted(root.glob("stages/*/*/settings.json"))]
    entries += [folder for name in ("mlqe", "iwslt2017") if (folder := root / "corpora" / name).is_dir()]
    if arguments.clear:
        known = {name for entry in entries for name in _names(entry)} | {"all"}
        if unknown := set(arguments.clear) - known:
            raise UserError(f"The cache holds no {min(unknown)!r}. `qe-rank cache` lists what it does.")
        for entry in entries:
            if {"all", *_names(entry)} & set(arguments.clear):
                remove(entry)

    sizes = {
        entry: sum(file.stat().st_size for file in files_under(entry)) for entry in entries if entry.exists()
    }
    rows: list[list[Cell]] = [
        [*_names(entry), Number(size / 1e6, ",.1f"), _summary(entry)] for entry, size in sizes.items()
    ]
    caption = f"{root} holds {sum(sizes.values()) / 1e6:,.1f} MB."
    print(Table("cache", caption, ["stage", "entry", "MB", "of"], rows).markdown() if rows else caption)
    return 0


def _names(entry: Path) -> tuple[str, str]:
    return entry.parent.name, entry.name[:9]


def _summary(entry: Path) -> str:
    settings = read_json(entry / "settings.json") if (entry / "settings.json").exists() else {}
    shown = ("metric", "model", "command", "prompt", "beams")
    return "; ".join(f"{key} {str(settings[key])[:50]}" for key in shown if key in settings)
