"""CSV that a spreadsheet opens as text, and that reads back exactly."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import reduce
from pathlib import Path

import polars as pl

# Where a formula may start, and how it goes on. Excel parts a line at `;` in many countries, and then heeds no quotes.
# Within a cell a sign is mostly a bullet, so there it counts only if it could compute something.
_FORMULAS = {
    "": (r"^", r"[=+\-@\t\r]"),
    ";": (r'[;\t\r\n][" ]*', r"[=@]|[+\-][^;\t\r\n]*(?:[(|*=&^]|[0-9] ?[+\-/] ?[0-9])"),
}
_PLAIN_NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"
_BLOCK_BYTES = 8_000_000

# A guarded `=x` and a cell that was `'=x` all along are the same in the file. So for each column in which anything was
# guarded, this holds the records, counted from 0, that only look guarded. A key is the column's position and a key of
# _FORMULAS. run.json stores it.
Guards = dict[str, list[int]]


def write_csv(path: Path, schema: pl.Schema, frames: Iterable[pl.DataFrame]) -> Guards:
    """Write the frames as one file, with a `'` before each cell that a spreadsheet would run as a formula."""
    guarded: set[str] = set()
    texts = [position for position, dtype in enumerate(schema.dtypes()) if dtype == pl.String]
    lookalikes: Guards = {f"{position}{kind}": [] for position in texts for kind in _FORMULAS}
    written = 0
    with path.open("wb") as file:
        file.write(BOM_UTF8 + f"{_header(schema)}\n".encode())  # without the mark, Excel does not read UTF-8
        for frame in frames:
            frame = frame.clone()
            for key, records in lookalikes.items():
                position, kind = _parted(key)
                cells = frame.to_series(position)
                formulas = _is_formula(cells, kind)
                records += ((_looks_guarded(cells, kind) & ~formulas).arg_true().cast(pl.Int64) + written).to_list()
                if formulas.any():
                    guarded.add(key)
                    frame.replace_column(position, _guard(cells, kind))
            file.write(frame.write_csv(include_header=False).encode())
            written += frame.height
    return {key: records for key, records in lookalikes.items() if key in guarded}


def read_csv(path: Path, schema: pl.Schema, guards: Guards) -> Iterator[pl.DataFrame]:
    """The table in blocks, with the values that it had before `write_csv`."""
    read, lookalikes = 0, {key: pl.Series(guards[key], dtype=pl.Int64) for key in sorted(guards, reverse=True)}
    by_position = {str(position): dtype for position, dtype in enumerate(schema.dtypes())}
    with path.open("rb") as file:
        headers = [_header(schema, kinds).encode() for kinds in (_FORMULAS, [""])]  # the latter up to format 2
        header = b"".join(file.readline() for _ in range(headers[0].count(b"\n") + 1))
        if header.removeprefix(BOM_UTF8).removesuffix(b"\n").removesuffix(b"\r") not in headers:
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
            for key, own in lookalikes.items():
                position, kind = _parted(key)
                cells = frame.to_series(position)
                guarded = _looks_guarded(cells, kind) & ~records.is_in(own.implode())
                frame.replace_column(position, _unguard(cells, kind).zip_with(guarded, cells))
            frame.columns = schema.names()
            read += frame.height
            yield frame


def without_guards(cell: str) -> str:
    """Of a file that no run.json describes, and that a spreadsheet may have saved since."""
    for before, formula in _FORMULAS.values():
        cell = re.sub(f"({before})'({formula})", r"\1\2", cell)
    return cell


def _header(schema: pl.Schema, kinds: Iterable[str] = _FORMULAS) -> str:
    names = reduce(_guard, kinds, pl.Series(schema.names(), dtype=pl.String))
    return names.to_frame().transpose().write_csv(include_header=False).removesuffix("\n")


def _parted(key: str) -> tuple[int, str]:
    return int(key.rstrip(";")), key.lstrip("0123456789")


def _is_formula(cells: pl.Series, kind: str) -> pl.Series:
    before, formula = _FORMULAS[kind]
    return (cells.str.contains(f"{before}(?:{formula})") & ~cells.str.contains(_PLAIN_NUMBER)).fill_null(False)


def _looks_guarded(cells: pl.Series, kind: str) -> pl.Series:
    before, formula = _FORMULAS[kind]
    quoted = cells.str.contains(f"{before}'(?:{formula})").fill_null(False)
    return quoted & _is_formula(_unguard(cells, kind), kind) if quoted.any() else quoted


def _guard(cells: pl.Series, kind: str) -> pl.Series:
    """In a cell that needs a mark, what already looks guarded gets one more, so that all can be taken away again."""
    before, formula = _FORMULAS[kind]
    marked = cells.str.replace_all(f"({before})('*(?:{formula}))", "${1}'${2}")
    return marked.zip_with(_is_formula(cells, kind), cells)


def _unguard(cells: pl.Series, kind: str) -> pl.Series:
    before, formula = _FORMULAS[kind]
    return cells.str.replace_all(f"({before})'('*(?:{formula}))", "${1}${2}")
