"""Counts over all rows, for every column that may turn out to be the text, the rating, the date or the id."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from aspectra.base import notes
from aspectra.base.columns import listed
from aspectra.base.tables import Columns
from aspectra.inputs.dates import read_date, without_time
from aspectra.inputs.guessing import DOUBTFUL, date_candidates, id_candidates, rating_candidates
from aspectra.inputs.rating_cells import Written, read_rating
from aspectra.inputs.reservoir import Reservoir
from aspectra.inputs.source import Source

_READABLE_SHARE = 0.7  # of a column's answers, for it to be guessed as the rating or the date
_FILLED_SHARE = 0.05  # of its rows, likewise
_SAMPLE_ROWS, _SAMPLE_CELLS, _CELL_CHARACTERS = 20_000, 4_000_000, 300
_MOST_GROUPS = 50


@dataclass(frozen=True)
class Role:
    """Ratings or dates. `read` gives None for no answer, and a named tuple of defaults for what it cannot read."""

    name: str
    candidates: Callable[[Sequence[str], Mapping[str, str]], dict[str, int]]
    shortened: pl.Expr  # of the column `cell`, so that few distinct values are left to read
    read: Callable[[str], Any]
    dtype: type[pl.DataType]


RATING = Role("rating", rating_candidates, pl.col("cell"), read_rating, pl.Float64)
DATE = Role("date", date_candidates, without_time(pl.col("cell")), read_date, pl.Date)


def is_unreadable(reading: Any) -> bool:
    return bool(reading == type(reading)())


class ColumnStats:
    def __init__(self, source: Source, named: Columns, unwanted: Sequence[Role]) -> None:
        """`unwanted` are the roles that are not to be guessed."""
        self.source = source
        self.kinds: dict[frozenset[str], list[str]] = defaultdict(list)  # the files that have the same columns
        for file, part in zip(source.files, source.parts, strict=True):
            if part.columns:
                self.kinds[frozenset(part.columns)].append(file)
        taken = (*named.all_text, named.id, named.rating, named.date, named.weight)
        self.free = [name for name in source.columns if name not in taken]
        self.ranks: dict[str, dict[str, int]] = {}  # of the columns that may have each role
        for role in (RATING, DATE):
            name = getattr(named, role.name)
            is_known = any(role is other for other in unwanted) or all(name in kind for kind in self.kinds)
            guesses = {} if is_known else role.candidates(self.free, source.questions)
            self.ranks[role.name] = guesses | ({name: -1} if name else {})
        self.ids = [named.id] if named.id else id_candidates(source.columns)
        self.id_hashes = pl.Series(dtype=pl.UInt64)
        self.rows: Counter[str] = Counter()  # of each file
        self.characters: Counter[str] = Counter()  # of each column
        self.readings: dict[tuple[str, str, str], Counter[Any]] = defaultdict(Counter)  # by role, column and file
        self.examples: dict[tuple[str, Any], str] = {}  # a cell, by its column and its reading
        rows = min(_SAMPLE_ROWS, _SAMPLE_CELLS // max(len(source.columns), 1))
        self.sample = Reservoir(source.columns, rows, seed=0, longest=_CELL_CHARACTERS)

    def add(self, cells: pl.DataFrame, rows: pl.Series, files: pl.Series) -> None:
        self.sample.add(cells, rows, files)
        self.rows.update(dict(files.value_counts().iter_rows()))
        self.characters.update(cells.select(pl.all().str.len_chars().sum()).row(0, named=True))
        if self.ids:
            self.id_hashes.append(cells.select(pl.concat_str(self.ids, ignore_nulls=True).hash()).to_series())
        for role in (RATING, DATE):
            for column in self.ranks[role.name]:
                filled = pl.DataFrame({"file": files, "cell": cells[column]}).filter(pl.col("cell").str.contains(r"\S"))
                distinct = filled.group_by("file", short=role.shortened, maintain_order=True)
                for file, short, count, cell in distinct.agg(pl.len(), pl.first("cell")).iter_rows():
                    if (reading := role.read(short)) is not None:
                        self.readings[role.name, column, file][reading] += count
                        self.examples.setdefault((column, reading), cell[:40])

    def groups(self, columns: Columns) -> list[str]:
        """The columns of a few values, which part the rows into groups. Those of --by come first."""
        others = [name for name in (*columns.by, *self.source.columns) if name not in (*columns.all_text, columns.date)]
        return [name for name in dict.fromkeys(others) if 1 < self.sample.cells[name].n_unique() <= _MOST_GROUPS]

    def columns_for(self, role: Role, columns: Columns) -> tuple[str | None, dict[str, str]]:
        """The column of most rows, and that of each file. A file that lacks the main one may have its own."""
        main, chosen = getattr(columns, role.name), dict[str, str]()
        ranks = {name: rank for name, rank in self.ranks[role.name].items() if name not in columns.all_text}
        for kind, files in sorted(self.kinds.items(), key=lambda item: -sum(self.rows[file] for file in item[1])):
            own = {name: rank for name, rank in ranks.items() if name in kind}
            if name := main if main in kind else self._guess(role, own, files):
                main, chosen = main or name, chosen | dict.fromkeys(files, name)
        return main, chosen

    def _guess(self, role: Role, ranks: Mapping[str, int], files: list[str]) -> str | None:
        """The readable column of the best rank. Where several share it, none is guessed."""
        rows, plausible, unread = sum(self.rows[file] for file in files), {}, []
        for name, rank in ranks.items():
            readings = total([self.readings[role.name, name, file] for file in files])
            read = sum(count for reading, count in readings.items() if not is_unreadable(reading))
            is_unused = set(readings) == {Written(0.0)}  # a score that nobody gave
            if read >= max(1, _READABLE_SHARE * readings.total(), _FILLED_SHARE * rows) and not is_unused:
                plausible[name] = rank
            elif rank == 0 and readings:
                unread.append(f"The column {name!r} is not used, because only {read:,} of {rows:,} rows have a")
        best = [name for name, rank in plausible.items() if rank == min(plausible.values())]
        if len(best) > 1:
            notes.inform(f"Any of {listed(best)} could be the {role.name}, so none is used. Give --{role.name}.")
        elif best and plausible[best[0]] == DOUBTFUL:
            notes.inform(f"If {best.pop()!r} is the overall {role.name}, name it with --{role.name}.")
        elif unread and not best:
            notes.warn(f"{unread[0]} {role.name} in it that can be read. To use those, name it with --{role.name}.")
        return best[0] if len(best) == 1 else None


def total(counters: Sequence[Counter[Any]]) -> Counter[Any]:
    """Their sum, in linear time."""
    summed: Counter[Any] = Counter()
    for counter in counters:
        summed.update(counter)
    return summed
