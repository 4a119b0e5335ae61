"""The four output formats: which files each has, and how a table gets into them and out again."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from itertools import takewhile
from pathlib import Path

import polars as pl

from aspectra.base.progress import step
from aspectra.errors import AspectraError
from aspectra.outputs import workbook
from aspectra.outputs.checkpoints import TABLES, Parts
from aspectra.outputs.csv_files import Guards, read_csv, write_csv
from aspectra.outputs.parquet_files import read_parquet, write_parquet

FORMATS = ("csv", "parquet", "xlsx", "jsonl")
WORKBOOK = "results.xlsx"
_BLOCK_BYTES = 8_000_000


def check_format(format: str) -> None:
    """Refuse a format that we do not write."""
    if format not in FORMATS:
        raise AspectraError(f"There is no output format {format!r}. --format takes one of {', '.join(FORMATS)}.")


def check_fits(format: str, rows: int) -> None:
    """Refuse a format that cannot hold a table of so many rows."""
    if format == "xlsx":
        workbook.check_rows(rows)


def file_name(table: str, format: str) -> str:
    """The file of an output folder that holds the table."""
    return WORKBOOK if format == "xlsx" else f"{table}.{format}"


@contextmanager
def writing_tables(folder: Path, format: str, parts: Parts) -> Iterator[Callable[[pl.DataFrame], dict[str, Guards]]]:
    """Write the three tables, a part at a time, while the block makes the summary.

    It yields a function that adds the summary, waits, and returns what each CSV file needs to be read back.
    """
    is_left = False

    def frames(table: str, advance: Callable[[float], object]) -> Iterator[pl.DataFrame]:
        return counted(takewhile(lambda _: not is_left, parts.frames(table)), advance)

    def write() -> dict[str, Guards]:
        guards = {}
        with step("Writing the tables", sum(parts.rows.values())) as advance:
            for table in takewhile(lambda _: not is_left, TABLES):
                path = folder / file_name(table, format)
                if format == "csv":
                    guards[table] = write_csv(path, parts.schemas[table], frames(table, advance))
                elif format == "jsonl":
                    _write_jsonl(path, frames(table, advance))
                else:
                    write_parquet(path, parts.scan(table))
                    advance(parts.rows[table])
        return guards

    def as_workbook(summary: pl.DataFrame) -> dict[str, Guards]:
        with step("Writing the tables", sum(parts.rows.values())) as advance:
            tables = {table: (parts.schemas[table], frames(table, advance)) for table in TABLES}
            workbook.write_workbook(folder / WORKBOOK, {"summary": (summary.schema, [summary])} | tables)
        return {}

    def with_summary(summary: pl.DataFrame) -> dict[str, Guards]:
        write_summary(folder / file_name("summary", format), format, summary)
        return written.result()

    if format == "xlsx":  # the summary is its first sheet
        yield as_workbook
        return
    with ThreadPoolExecutor(1) as pool:
        written = pool.submit(copy_context().run, write)
        try:
            yield with_summary
        finally:
            is_left = True


def write_summary(path: Path, format: str, summary: pl.DataFrame) -> None:
    """Write the summary as a file of its own."""
    if format == "csv":
        write_csv(path, summary.schema, [summary])
    elif format == "jsonl":
        _write_jsonl(path, [summary])
    elif format == "parquet":
        write_parquet(path, summary.lazy())
    else:
        workbook.write_workbook(path, {"summary": (summary.schema, [summary])})


def read_table(folder: Path, format: str, table: str, schema: pl.Schema, guards: Guards) -> Iterator[pl.DataFrame]:
    """A table of a finished output, in blocks. Damage raises ValueError, OSError or one of polars' errors."""
    path = folder / file_name(table, format)
    if format == "csv":
        yield from read_csv(path, schema, guards)
    elif format == "jsonl":
        with path.open("rb") as file:
            while lines := file.readlines(_BLOCK_BYTES):
                yield pl.read_ndjson(b"".join(lines), schema=schema)
    elif format == "parquet":
        yield from read_parquet(path, schema)
    else:
        yield workbook.read_sheet(path, table, schema)


def counted(frames: Iterable[pl.DataFrame], advance: Callable[[float], object]) -> Iterator[pl.DataFrame]:
    """The frames, telling a progress bar of the rows of each when it has been used."""
    for frame in frames:
        yield frame
        advance(frame.height)


def _write_jsonl(path: Path, frames: Iterable[pl.DataFrame]) -> None:
    with path.open("wb") as file:
        for frame in frames:
            file.write(frame.write_ndjson().encode())
