"""The finished parts of a run, kept on disk in one form for every output format."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path

import polars as pl

from aspectra.base.folders import flush_files, temporary_folder
from aspectra.base.parallel import in_order
from aspectra.base.tables import MENTIONS, TERMS, Layout, Tables
from aspectra.outputs.parquet_files import scan_parquet

TABLES = ("mentions", "terms", "reviews")
_INDEX = "index.arrow"
_READ_AHEAD = 3  # parts


def table_schemas(layout: Layout) -> dict[str, pl.Schema]:
    """The columns of each of the three tables."""
    return dict(zip(TABLES, (MENTIONS, TERMS, layout.reviews_schema), strict=True))


@dataclass(frozen=True)
class Packed:
    """A part as the bytes of its files, which a worker can hand over at little cost."""

    files: dict[str, bytes]
    rows: dict[str, int]


def pack(tables: Tables, layout: Layout) -> Packed:
    files = {name: BytesIO() for name in (f"{table}.parquet" for table in TABLES)}
    for table, schema in table_schemas(layout).items():
        given = getattr(tables, table)
        frame = pl.DataFrame({name: given[name].cast(dtype) for name, dtype in schema.items()})
        # Compressing would double the time, for files that are soon deleted.
        frame.write_parquet(files[f"{table}.parquet"], compression="uncompressed", statistics=False)
    if tables.index is not None:
        tables.index.write_ipc(files.setdefault(_INDEX, BytesIO()))
    rows = {table: getattr(tables, table).height for table in TABLES}
    return Packed({name: file.getvalue() for name, file in files.items()}, rows)


class Parts:
    """Numbered folders of three Parquet files each. A folder gets its number only when it is whole."""

    def __init__(self, folder: Path, layout: Layout) -> None:
        """Take up the parts in the folder, as far as the first that is missing or unreadable."""
        self.schemas = table_schemas(layout)
        self.rows = dict.fromkeys(TABLES, 0)
        self._folder = folder
        self._whole: list[Path] = []
        folder.mkdir(exist_ok=True)
        while rows := _count_rows(self._next_path()):
            self._take(rows)
        for path in set(folder.iterdir()) - set(self._whole):
            shutil.rmtree(path, ignore_errors=True)

    def __len__(self) -> int:
        return len(self._whole)

    def __iter__(self) -> Iterator[Tables]:
        """The next parts are read while the caller works on one."""
        return in_order((partial(_read, part) for part in self._whole), 1, _READ_AHEAD)

    def add(self, packed: Packed) -> None:
        """Store the next part."""
        with temporary_folder(self._folder) as staged:
            for name, content in packed.files.items():
                (staged / name).write_bytes(content)
            flush_files(staged)
            staged.rename(self._next_path())
        self._take(packed.rows)

    def last(self) -> Tables:
        return _read(self._whole[-1])

    def frames(self, table: str) -> Iterator[pl.DataFrame]:
        """One table of each part, in order."""
        return (scan_parquet(path).collect() for path in self._paths(table))

    def scan(self, table: str) -> pl.LazyFrame:
        """One table of all parts."""
        if not self._whole:
            return self.schemas[table].to_frame().lazy()
        return scan_parquet(*self._paths(table))

    def _paths(self, table: str) -> list[Path]:
        return [part / f"{table}.parquet" for part in self._whole]

    def _next_path(self) -> Path:
        return self._folder / f"{len(self._whole):06}"

    def _take(self, rows: dict[str, int]) -> None:
        self._whole.append(self._next_path())
        self.rows = {table: self.rows[table] + rows[table] for table in TABLES}


def _read(part: Path) -> Tables:
    mentions, terms, reviews = (scan_parquet(part / f"{table}.parquet").collect() for table in TABLES)
    return Tables(
        mentions, terms, reviews, pl.read_ipc((part / _INDEX).read_bytes()) if (part / _INDEX).exists() else None
    )


def _count_rows(part: Path) -> dict[str, int] | None:
    try:
        return {table: scan_parquet(part / f"{table}.parquet").collect().height for table in TABLES}
    except (OSError, pl.exceptions.PolarsError):
        return None
