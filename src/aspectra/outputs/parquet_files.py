"""Parquet files, written and read a row group at a time."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

_ROW_GROUP = 65_536


def write_parquet(path: Path, table: pl.LazyFrame) -> None:
    """Write the table in row groups of one size, so that its bytes do not depend on how it arrived."""
    try:
        table.sink_parquet(path.absolute(), row_group_size=_ROW_GROUP, compression="snappy")
    except pl.exceptions.ComputeError as error:  # how polars reports a failed write
        raise OSError(str(error)) from error


def read_parquet(path: Path, schema: pl.Schema) -> Iterator[pl.DataFrame]:
    """The table in blocks."""
    whole = scan_parquet(path)
    if whole.collect_schema() != schema:
        raise ValueError("its columns are not those that were written")
    for start in range(0, whole.select(pl.len()).collect().item(), _ROW_GROUP):
        yield whole.slice(start, _ROW_GROUP).collect()


def scan_parquet(*paths: Path) -> pl.LazyFrame:
    """The files as one table. Left to itself, polars gives a meaning to `*`, `=` and `~` in a folder's name."""
    return pl.scan_parquet([path.absolute() for path in paths], glob=False, hive_partitioning=False)
