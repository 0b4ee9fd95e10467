"""A corpus in tables of any format."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from qe_rank.data.corpus import Limit
from qe_rank.data.own import OwnCorpus, Scale, Share
from qe_rank.formats.columns import Columns, Record
from qe_rank.formats.tables import Dialect, read_table


@dataclass(frozen=True)
class ColumnNames:
    """Needed only where a column lacks one of the usual names."""

    source: str | None = None
    paraphrase: str | None = None
    translation: str | None = None
    reference: str | None = None
    label: str | None = None
    pair: str | None = None


class TableFiles(OwnCorpus):
    def __init__(
        self,
        source: str,
        target: str,
        train: Path | None,
        dev: Path | None,
        test: Path | None,
        limit: Limit,
        scale: Scale | None,
        holdout: Share,
        columns: ColumnNames,
        dialect: Dialect,
    ) -> None:
        super().__init__(source, target, {"train": train, "dev": dev, "test": test}, limit, scale, holdout)
        self.named = {role: [name] for role, name in asdict(columns).items() if name}
        self.dialect = dialect

    def records(self, path: Path, roles: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Record]:
        return read_table(path, Columns(("source", *roles), tuple(optional), self.named), self.dialect)

    def has_labelled_rivals(self) -> bool:
        return "reference" not in self.named and super().has_labelled_rivals()
