"""One sheet of an xlsx workbook."""

import re
import zipfile
import zlib
from array import array
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import IO
from xml.parsers import expat

import numpy as np
import polars as pl
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_col_to_name

from aspectra.base import notes
from aspectra.base.arrays import Indices
from aspectra.base.columns import listed
from aspectra.errors import AspectraError
from aspectra.inputs.header import HEAD_RECORDS, extent, is_total, read_header, table_start
from aspectra.inputs.strings import CHUNK_CELLS, Part

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 30_000_000  # of the rectangle from A1 to the last filled cell, all of which is held in memory

_COVER_SHARE = 0.25  # a sheet with under this share of the largest sheet's cells is a cover or a summary
_LABEL_WORDS = 6
_PLACE = re.compile(r"([A-Za-z]{1,9})(\d+)")


def workbook_part(path: Path, wanted: str | None, named: Collection[str]) -> Part:
    """The wanted sheet, or the first that holds a table. `named` are the columns that the user named."""
    try:
        gauge = _Gauge(path)
        with CalamineWorkbook.from_path(path) as workbook:
            sheet = _choose_sheet(workbook, path, wanted)
        rows, cells = _load(sheet)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, CalamineError):
        raise AspectraError(
            f"{path} is damaged, has a password or is not an xlsx workbook. Open it and save it again as xlsx or CSV."
        ) from None
    if cells.is_empty():
        return Part((), lambda: iter(()))
    start = table_start(cells.head(HEAD_RECORDS).rows())
    used = [column.name for column in cells[start:] if (column != "").any()]
    head = cells.head(HEAD_RECORDS).select(used).rows()
    beside = sum(not extent(row) for row in head)  # titles that stand in no column of the table
    header = read_header(list(filter(extent, head)), path, named)
    names = header.names + tuple(f"column_{place + 1}" for place in range(len(header.names), len(used)))

    body = slice(beside + header.rows, cells.height - is_total(cells.row(-1)))
    if body.stop < cells.height:
        notes.warn(f"{path.name}: the last row holds totals, and is not read as a review.")
    if hidden := np.isin(rows[body], gauge.hidden_rows(sheet.name)).sum():
        notes.warn(f"{path.name}: {hidden:,} rows are hidden in the sheet, and are read too. --where leaves rows out.")
    cells = _unmerged(cells[body], rows[body], sheet).select(**dict(zip(names, used, strict=True)))
    packed = cells.write_ipc(None, compression="zstd").getvalue()  # a folder of workbooks may not fit unpacked
    return Part(names, lambda: iter([(pl.read_ipc(packed), 1.0)]), header.questions)


