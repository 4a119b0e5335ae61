"""The tables as sheets of one Excel workbook, in which text never becomes a formula or a link.

Excel keeps 16 significant digits. One rare kind of text comes back changed: Excel's own escapes where they run into
each other or into a control character, as in `_x0041_x0042_`.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any

import fastexcel
import polars as pl
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from aspectra.base.folders import temporary_folder
from aspectra.errors import AspectraError

MAX_ROWS = 1_048_575  # below the header
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767  # in UTF-16 units, so most emoji count twice
_FIRST_DATE = date(1900, 3, 1)  # Excel shows earlier dates wrongly or not at all
_CREATED = datetime(2000, 1, 1)  # in place of the clock, so that the same tables give the same bytes
_WIDTHS = (10, 70)  # of a column, in characters
_LIST_CHARACTERS = 255  # Excel's limit for a drop-down list
_OTHER_FORMAT = "Write CSV instead: --format csv, or for a single table a name that ends in .csv."


def check_rows(rows: int) -> None:
    """Refuse a table with more rows than a sheet has."""
    if rows > MAX_ROWS:
        raise AspectraError(
            f"An Excel sheet holds {MAX_ROWS:,} rows, and this result needs about {rows:,} or more. {_OTHER_FORMAT}"
        )


def check_cells(table: str, frame: pl.DataFrame) -> None:
    """Refuse what Excel cannot hold, which xlsxwriter would cut off in silence."""
    if frame.width > MAX_COLUMNS:
        raise AspectraError(
            f"An Excel sheet holds {MAX_COLUMNS:,} columns, and the {table} table has {frame.width:,}. {_OTHER_FORMAT}"
        )
    for cells in (column for column in frame if column.dtype == pl.String):
        lengths = cells.str.len_chars() + cells.str.count_matches(r"[\x{10000}-\x{10FFFF}]")
        for index in (lengths > MAX_CELL_LENGTH).arg_true():
            place = f"row {frame['row'][index]}" if "row" in frame else f"the {table} table"
            raise AspectraError(
                f"An Excel cell holds {MAX_CELL_LENGTH:,} characters, and the column {cells.name!r} has "
                f"{lengths[index]:,} in {place}. {_OTHER_FORMAT}"
            )


def write_workbook(
    path: Path,
    sheets: Mapping[str, tuple[pl.Schema, Iterable[pl.DataFrame]]],
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Write each table, given as its schema and its frames in order, to a sheet of its name.

    With `choices`, it is a form to fill in: texts are wrapped, and the columns so named get drop-down lists.
    """
    with temporary_folder(path.parent) as scratch:
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_properties({"created": _CREATED})
        header_style = book.add_format({"bold": True, "bottom": 1})
        date_style = book.add_format({"num_format": "yyyy-mm-dd"})
        # Formatted as text, a cell keeps an aspect such as `007` or `1-2` as it is typed.
        form_style = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
        set_columns = partial(_set_columns, text_style=None if choices is None else form_style, choices=choices or {})
        for name, (schema, frames) in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            set_columns(sheet, schema.to_frame())
            check_cells(name, pl.DataFrame({"header": schema.names()}))
            for position, column in enumerate(schema):
                sheet.write_string(0, position, column, header_style)
            written = 0
            for frame in frames:
                check_rows(written + frame.height)
                check_cells(name, frame)
                if not written:
                    set_columns(sheet, frame)
                for line, values in enumerate(frame.iter_rows(), start=written + 1):
                    for position, value in enumerate(values):
                        if value is not None:
                            _write_cell(sheet, line, position, value, date_style)
                written += frame.height
            sheet.autofilter(0, 0, written, max(len(schema) - 1, 0))
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps


def read_sheet(path: Path, name: str, schema: pl.Schema) -> pl.DataFrame:
    """A whole sheet that `write_workbook` wrote."""
    kinds: dict[int | str, Any] = {
        position: "float" if dtype.is_numeric() else "string" for position, dtype in enumerate(schema.dtypes())
    }
    try:
        book = fastexcel.read_excel(path)
        frame = book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kinds).to_polars().slice(1)
    except fastexcel.FastExcelError as error:
        raise ValueError(str(error)) from error
    if frame.width != len(schema):
        raise ValueError(f"its sheet {name} has {frame.width} columns, not {len(schema)}")
    return pl.DataFrame(
        {
            column: cells.str.slice(0, 10).str.to_date("%Y-%m-%d") if dtype == pl.Date else cells.cast(dtype)
            for (column, dtype), cells in zip(schema.items(), frame, strict=True)
        }
    )


def _write_cell(sheet: Any, line: int, position: int, value: object, date_style: Any) -> None:
    """Write by type, since xlsxwriter's own `write` makes formulas and links out of text."""
    if isinstance(value, str):
        sheet.write_string(line, position, value)
    elif isinstance(value, bool):
        sheet.write_boolean(line, position, value)
    elif isinstance(value, int | float):
        if math.isfinite(value):
            sheet.write_number(line, position, value)
    elif type(value) is date and value >= _FIRST_DATE:
        sheet.write_datetime(line, position, value, date_style)
    else:
        sheet.write_string(line, position, str(value))


def _set_columns(sheet: Any, frame: pl.DataFrame, text_style: Any, choices: Mapping[str, Sequence[str]]) -> None:
    """Make each column as wide as its name with a filter button, as its choices, and as nine in ten of its cells."""
    narrowest, widest = _WIDTHS
    for position, cells in enumerate(frame):
        is_text, offered = cells.dtype == pl.String, choices.get(cells.name, ())
        usual = (is_text and cells.str.len_chars().quantile(0.9)) or 0
        width = max(narrowest, len(cells.name) + 3, usual + 1, *(len(choice) + 3 for choice in offered))
        sheet.set_column(position, position, min(width, widest), text_style if is_text else None)
        if frame.height and _can_be_listed(offered):
            rule = {"validate": "list", "source": list(offered), "show_error": False}  # several may be typed
            sheet.data_validation(1, position, frame.height, position, rule)


def _can_be_listed(names: Sequence[str]) -> bool:
    """Excel runs a chosen name that looks like a formula, and cuts the list at commas and quotes."""
    is_plain = all(name[0].isalnum() and not set(name) & set(',"') for name in names)
    return is_plain and 0 < len(",".join(names)) <= _LIST_CHARACTERS
