"""Whatever the user gave as reviews, as one run of batches of strings."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from aspectra.base import notes
from aspectra.base.columns import spelling_aside
from aspectra.base.runs import runs
from aspectra.base.tables import distinct_names
from aspectra.errors import AspectraError
from aspectra.inputs.delimited import delimited_part, has_tabbed_columns
from aspectra.inputs.frames import table_part, texts_part
from aspectra.inputs.parquet import parquet_part
from aspectra.inputs.per_file import per_file
from aspectra.inputs.records import json_part
from aspectra.inputs.strings import (
    CHUNK_CELLS,
    CHUNK_CHARACTERS,
    MAX_CELL_CHARACTERS,
    Part,
    bytes_of,
    check_width,
    row_characters,
    string_cell,
)
from aspectra.inputs.textfile import TextFile, plain_text_part
from aspectra.inputs.workbook import workbook_part

BATCH_ROWS = 5_000
BATCH_CHARACTERS = 4_000_000
_GATHERED = 500  # files
_KEPT_BYTES = 64_000_000

_TEXT_ENDINGS = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".txt")
_ENDINGS = (*_TEXT_ENDINGS, ".xlsx", ".xlsm", ".parquet")

_Gathered = tuple[list[str], list[pl.DataFrame]]


@dataclass(frozen=True)
class Batch:
    """Consecutive rows: the name of each one's file (null in memory), and its cells (null when empty)."""

    first_row: int
    source: pl.Series
    cells: pl.DataFrame

    @property
    def rows(self) -> pl.Series:
        return pl.int_range(self.first_row, self.first_row + self.cells.height, eager=True)


def not_among(rows: pl.Series, numbers: pl.Series) -> pl.Series:
    """Which of some consecutive `rows` are not among the sorted `numbers`."""
    start = numbers.search_sorted(rows[0])
    return ~rows.is_in(numbers[start : start + len(rows)].cast(rows.dtype).implode())


