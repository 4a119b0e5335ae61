"""Changes a label file row by row, so that the user's own columns, order and unlabelled rows stay."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import polars as pl

from aspectra.inputs import open_reviews
from aspectra.model.labels.cells import plain
from aspectra.model.labels.files import read_drawn, table_of
from aspectra.model.labels.label import Label, key_of
from aspectra.model.labels.sheets import NOT_YET, write_sheet
from aspectra.workbench.work import Work

_ANSWER = ("aspects", "sentiment", "among", "reasons")
_Row = dict[str, str | None]


@lru_cache(maxsize=4096)  # each look at the state asks for those of all drawn reviews
def id_of(label: Label) -> str:
    """Two drawn reviews may have the same text."""
    return key_of(label.text) if label.row is None else f"{key_of(label.text)}-{label.row}"


class LabelFile:
    """`row` counts only in the file of drawn reviews."""

    def __init__(self, path: Path, work: Work, *, is_drawn: bool) -> None:
        self._path, self._is_drawn, self._is_changed = path, is_drawn, False
        self._columns: dict[str, str] = {}  # each one's name in a file that we write -> its name here
        self._rows: list[tuple[_Row, Label | None]] = []
        if not path.exists():
            return
        source, labels = open_reviews(path), iter(read_drawn(path, *work.nameable, allow_empty=True))
        for column in source.columns:
            name = "aspects" if plain(column) == "aspect" and "aspects" not in map(plain, source.columns) else column
            self._columns[column if plain(name) in self._columns else plain(name)] = column
        for batch in source.batches():
            for row in batch.cells.iter_rows(named=True):
                cells = {name: (row[column] or "").strip() for name, column in self._columns.items() if column in row}
                is_waiting = cells.get("aspects", NOT_YET) == NOT_YET and not any(
                    cells.get(name, "").strip(NOT_YET) for name in ("reasons", "leaving")
                )
                row.setdefault(self._columns.setdefault("aspects", "aspects"), NOT_YET)
                self._rows.append((row, None if is_waiting else next(labels)))

    def change(self, changed: Callable[[Label], Label | None]) -> int:
        """Gives the number of labels that were dropped. A row with notes of the user's stays, as not yet labelled."""
        rows, dropped = [], 0
        for row, old in self._rows:
            new = changed(old) if old else None
            dropped += bool(old and not new)
            self._is_changed |= new != old
            if new and new != old:
                row = row | self._cells(new, _ANSWER)
            elif old and not new:
                own = {self._columns.get(name) for name in (*_ANSWER, *table_of([old]).columns)}
                if not any(cell for column, cell in row.items() if column not in own):
                    continue
                row = row | self._cells(Label(old.text, (NOT_YET,)), (*_ANSWER, "leaving"))
            rows.append((row, new))
        self._rows = rows
        return dropped

    def put(self, label: Label) -> None:
        """In the place of its text's earlier label, or in a row that waits for it, or else at the end."""
        wanted = id_of(label)
        places = [place for place, (row, old) in enumerate(self._rows) if self._id(row, old) == wanted]
        for place in places:
            row, old = self._rows[place]
            if not old or (old.said, old.among, old.reasons) != (label.said, label.among, label.reasons):
                self._rows[place], self._is_changed = (row | self._cells(label, _ANSWER), label), True
        if not places:
            self._rows.append((self._cells(label, table_of([label]).columns), label))
            self._is_changed = True

    def remove(self, wanted: str) -> None:
        self.change(lambda label: None if self._id({}, label) == wanted else label)

    def save(self) -> None:
        if self._is_changed and self._rows:
            schema = dict.fromkeys(self._columns.values(), pl.String)
            write_sheet(self._path, pl.DataFrame([row for row, _ in self._rows], schema=schema))
        elif self._is_changed:  # the commands refuse a file without labels
            self._path.unlink()

    def _id(self, row: _Row, label: Label | None) -> str:
        if not label:
            number = (row.get(self._columns.get("row", "")) or "").strip()
            label = Label(row[self._columns["text"]] or "", (), row=int(number) if number.isdecimal() else None)
        return id_of(label if self._is_drawn else replace(label, row=None))

    def _cells(self, label: Label, names: Sequence[str]) -> _Row:
        """A column is added only when a label needs it."""
        cells = table_of([label]).row(0, named=True)
        for name in names:
            if cells.get(name) is not None or (name in cells and not self._rows):
                self._columns.setdefault(name, name)
        return {self._columns[name]: cells.get(name) for name in names if name in self._columns}
