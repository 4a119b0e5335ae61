"""CSV that a spreadsheet opens as text, and that reads back exactly."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

_FORMULA = r"^[=+\-@\t\r]"
_PLAIN_NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"
_BLOCK_BYTES = 8_000_000

# A guarded `=x` and a cell that was `'=x` all along are the same in the file. So for each column (by position) in which
# anything was guarded, this holds the records, counted from 0, that only look guarded. run.json stores it.
Guards = dict[str, list[int]]


def write_csv(path: Path, schema: pl.Schema, frames: Iterable[pl.DataFrame]) -> Guards:
    """Write the frames as one file, with a `'` before each cell that a spreadsheet would run as a formula."""
    guarded: set[int] = set()
    lookalikes = {position: pl.Series(dtype=pl.Int64) for position in _text_positions(schema)}
    written = 0
    with path.open("wb") as file:
        file.write(BOM_UTF8 + f"{_header(schema)}\n".encode())  # without the mark, Excel does not read UTF-8
        for frame in frames:
            frame = frame.clone()
            for position in lookalikes:
                cells = frame.to_series(position)
                lookalikes[position].append(_looks_guarded(cells).arg_true().cast(pl.Int64) + written)
                if (formulas := _is_formula(cells)).any():
                    guarded.add(position)
                    frame.replace_column(position, _guard(cells, formulas))
            file.write(frame.write_csv(include_header=False).encode())
            written += frame.height
    return {str(position): lookalikes[position].to_list() for position in sorted(guarded)}


def read_csv(path: Path, schema: pl.Schema, guards: Guards) -> Iterator[pl.DataFrame]:
    """The table in blocks, with the values that it had before `write_csv`."""
    header, read = _header(schema).encode(), 0
    lookalikes = {int(position): pl.Series(records, dtype=pl.Int64) for position, records in guards.items()}
    by_position = {str(position): dtype for position, dtype in enumerate(schema.dtypes())}
    with path.open("rb") as file:
        if file.read(len(BOM_UTF8)) != BOM_UTF8:
            file.seek(0)
        if file.read(len(header)) != header or file.readline() not in (b"\n", b"\r\n"):
            raise ValueError("its header is not the one that was written")
        while lines := file.readlines(_BLOCK_BYTES):
            quotes = sum(line.count(b'"') for line in lines)
            while quotes % 2 and (line := file.readline()):  # the block ends inside a quoted cell
                lines.append(line)
                quotes += line.count(b'"')
            if quotes % 2 or not lines[-1].endswith(b"\n"):
                raise ValueError("it ends in the middle of a row")
            frame = pl.read_csv(b"".join(lines), has_header=False, schema=by_position)
            records = pl.int_range(read, read + frame.height, eager=True)
            for position, own in lookalikes.items():
                cells = frame.to_series(position)
                guarded = _looks_guarded(cells) & ~records.is_in(own.implode())
                frame.replace_column(position, cells.str.slice(1).zip_with(guarded, cells))
            frame.columns = schema.names()
            read += frame.height
            yield frame


def _header(schema: pl.Schema) -> str:
    names = pl.Series(schema.names(), dtype=pl.String)
    line = _guard(names, _is_formula(names)).to_frame().transpose()
    return line.write_csv(include_header=False).removesuffix("\n")


def _text_positions(schema: pl.Schema) -> list[int]:
    return [position for position, dtype in enumerate(schema.dtypes()) if dtype == pl.String]


def _is_formula(cells: pl.Series) -> pl.Series:
    return (cells.str.contains(_FORMULA) & ~cells.str.contains(_PLAIN_NUMBER)).fill_null(False)


def _looks_guarded(cells: pl.Series) -> pl.Series:
    quoted = cells.str.starts_with("'").fill_null(False)
    return quoted & _is_formula(cells.str.slice(1)) if quoted.any() else quoted


def _guard(cells: pl.Series, formulas: pl.Series) -> pl.Series:
    return ("'" + cells).zip_with(formulas, cells).alias(cells.name)