def _load(sheet: CalamineSheet) -> tuple[Indices, pl.DataFrame]:
    """The rows that are not blank, with their numbers from 0. A cell that shows an error, such as #N/A, is empty."""
    rows, frames = iter(sheet.iter_rows() if sheet.width else ()), []
    while chunk := list(islice(rows, CHUNK_CELLS // max(sheet.width, 1) + 1)):
        columns = enumerate(zip(*chunk, strict=True), (sheet.start or (0, 0))[1])
        frames.append(pl.DataFrame([pl.Series(str(place), list(map(_shown, cells))) for place, cells in columns]))
    cells = pl.concat(frames) if frames else pl.DataFrame(schema={"0": pl.String})
    is_filled = cells.select(pl.any_horizontal(pl.all().str.contains(r"[^\s-]" if sheet.width > 1 else r"\S")))[:, 0]
    return np.flatnonzero(is_filled), cells.filter(is_filled)


def _unmerged(cells: pl.DataFrame, rows: Indices, sheet: CalamineSheet) -> pl.DataFrame:
    """A label that is merged over several rows stands in each of them. A review does not, or it would count twice."""
    origins: dict[str, Indices] = defaultdict(lambda: np.arange(cells.height))
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        first, last = np.searchsorted(rows, [top, bottom + 1]).tolist()
        if first < last and str(column) in cells and len(cells[first, str(column)].split()) <= _LABEL_WORDS:
            origins[str(column)][first:last] = first
    return cells.with_columns(cells[name].gather(origin) for name, origin in origins.items())


def _shown(value: object) -> str:
    if type(value) is str:
        return value
    if type(value) is float:
        return f"{value:.9f}".rstrip("0").rstrip(".")
    if type(value) is date:
        return f"{value} 00:00:00"
    return str(value).lower()


def _choose_sheet(workbook: CalamineWorkbook, path: Path, wanted: str | None) -> CalamineSheet:
    if not (names := workbook.sheet_names):
        raise zipfile.BadZipFile
    load = partial(workbook.get_sheet_by_name, load_merged_cells=True)
    if wanted is not None:
        if not (matches := [name for name in names if name.strip().casefold() == wanted.strip().casefold()]):
            raise AspectraError(f"{path} has no sheet {wanted!r}. Give --sheet one of {listed(names)}.")
        return load(wanted if wanted in matches else matches[0])
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    visible = [about.name for about in workbook.sheets_metadata if (about.typ, about.visible) == shown]
    sizes, candidates = list[int](), list[tuple[int, CalamineSheet]]()
    for sheet in map(load, visible or names[:1]):
        sizes.append(size := max(sheet.height - 1, 0) * sheet.width)
        candidates += [(size, sheet)] * (size > max(sizes[:-1], default=-1))  # any other can never be chosen
        candidates = [one for one in candidates if one[0] >= _COVER_SHARE * max(sizes)]
    _, chosen = candidates[0]
    if names[1:]:
        say = notes.warn if sum(map(bool, sizes)) > 1 else notes.inform
        say(f"{path.name}: reading only the sheet {chosen.name!r}, of {listed(names)}. --sheet picks another.")
    return chosen


class _Gauge:
    """Checks a workbook's size before calamine starts, which aborts the process when it runs out of memory.

    A shared string counts in each cell that shows it. It also notes the hidden rows, which calamine does not.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._bytes = path, 0
        self._lengths = array("q")  # of the shared strings
        self._ids: dict[str, str] = {}  # of each sheet, by its name
        self._targets: dict[str, str] = {}  # the name of each id's file
        self._hidden: dict[str, list[int]] = defaultdict(list)  # by the name of the file
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if "/media/" not in member.filename]
            self._add_bytes(sum(member.file_size for member in members))
            for member in sorted(members, key=lambda member: "sharedstrings" not in member.filename.lower()):
                with (
                    archive.open(member) as xml,
                    suppress(expat.ExpatError, ValueError, LookupError),
                ):  # calamine judges
                    self._read(xml, Path(member.filename).name)

    def hidden_rows(self, sheet: str) -> list[int]:
        return self._hidden[self._targets.get(self._ids.get(sheet, ""), "")]

    def _add_bytes(self, count: int) -> None:
        self._bytes += count
        if self._bytes > MAX_UNPACKED_BYTES:
            raise AspectraError(
                f"{self._path} unpacks to more than {MAX_UNPACKED_BYTES:,} bytes. Save the sheet as CSV."
            )

    def _read(self, xml: IO[bytes], name: str) -> None:
        self._name = name
        self._row = self._column = self._rows = self._columns = 0
        self._in_string = self._is_shared = False
        parser = expat.ParserCreate()
        parser.buffer_text, parser.StartElementHandler, parser.CharacterDataHandler = True, self._open, self._text
        parser.ParseFile(xml)

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "si":
                self._in_string = True
                self._lengths.append(0)
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
                self._hidden[self._name] += [self._row - 1] * (attributes.get("hidden") in ("1", "true"))
            case "sheet":
                self._ids[attributes["name"]] = next((id for key, id in attributes.items() if ":id" in key), "")
            case "Relationship" if self._name == "workbook.xml.rels":
                self._targets[attributes["Id"]] = Path(attributes["Target"]).name
            case "c":
                self._column, self._is_shared = self._column + 1, attributes.get("t") == "s"
                if place := _PLACE.fullmatch(attributes.get("r", "")):
                    self._column, self._row = _column_number(place[1]), int(place[2])
            case "v" | "is" if self._row > self._rows or self._column > self._columns:
                self._rows, self._columns = max(self._rows, self._row), max(self._columns, self._column)
                if self._rows * self._columns > MAX_CELLS:
                    corner = f"{xl_col_to_name(self._columns - 1)}{self._rows}"
                    raise AspectraError(
                        f"{self._path} has a sheet that reaches {corner}, and the limit is {MAX_CELLS:,} cells. "
                        "Delete stray cells far from the table, or save the sheet as CSV."
                    )

    def _text(self, text: str) -> None:
        if self._in_string:
            self._lengths[-1] += len(text)
        elif self._is_shared and text.strip().isdecimal():
            self._add_bytes(self._lengths[int(text)])


@lru_cache(maxsize=20_000)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
