"""The formats that are read, and those that are refused, by extension."""

from pathlib import Path

from qe_rank.formats.packed import COMPRESSIONS

FORMATS = {
    "tsv": (".tsv", ".tab"),
    "csv": (".csv",),
    "jsonl": (".jsonl", ".ndjson"),
    "json": (".json",),
    "parquet": (".parquet",),
    "xlsx": (".xlsx", ".xlsm"),
    "tmx": (".tmx",),
    "xliff": (".xliff", ".xlf", ".sdlxliff", ".mqxliff", ".mxliff"),
    "po": (".po", ".pot"),
}

EXPORT = "Export its segments from a translation tool as XLIFF, or save them one to a line."
REFUSED = {  # what a file is, what to do about it, and its extensions
    "subtitles": (EXPORT, ".srt .vtt .ass .ssa .sbv .ttml .dfxp"),
    "a document": (EXPORT, ".doc .docx .odt .rtf .pdf .ppt .pptx .odp .epub .idml"),
    "a page or markup": (EXPORT, ".html .htm .xhtml .xml .sgm .sgml"),
    "a program's resources": (EXPORT, ".properties .resx .strings .xcstrings .arb .yaml .yml"),
    "a compiled gettext catalogue": ("Use its PO file.", ".mo .gmo"),
    "a translation tool's own file": ("Export XLIFF or TMX.", ".sdltm .sdlppx .sdlrpx .ttx .txml .tbx"),
    "a spreadsheet": ("Save it as xlsx or CSV.", ".xls .xlsb .ods .fods .numbers"),
    "a data file": ("Save it as Parquet or JSON Lines.", ".arrow .feather .pkl .pickle .sqlite .db .npy"),
    "an archive": (
        "Unpack it. One file may be compressed as .gz, .bz2 or .xz.",
        ".zip .tar .tgz .7z .rar .zst .lz4 .xlz .mqxlz",
    ),
}


def extension_of(path: Path) -> str:
    """Return the extension that names the content: `.tsv` for `pairs.TSV.gz`."""
    return (Path(path.stem) if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()


def format_of(path: Path) -> str | None:
    """Return the name of a table's or a translation job's format. Plain text has none."""
    return next((name for name, extensions in FORMATS.items() if extension_of(path) in extensions), None)


def refusal_of(path: Path) -> str | None:
    """Return why a file cannot be read, if its extension names a format that has no reader."""
    for kind, (advice, extensions) in REFUSED.items():
        if (extension := extension_of(path)) in extensions.split():
            return f"{path} is {kind} ({extension[1:].upper()}), a format that cannot be read. {advice}"
    return None
