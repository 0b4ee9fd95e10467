"""The files of published corpora: read from QE_RANK_DATA, or downloaded once and checked."""

import io
import tarfile
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import pooch

from qe_rank.data.corpus import local_copy
from qe_rank.errors import UserError, first_line
from qe_rank.formats.text import open_binary, split_lines
from qe_rank.storage.files import cache_root

GITHUB = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Release:
    """A corpus's files at one commit.

    Args:
        folder: Its place under QE_RANK_DATA and in the cache. A local copy may also be `FOLDER.tar.gz`.
        url: What the files' names are joined to.
    """

    folder: str
    url: str

    @property
    def checksums(self) -> dict[str, str]:
        """The SHA-256 of each file, by name."""
        return _checksums(PurePosixPath(self.folder).name)

    def names(self, prefix: str) -> list[str]:
        """The files whose names start with `prefix`, of which there must be some."""
        folder = local_copy(self.folder)
        if not folder:
            names = list(self.checksums)
        elif folder.is_dir():
            names = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
        else:
            names = list(_packed_copy(folder))
        if not (found := sorted(name for name in names if name.startswith(prefix) and not _is_hidden(name))):
            raise _missing((folder or Path(self.folder)) / prefix)
        return found

    def read(self, name: str, subfolder: str = "") -> bytes:
        """A file's content. `subfolder` is a level that its address has and a local copy lacks."""
        folder = local_copy(self.folder)
        if not folder:
            return read_bytes(self._download(name, subfolder))
        if (folder / name).is_file():
            return read_bytes(folder / name)
        if folder.is_dir() or name not in _packed_copy(folder):
            raise _missing(folder / name)
        return _packed_copy(folder)[name]

    def archive(self, name: str, subfolder: str = "") -> "Bundle":
        """The files inside one of the release's tar or zip archives."""
        where = str((local_copy(self.folder) or Path(self.folder)) / name)
        return Bundle(where, unpack(self.read(name, subfolder), where))

    def _download(self, name: str, subfolder: str) -> Path:
        url = f"{self.url}/{quote(str(PurePosixPath(subfolder, name)))}"
        path = cache_root() / "corpora" / self.folder / name
        try:
            return Path(pooch.retrieve(url, self.checksums[name], path.name, path.parent))
        except OSError as error:  # first, since some of requests' errors are also ValueErrors
            raise UserError(
                f"Cannot download {url} ({type(error).__name__}: {first_line(error)}). Check your "
                f"connection, or set QE_RANK_DATA to a folder that holds {self.folder}/{name}."
            ) from error
        except ValueError as error:
            raise UserError(f"{url} does not match its checksum, so it was discarded.") from error


@dataclass(frozen=True)
class Bundle:
    """Files that belong together, as an archive or a folder holds them. `where` names it in messages."""

    where: str
    files: dict[str, bytes]

    @classmethod
    def open(cls, path: Path) -> "Bundle":
        """Read a folder, or a tar or zip archive."""
        if not path.is_dir():
            return cls(str(path), unpack(read_bytes(path), str(path)))
        files = [file for file in sorted(path.iterdir()) if file.is_file() and not _is_hidden(file.name)]
        return cls(str(path), {file.name: read_bytes(file) for file in files})

    def has(self, ending: str) -> bool:
        return any(name.endswith(ending) for name in self.files)

    def only(self, ending: str) -> bytes:
        """The content of the one file whose name has this ending."""
        if len(names := [name for name in self.files if name.endswith(ending)]) != 1:
            raise UserError(f"{self.where} should hold one {ending} file, and holds {len(names)}.")
        return self.files[names[0]]

    def lines(self, *endings: str) -> list[tuple[str, ...]]:
        """For each segment, its line in each of these files."""
        columns = [split_lines(self.only(ending), f"{self.where}: {ending}") for ending in endings]
        for ending, column in zip(endings, columns, strict=True):
            if len(column) != len(columns[0]):
                raise UserError(
                    f"{self.where}: {endings[0]} has {len(columns[0])} lines, but {ending} has {len(column)}."
                )
        return list(zip(*columns, strict=True))


def read_bytes(path: Path) -> bytes:
    with open_binary(path) as file:
        return file.read()


def unpack(content: bytes, where: str) -> dict[str, bytes]:
    """The files of a tar or zip archive by name, without those that macOS adds."""
    try:
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as zipped:
                files = {item.filename: zipped.read(item) for item in zipped.infolist() if not item.is_dir()}
        else:
            with tarfile.open(fileobj=io.BytesIO(content)) as tar:
                files = {item.name: file.read() for item in tar if (file := tar.extractfile(item))}
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise UserError(f"{where} is damaged, or is not a tar archive or a zip file.") from error
    return {name.removeprefix("./"): data for name, data in files.items() if not _is_hidden(name)}


def _is_hidden(name: str) -> bool:
    return PurePosixPath(name).name.startswith(".")


def _missing(path: Path) -> UserError:
    return UserError(f"QE_RANK_DATA has no {path}. Add it, or unset QE_RANK_DATA to download.")


def _packed_copy(folder: Path) -> dict[str, bytes]:
    path = folder.with_name(f"{folder.name}.tar.gz")
    return _unpack_file(path, path.stat().st_mtime_ns) if path.is_file() else {}


@lru_cache(maxsize=1)
def _unpack_file(path: Path, modified: int) -> dict[str, bytes]:
    return unpack(read_bytes(path), str(path))


@cache
def _checksums(name: str) -> dict[str, str]:
    lines = (resources.files("qe_rank.data") / "checksums" / f"{name}.sha256").read_text().splitlines()
    return {file: checksum for file, _, checksum in (line.rpartition(" ") for line in lines)}