class Source:
    """Reviews that can be read any number of times. `open_reviews` makes one."""

    def __init__(self, parts: Sequence[Part], paths: Sequence[Path] = (), options: Sequence[object] = ()) -> None:
        self.paths = tuple(paths)  # empty in memory
        self.files = _distinct_names(paths) or [""]  # the name of each part, as `Batch.source` has it
        self.parts = _united(parts)
        self.columns = tuple(dict.fromkeys(name for part in self.parts for name in part.columns))
        self.questions = {name: question for part in self.parts for name, question in part.questions.items()}
        self.name = str(paths[0]) if len(paths) == 1 else "The input"  # for the start of a message
        self._options = options
        self._stamps = list(map(_stamp, paths))
        self._kept: list[_Gathered] = []
        check_width(len(self.columns), self.name)

    def batches(self, rows: int = BATCH_ROWS, *, advance: Callable[[float], object] | None = None) -> Iterator[Batch]:
        """Batches of `rows` rows, or of BATCH_CHARACTERS if that is less. Their borders depend on nothing else.

        `advance` is called with shares of the input, which add up to 1, as they are read.
        """
        for path, stamp in zip(self.paths, self._stamps, strict=True):
            _check_unchanged(path, stamp)
        first_row = 0
        names, cells = pl.Series("source", dtype=pl.String), pl.DataFrame(schema=dict.fromkeys(self.columns, pl.String))
        for files, chunks in self._kept or self._keeping(self._gathered(advance)):
            places = np.repeat(np.arange(len(files)), [chunk.height for chunk in chunks])
            names = pl.concat([names, pl.Series([file or None for file in files], dtype=pl.String).gather(places)])
            cells = pl.concat([cells, *chunks], how="diagonal").rechunk().select(pl.when(pl.all() != "").then(pl.all()))
            lengths = row_characters(cells)
            self._check_cells(cells, lengths, first_row)
            end = 0
            for run in runs(lengths.to_numpy(), BATCH_CHARACTERS, most_rows=rows, with_rest=False):
                yield Batch(first_row + run.start, names[run].rechunk(), cells[run])
                end = run.stop
            first_row, names, cells = first_row + end, names[end:], cells[end:]
        if cells.height:
            yield Batch(first_row, names.rechunk(), cells)

    def fingerprint(self) -> str:
        """A hash of the content, the file names and the reading options."""
        digest = hashlib.sha256(json.dumps([self._options, self.columns, [path.name for path in self.paths]]).encode())
        for path in self.paths:
            with _readable(path), path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        if not self.paths:
            for batch in self.batches():
                digest.update(json.dumps(batch.cells.rows()).encode())
        return digest.hexdigest()

    def _keeping(self, gathered: Iterator[_Gathered]) -> Iterator[_Gathered]:
        """A small input stays in memory once it has been read to its end, so that it is not parsed again."""
        kept, size = [], 0.0
        for files, chunks in gathered:
            size += sum(map(bytes_of, chunks))
            kept.append((files, chunks))
            if size > _KEPT_BYTES:
                kept.clear()
            yield files, chunks
        self._kept = kept

    def _gathered(self, advance: Callable[[float], object] | None) -> Iterator[_Gathered]:
        """Chunks with the names of their files, many at once if they are small, since polars has a cost per call."""
        files, chunks, rows, size = [], [], 0, 0.0
        for file, chunk in self._chunks(advance):
            files.append(file)
            chunks.append(chunk)
            rows, size = rows + chunk.height, size + chunk.estimated_size()
            if rows * len(self.columns) >= CHUNK_CELLS / 4 or size >= CHUNK_CHARACTERS / 4 or len(files) >= _GATHERED:
                yield files, chunks
                files, chunks, rows, size = [], [], 0, 0.0
        if files:
            yield files, chunks

    def _chunks(self, advance: Callable[[float], object] | None) -> Iterator[tuple[str, pl.DataFrame]]:
        with _readable(self.name):
            sizes = [size + 1 for size, _ in self._stamps] or [1]
            total = sum(sizes)
            for number, (part, size) in enumerate(zip(self.parts, sizes, strict=True)):
                done = 0.0
                for chunk, share in part.chunks() if part.columns else ():
                    if self.paths:
                        _check_unchanged(self.paths[number], self._stamps[number])
                    if advance:
                        advance((share - done) * size / total)
                    done, chunk.columns = share, list(part.columns)
                    yield self.files[number], chunk

    def _check_cells(self, cells: pl.DataFrame, row_lengths: pl.Series, first_row: int) -> None:
        if not (row_lengths > MAX_CELL_CHARACTERS).any():
            return
        for column in cells:
            if len(rows := (column.str.len_chars() > MAX_CELL_CHARACTERS).arg_true()):
                raise AspectraError(
                    f"{self.name} has a cell of over {MAX_CELL_CHARACTERS:,} characters, the limit, in the column "
                    f"{column.name!r} of review {first_row + rows[0] + 1:,}. Split it into several rows."
                )


def open_reviews(
    reviews: Any,
    *,
    encoding: str | Mapping[str, str] = "utf-8",
    sheet: str | None = None,
    replace_bad_bytes: bool = False,
    named: Collection[str] = (),
) -> Source:
    """Open a file, a folder, a list of path objects, some texts, or a pandas, polars or Arrow table.

    `named` are the columns that will be asked for. A first row that holds one of them is a header.
    """
    if isinstance(reviews, str | os.PathLike):
        given = [reviews]
    elif part := table_part(reviews):
        return Source([part])
    elif isinstance(reviews, bytes | bytearray) or not isinstance(reviews, Iterable):
        raise AspectraError(f"Reviews are a path, a list of strings or a table, not {type(reviews).__name__}.")
    else:
        given = list(reviews)
        if not given or not all(isinstance(item, os.PathLike) for item in given):
            return Source([texts_part(given)])
    paths = [path for item in given for path in _files(item)]
    files = _distinct_names(paths)
    encodings, parts = per_file(encoding, files, "--encoding"), []
    for path, file in zip(paths, files, strict=True):
        as_text = partial(TextFile, path, encodings.get(file, "utf-8"), replace_bad_bytes, file if files[1:] else None)
        parts.append(_file_part(path, as_text, sheet, named, _KEPT_BYTES / len(paths)))
    source = Source(parts, paths, (encoding, sheet, replace_bad_bytes))
    if not source.columns:
        raise AspectraError(f"{source.name} is empty. Export the reviews again.")
    return source


