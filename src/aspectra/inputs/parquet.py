"""Parquet files. arro3 decodes them a page at a time, and reads the types that polars' own reader does not."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import IO, Any
from uuid import UUID

import polars as pl
from arro3.core import DataType, Field, RecordBatch, Table
from arro3.io import read_parquet

from aspectra.errors import AspectraError
from aspectra.inputs.frames import as_strings
from aspectra.inputs.strings import CHUNK_CELLS, CHUNK_CHARACTERS, Chunks, Part, column_names

# A Parquet file may unpack to the larger of these.
MAX_PARQUET_BYTES = 1_000_000_000
MAX_PARQUET_RATIO = 1_000

_CELL_BYTES = 16  # what a cell takes besides its text, even if it is empty
_DECODED_ROWS = 256  # at a time, since each row may stand for a long string of a dictionary


def parquet_part(path: Path) -> Part:
    limit = max(MAX_PARQUET_BYTES, MAX_PARQUET_RATIO * path.stat().st_size)
    with _undamaged(path):
        schema = read_parquet(path).schema
        outer = column_names(schema.names, path)
        fields = [place for name, kind in zip(outer, schema.types, strict=True) for place in _fields((name,), kind)]
        columns = column_names([*outer, *map(".".join, fields)], path)

    def chunks() -> Chunks:
        size = 0
        with path.open("rb") as file, _undamaged(path):
            for table in _tables(file):
                if (size := size + table.nbytes + _CELL_BYTES * table.num_rows * len(columns)) > limit:
                    raise AspectraError(
                        f"{path} unpacks to more than {limit:,} bytes, the limit for its size. Save it as CSV."
                    )
                cells = dict(zip(outer, map(_series, table.columns, outer), strict=True))
                inner = [reduce(lambda whole, key: whole.struct[key], keys, cells[name]) for name, *keys in fields]
                frame = pl.DataFrame(dict(zip(columns, [*cells.values(), *inner], strict=True)))
                yield as_strings(frame, columns), file.tell() / path.stat().st_size

    return Part(columns, chunks)


@contextmanager
def _undamaged(path: Path) -> Iterator[None]:
    try:
        yield
    except (AspectraError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException:  # arro3 raises bare exceptions, and a panic is not even one of those
        raise AspectraError(f"{path} is damaged or is not a Parquet file. Copy or export it again.") from None


def _tables(file: IO[bytes]) -> Iterator[Table]:
    batches: list[RecordBatch] = []
    cells = size = 0
    for batch in read_parquet(file, batch_size=_DECODED_ROWS):
        batches.append(batch)
        cells, size = cells + batch.num_rows * batch.num_columns, size + batch.nbytes
        if cells >= CHUNK_CELLS or size >= CHUNK_CHARACTERS:
            yield Table.from_batches(batches)
            batches, cells, size = [], 0, 0
    if batches:
        yield Table.from_batches(batches)


def _fields(place: tuple[str, ...], kind: DataType) -> list[tuple[str, ...]]:
    """The keys that lead to each plain field of a struct, which becomes a column such as `review.text`."""
    if not DataType.is_struct(kind):
        return [place] * (len(place) > 1)
    return [inner for field in kind.fields for inner in _fields((*place, field.name), field.type)]


def _series(column: Any, name: str) -> pl.Series:
    if column.type == DataType.binary(16):
        return pl.Series(name, [cell and str(UUID(bytes=cell)) for cell in column.to_pylist()], dtype=pl.String)
    return pl.Series(name, column.cast(Field(name, _for_polars(column.type))))


def _for_polars(kind: DataType) -> DataType:
    """The type, with text in the place of what polars cannot hold: long decimals, and zones such as +05:30."""
    if DataType.is_struct(kind):
        return DataType.struct([field.with_type(_for_polars(field.type)) for field in kind.fields])
    if (DataType.is_list(kind) or DataType.is_large_list(kind)) and (item := kind.value_field):
        return DataType.large_list(item.with_type(_for_polars(item.type)))
    return DataType.string() if DataType.is_decimal256(kind) or (kind.tz or "").startswith(("+", "-")) else kind
