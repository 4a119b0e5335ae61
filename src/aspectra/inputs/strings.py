"""What every reader gives: one file or table as frames of strings, within the limits on size."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import polars as pl

from aspectra.base.tables import distinct_names
from aspectra.errors import AspectraError

MAX_COLUMNS = 2_000
MAX_CELL_CHARACTERS = 2_000_000
MAX_ROW_CHARACTERS = 10_000_000

# A reader hands over what it has when it reaches either of these.
CHUNK_CELLS = 200_000
CHUNK_CHARACTERS = 2_000_000
_CELL_BYTES = 16  # what polars takes for a cell besides its text, and leaves out of its estimate

TEXT_COLUMN = "text"  # of input that has no header

_SURROGATE = re.compile("[\ud800-\udfff]")

Chunks = Iterator[tuple[pl.DataFrame, float]]  # each frame comes with the share of its part that has been read


@dataclass(frozen=True)
class Part:
    """One file, or one table in memory. Each call of `chunks` reads it from the start."""

    columns: tuple[str, ...]
    chunks: Callable[[], Chunks]
    questions: dict[str, str] = field(default_factory=dict)  # of the columns that have one besides their name


def check_width(columns: int, where: object) -> None:
    if columns > MAX_COLUMNS:
        raise AspectraError(f"{where} has more than {MAX_COLUMNS:,} columns. Export only the columns that you need.")


def column_names(headings: Sequence[object], where: object) -> tuple[str, ...]:
    """A distinct, usable name for each heading."""
    check_width(len(headings), where)
    names = []
    for number, heading in enumerate(headings, 1):
        name = (string_cell(heading) or "").strip() or f"column_{number}"
        is_pattern = name == "*" or (name.startswith("^") and name.endswith("$"))  # to polars
        names.append(f"{name}_" if is_pattern else name)
    return tuple(distinct_names(names, set()))


def string_column(name: str, values: Sequence[object]) -> pl.Series:
    """Python values as strings. Only a column that holds something else is converted cell by cell."""
    if set(map(type, values)) <= {str, JsonNumber, type(None)}:
        try:
            return pl.Series(name, values, dtype=pl.String)
        except UnicodeEncodeError:  # a lone surrogate
            pass
    return pl.Series(name, [string_cell(value) for value in values], dtype=pl.String)


def row_characters(cells: pl.DataFrame) -> pl.Series:
    return cells.select(pl.sum_horizontal(pl.all().str.len_chars().cast(pl.Int64))).to_series()


def bytes_of(cells: pl.DataFrame) -> float:
    return cells.estimated_size() + _CELL_BYTES * cells.height * cells.width


class JsonNumber(str):
    """A number with the digits that its JSON file gives it, so that `1.50` and a long id stay as they are."""

    __slots__ = ()


def string_cell(value: object) -> str | None:
    if value is None or (isinstance(value, float) and value != value):
        return None
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return _SURROGATE.sub("\ufffd", _json(value) if isinstance(value, bool | list | dict) else str(value))


def _json(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_json, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_json(str(key))}: {_json(item)}' for key, item in value.items())}}}"
    return value if isinstance(value, JsonNumber) else json.dumps(value, ensure_ascii=False, default=str)
