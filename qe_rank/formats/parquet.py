"""Parquet files."""

from collections.abc import Iterator
from typing import IO

from qe_rank.errors import UserError, first_line
from qe_rank.formats.columns import Columns, Record
from qe_rank.formats.packed import check_expansion


def read_parquet(file: IO[bytes], name: str, columns: Columns) -> Iterator[Record]:
    """Yield the rows, once the size of every row group is checked."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        metadata = pq.read_metadata(file)
        for group in map(metadata.row_group, range(metadata.num_row_groups)):
            parts = list(map(group.column, range(group.num_columns)))
            packed = sum(part.total_compressed_size for part in parts)
            check_expansion(name, sum(part.total_uncompressed_size for part in parts), packed)
        header = metadata.schema.to_arrow_schema().names
        found, number = columns.locate(header, name), 0
        # As dictionaries, and a row at a time, so that a huge text repeated in every row is built only once.
        for batch in pq.ParquetFile(file, read_dictionary=header, pre_buffer=False).iter_batches(1024):
            for values in zip(*batch.columns, strict=True):
                number += 1
                fields = {title: value.as_py() for title, value in zip(header, values, strict=True)}
                yield Record(f"{name}, row {number}", fields, found)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise UserError(f"{name} is damaged or not Parquet: {first_line(error)}") from error