def _files(given: str | os.PathLike[str]) -> list[Path]:
    """The file, or the files directly in the folder. Subfolders may hold results, and are left alone."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path's own raises on an unknown user)
    if os.path.isfile(path):  # noqa: PTH113 (Path's own raises on a review given as a path, for its length)
        return [path]
    if not given or not os.path.isdir(path):  # noqa: PTH112
        hint = " To analyse one text from Python, put it in a list." if " " in path.name and not path.suffix else ""
        raise AspectraError(f"There is no file or folder {os.fspath(given)[:300]!r}. Check the path.{hint}")
    with _readable(path):
        # Hidden files, Excel's lock files and Spark's markers and a README are nobody's reviews.
        files = sorted(file for file in path.iterdir() if file.is_file() and not file.name.startswith((".", "~$")))
        files = [file for file in files if file.name != "_SUCCESS" and file.stem.lower() != "readme"]
    if not (readable := [file for file in files if _ending(file) in _ENDINGS]):
        raise AspectraError(f"The folder {path} holds no file that ends in {', '.join(_ENDINGS)}. Name one that does.")
    skipped = [file.name for file in files if _ending(file) not in _ENDINGS]
    left_out = f" Left out {len(skipped):,} of other kinds, such as {skipped[0]!r}." if skipped else ""
    notes.inform(f"Reading {len(readable):,} files in {path}.{left_out}")
    return readable


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _check_unchanged(path: Path, stamp: tuple[int, int]) -> None:
    with _readable(path):
        if _stamp(path) != stamp:
            raise AspectraError(f"{path} changed while it was being read. Run again when it is complete.")


def _ending(path: Path) -> str:
    inner = Path(path.stem).suffix.lower()
    return inner if path.suffix.lower() == ".gz" and inner in _TEXT_ENDINGS else path.suffix.lower()


def _file_part(
    path: Path, as_text: Callable[[], TextFile], sheet: str | None, named: Collection[str], room: float
) -> Part:
    with _readable(path):
        match _ending(path):
            case ".csv":
                return delimited_part(as_text(), named)
            case ".tsv":
                return delimited_part(as_text(), named, is_tsv=True)
            case ".txt":
                file = as_text()
                return delimited_part(file, named, is_tsv=True) if has_tabbed_columns(file) else plain_text_part(file)
            case ".json" | ".jsonl" | ".ndjson" as ending:
                return json_part(as_text(), may_be_wrapped=ending == ".json", room=room)
            case ".xlsx" | ".xlsm":
                return workbook_part(path, sheet, named)
            case ".parquet":
                return parquet_part(path)
    raise AspectraError(
        f"{path} is not a kind of file that can be read. Save or rename it so that it ends in one of "
        f"{', '.join(_ENDINGS)}. Text files may also be gzipped, as in reviews.csv.gz."
    )


def _distinct_names(paths: Sequence[Path]) -> list[str]:
    """The name of each file, with that of its folder where two files have one name."""
    counts = Counter(path.name for path in paths)
    names = [path.name if counts[path.name] == 1 else f"{path.absolute().parent.name}/{path.name}" for path in paths]
    return distinct_names([string_cell(name) or "" for name in names], set())


def _united(parts: Sequence[Part]) -> tuple[Part, ...]:
    """The parts, with each column's name spelled as in the first part that has it."""
    spellings: dict[str, str] = {}
    united = []
    for part in parts:
        keys = list(map(spelling_aside, part.columns))
        counts = Counter(keys)
        pairs = zip(part.columns, keys, strict=True)
        names = {name: spellings.setdefault(key, name) if counts[key] == 1 else name for name, key in pairs}
        questions = {names[name]: question for name, question in part.questions.items()}
        united.append(Part(tuple(names.values()), part.chunks, questions))
    return tuple(united)


@contextmanager
def _readable(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AspectraError(
            f"{error.filename or path} cannot be read: {error.strerror or error}. "
            "Check its permissions, and close any program that holds it open."
        ) from None
