"""People's translations as rows with no error: Tatoeba, TICO-19 and Django's interface strings."""

import gettext
import io
import struct
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path, PurePosixPath

import langcodes

from qe_rank.data.corpus import Record, Split
from qe_rank.data.published import PublishedCorpus
from qe_rank.data.releases import GITHUB, Bundle, Release, read_bytes
from qe_rank.data.sampling import draw
from qe_rank.errors import UserError
from qe_rank.formats.text import parallel_lines

COMMIT = "ac0f19c0be3cb4e0d9450fcb2d7a9847c4bdd180"
OPUS = Release("parallel", f"{GITHUB}/Helsinki-NLP/OPUS-MT-testsets/{COMMIT}")
HELD_OUT_SHARE = 0.05
SPLIT_SEED = 1  # so that a sentence's split says nothing of whether a limit takes it
DJANGO_LANGUAGES = (
    "af ar bg bn ca cs da de el es et eu fa fi fr he hi hr hu id it ja km ko lt lv mr ms nb ne nl pl pt ro "
    "ru sk sl sr sv sw ta th tr uk ur vi zh"
)


class RightTranslations(PublishedCorpus):
    """Labelled 100. A twentieth is dev and a twentieth test, with a sentence in one split for all pairs.

    A user's path is given less its ending: with `pair=en-de`, `notes` reads `notes.en` and `notes.de`.
    """

    @abstractmethod
    def sentences(self, pair: str) -> Iterable[tuple[str, ...]]:
        """Each source with its translation."""

    def published_rows(self, pair: str, split: Split) -> Iterator[Record]:
        languages = pair.split("-")
        deciding = languages.index("en" if "en" in languages else min(languages))
        return (_row(*texts) for texts in self.sentences(pair) if _split_of(texts[deciding]) == split)

    def file_rows(self, path: Path) -> Iterator[Record]:
        if self.pair.count("-") != 1:
            raise UserError(f"Set data.pair, such as en-de, to say which endings {path} has.")
        lines = parallel_lines([Path(f"{path}.{language}") for language in self.pair.split("-")])
        return (_row(*texts) for texts in lines if all(map(str.strip, texts)))


def _opus_files(folder: str) -> dict[str, tuple[str, str]]:
    """The source's file and the translation's for each pair, in both directions."""
    folders: dict[str, list[str]] = {}
    for name in OPUS.checksums:
        if name.startswith(folder):
            folders.setdefault(name.rpartition("/")[0], []).append(name)
    files = [order for first, second in folders.values() for order in ((first, second), (second, first))]
    return {"-".join(_language(name.rpartition(".")[2]) for name in names): names for names in files}


def _language(code: str) -> str:
    return langcodes.standardize_tag(code.partition("_")[0])


class Tatoeba(RightTranslations):
    """Short everyday sentences by Tatoeba's volunteers, from the test sets of 2021-08-07."""

    NAME = "Tatoeba"
    RELEASE = OPUS
    FILES = _opus_files("datasets/helsinki_nlp/tatoeba/")
    PAIRS = tuple(FILES)

    def sentences(self, pair: str) -> Iterable[tuple[str, ...]]:
        names = self.FILES[pair]
        return Bundle(self.NAME, {name: self.release.read(name) for name in names}).lines(*names)


class Tico19(Tatoeba):
    """Professional translations of texts on COVID-19 (Anastasopoulos et al., 2020)."""

    NAME = "TICO-19"
    FILES = _opus_files("datasets/tico19/")
    PAIRS = tuple(FILES)


class Django(RightTranslations):
    """Short interface strings with placeholders, from the installed package. A user's files are `.mo`."""

    NAME = "Django"
    PAIRS = tuple(f"en-{language}" for language in DJANGO_LANGUAGES.split())

    def sentences(self, pair: str) -> Iterable[tuple[str, ...]]:
        locale = {"en-zh": "zh_Hans", "en-pt": "pt_BR"}.get(pair, pair.removeprefix("en-"))
        return dict.fromkeys(texts for path in _django_catalogues()[locale] for texts in _messages(path))

    def file_rows(self, path: Path) -> Iterator[Record]:
        return (_row(*texts) for texts in _messages(path))


@cache
def _django_catalogues() -> dict[str, list[Path]]:
    """The package's message files by locale. Django itself is never imported."""
    try:
        package = metadata.distribution("django")
    except metadata.PackageNotFoundError as error:
        raise UserError("Django's translations come with Django: pip install 'qe_rank[django]'.") from error
    catalogues: dict[str, list[Path]] = {}
    for name in sorted(map(str, package.files or ())):
        if name.endswith(".mo"):
            catalogues.setdefault(PurePosixPath(name).parts[-3], []).append(
                Path(str(package.locate_file(name)))
            )
    return catalogues


def _messages(path: Path) -> Iterator[tuple[str, str]]:
    """Leaves out plurals, and phrases that were copied and not translated."""
    try:
        catalogue = vars(gettext.GNUTranslations(io.BytesIO(read_bytes(path))))["_catalog"]
    except (OSError, ValueError, LookupError, struct.error) as error:
        raise UserError(f"{path} is not a gettext .mo file.") from error
    for key, translation in catalogue.items():
        source = key.rpartition("\x04")[2] if isinstance(key, str) else ""  # a context may come first
        if source.strip() and translation.strip() and (source != translation or " " not in source):
            yield source.strip(), translation.strip()


def _split_of(text: str) -> Split:
    chance = draw(text.strip().casefold(), SPLIT_SEED)
    return "dev" if chance < HELD_OUT_SHARE else "test" if chance < 2 * HELD_OUT_SHARE else "train"


def _row(source: str, translation: str) -> Record:
    texts = {"source": source, "translation": translation}
    return texts | {"label": 100.0, "spans": [], "source_marked": True, "harmful": False}
