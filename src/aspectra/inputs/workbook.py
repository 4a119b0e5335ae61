"""One sheet of an xlsx workbook."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

import fastexcel
import polars as pl

from aspectra import notes
from aspectra.errors import AspectraError
from aspectra.inputs.header import HEAD_RECORDS, explain_header, find_header
from aspectra.inputs.parts import Chunks, Part, column_names

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 30_000_000  # of the rectangle from A1 to the last filled cell, all of which is held in memory

_COVER_SHARE = 0.25  # a sheet with under this share of the largest sheet's cells is a cover or a summary
_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]{0,200}\s)?r=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]{0,200}>""")
_LONGEST_TAG = 500
_BLOCK = 1 << 20


def workbook_part(path: Path, sheet: str | None) -> Part:
    """The named sheet, or the first that holds a table."""
    try:
        _check_size(path)
        sheet = _choose_sheet(path, sheet)
        cells = _load(path, sheet)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, fastexcel.FastExcelError):
        raise AspectraError(
            f"{path} is damaged, has a password or is not an xlsx workbook. Open it and save it again as xlsx or CSV."
        ) from None
    if cells.is_empty():
        return Part(path.name, (), lambda: iter(()))
    head = cells.head(HEAD_RECORDS).fill_null("").rows()
    index = find_header(head)
    explain_header(head, index, path.name)
    used = [column.name for column in cells[index:] if column.is_not_null().any()]
    columns = column_names(cells.select(used).row(index), path)

    def chunks() -> Chunks:  # loads the sheet again, so that a folder of workbooks is never in memory at once
        yield _load(path, sheet)[index + 1 :].select(**dict(zip(columns, used, strict=True))), 1.0

    return Part(path.name, columns, chunks)


def _load(path: Path, sheet: str) -> pl.DataFrame:
    """The rows that are not blank. Naming the type keeps fastexcel from guessing it from the first rows."""
    cells = fastexcel.read_excel(path).load_sheet(sheet, header_row=None, dtypes="string").to_polars()
    return cells.filter(pl.any_horizontal(pl.all().str.contains(r"\S"))) if cells.width else cells


def _choose_sheet(path: Path, wanted: str | None) -> str:
    workbook = fastexcel.read_excel(path)
    names = workbook.sheet_names
    listed = ", ".join(map(repr, names))
    if wanted is not None:
        matches = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
        if not matches:
            raise AspectraError(f"{path} has no sheet {wanted!r}. Give --sheet one of {listed}.")
        return wanted if wanted in matches else matches[0]
    if len(names) == 1:
        return names[0]
    sizes = {name: _visible_cells(workbook, name) for name in names}
    chosen = next(name for name in names if sizes[name] >= _COVER_SHARE * max(sizes.values()))
    say = notes.warn if sum(map(bool, sizes.values())) > 1 else notes.inform
    say(f"{path.name}: reading only the sheet {chosen!r}, of {listed}. --sheet picks another.")
    return chosen


def _visible_cells(workbook: fastexcel.ExcelReader, name: str) -> int:
    """The number of cells below the first row."""
    try:
        sheet = workbook.load_sheet(name, header_row=None, dtypes="string")
    except fastexcel.CalamineError:  # a chart
        return 0
    return max(sheet.height - 1, 0) * sheet.width if sheet.visible == "visible" else 0


def _check_size(path: Path) -> None:
    """fastexcel aborts the process when it runs out of memory, so the limits are checked before it starts."""
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if "/media/" not in member.filename]
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise AspectraError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES:,} bytes. Save the sheet as CSV.")
        for member in members:
            with archive.open(member) as xml:
                letters, rows = _last_cell(xml)
            columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
            if rows * columns > MAX_CELLS:
                raise AspectraError(
                    f"{path} has a sheet that reaches {letters.decode()}{rows}, and the limit is {MAX_CELLS:,} cells. "
                    "Delete stray cells far from the table, or save the sheet as CSV."
                )


def _last_cell(xml: IO[bytes]) -> tuple[bytes, int]:
    """The last column and the last row that hold a value."""
    column, row, tail = b"", 0, b""
    while block := xml.read(_BLOCK):
        if cells := _FILLED_CELL.findall(tail + block):
            letters, digits = zip(*cells, strict=True)
            column = max({column, *letters}, key=lambda name: (len(name), name))
            row = max(row, *map(int, set(digits)))
        tail = block[-_LONGEST_TAG:]
    return column, row
