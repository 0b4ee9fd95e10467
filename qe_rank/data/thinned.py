"""A corpus with many translations of each source, cut down to a few by machines."""

from typing import Any

from pydantic import PositiveInt

from qe_rank.data.corpus import LabelledCorpus, Limit, Split, as_columns, as_rows
from qe_rank.data.parts import build_part
from qe_rank.data.sampling import draw


class Thinned(LabelledCorpus):
    """Thins the training split only, so that a limit on its rows takes in more sources.

    People's references go too. They are freer than machine translations and rated higher, and a model that
    sees both learns to favour translations that stray from their source.

    Args:
        corpus: The config of a labelled corpus.
        limit: The most rows to take from each split.
        per_source: The most translations to keep of a source, all of them different.
    """

    def __init__(self, corpus: dict[str, Any], limit: Limit, *, per_source: PositiveInt) -> None:
        super().__init__(limit)
        self.corpus, self.per_source = build_part("corpus", corpus).corpus, per_source

    def read(self, split: Split) -> dict[str, list]:
        columns = self.corpus.read(split)
        if split != "train":
            return columns
        sources: dict[tuple[str, str], dict[str, Any]] = {}
        for row in as_rows(columns):
            if not row.get("human"):
                sources.setdefault((row["pair"], row["source"]), {}).setdefault(row["translation"], row)
        return as_columns(
            [rows[text] for rows in sources.values() for text in sorted(rows, key=draw)[: self.per_source]]
        )
