"""A corpus in tables of any format."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from qe_rank.data.corpus import Limit, Paths, files_by_split
from qe_rank.data.scales import Scale
from qe_rank.data.user_corpus import Share, UserCorpus
from qe_rank.formats.columns import Columns, Record
from qe_rank.formats.tables import Dialect, read_table


@dataclass(frozen=True)
class ColumnNames:
    """The titles of the columns that lack one of the usual names."""

    source: str | None = None
    paraphrase: str | None = None
    translation: str | None = None
    reference: str | None = None
    label: str | None = None
    pair: str | None = None


class TableFiles(UserCorpus):
    """Each split is one table or several. `columns` and `dialect` hold for all of them."""

    def __init__(
        self,
        source: str,
        target: str,
        train: Paths,
        dev: Paths,
        test: Paths,
        limit: Limit,
        scale: Scale | None,
        holdout: Share,
        columns: ColumnNames,
        dialect: Dialect,
    ) -> None:
        super().__init__(source, target, files_by_split(train, dev, test), limit, scale, holdout)
        self.named = {role: [name] for role, name in asdict(columns).items() if name}
        self.dialect = dialect

    def records(self, path: Path, roles: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Record]:
        return read_table(path, Columns(("source", *roles), tuple(optional), self.named), self.dialect)

    def has_labelled_rivals(self) -> bool:
        return "reference" not in self.named and super().has_labelled_rivals()
