"""Counts over all rows, for every column that may turn out to be the text, the rating or the date."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

import polars as pl

from aspectra.base import notes
from aspectra.base.tables import Columns, distinct_names
from aspectra.inputs.columns import listed
from aspectra.inputs.date_orders import DateTally
from aspectra.inputs.guessing import clearest, date_candidates, rating_candidates
from aspectra.inputs.ratings import RatingTally
from aspectra.inputs.reservoir import Reservoir
from aspectra.inputs.source import Source

_READABLE_SHARE = 0.7  # of a column's answers, for it to be guessed as the rating or the date
_FILLED_SHARE = 0.05  # of its rows, likewise
_EXAMPLE_CELLS = 500  # of each column, from which the text is guessed
_EXAMPLE_CHARACTERS = 200
_RATED_ROWS = 20_000  # in which a change of scale is looked for


class ColumnStats:
    def __init__(self, source: Source, named: Columns, unwanted: Sequence[str]) -> None:
        """`unwanted` are those of "rating" and "date" that are not to be guessed."""
        self.kinds: dict[frozenset[str], list[str]] = defaultdict(list)  # the files that have the same columns
        for file, part in zip(source.files, source.parts, strict=True):
            if part.columns:
                self.kinds[frozenset(part.columns)].append(file)
        taken = (*named.all_text, named.id, named.rating, named.date, named.weight)
        free = [name for name in source.columns if name not in taken]

        def ranks(
            role: str, candidates: Callable[[Sequence[str], Mapping[str, str]], dict[str, int]]
        ) -> dict[str, int]:
            name = getattr(named, role)
            is_settled = role in unwanted or all(name in columns for columns in self.kinds)
            return ({} if is_settled else candidates(free, source.questions)) | ({name: -1} if name else {})

        self.rows: Counter[str] = Counter()  # of each file
        self.characters = dict.fromkeys(source.columns, 0)
        self.examples = {} if named.all_text else {name: pl.Series(dtype=pl.String) for name in free}
        self._ranks = {"rating": ranks("rating", rating_candidates), "date": ranks("date", date_candidates)}
        self.ratings = {name: RatingTally() for name in self._ranks["rating"]}
        self.dates = {name: DateTally() for name in self._ranks["date"]}
        (self.file_column,) = distinct_names(["file"], set(source.columns))  # of `rated`
        rated = [*(self.ratings | self.dates), self.file_column] if self.ratings else []
        self.rated = Reservoir(rated, _RATED_ROWS, seed=0)

    def add(self, cells: pl.DataFrame, files: pl.Series, first_row: int) -> None:
        self.rated.add(cells.with_columns(files.alias(self.file_column)), first_row)
        self.rows.update(dict(files.value_counts().iter_rows()))
        for name, count in cells.select(pl.all().str.len_chars().sum()).row(0, named=True).items():
            self.characters[name] += count
        for name, examples in self.examples.items():
            if (wanted := _EXAMPLE_CELLS - len(examples)) and len(more := cells[name].drop_nulls()[:wanted]):
                self.examples[name] = pl.Series(examples.to_list() + more.str.head(_EXAMPLE_CHARACTERS).to_list())
        for name, ratings in self.ratings.items():
            ratings.add(cells[name], files)
        for name, dates in self.dates.items():
            dates.add(cells[name], files)

    def columns_for(self, role: str, columns: Columns) -> tuple[str | None, dict[str, str]]:
        """The "rating" or "date" column of most rows, and that of each file. A file that lacks it may have its own."""
        main, chosen = getattr(columns, role), dict[str, str]()
        ranks = {name: rank for name, rank in self._ranks[role].items() if name not in columns.all_text}
        for kind, files in sorted(self.kinds.items(), key=lambda item: -sum(self.rows[file] for file in item[1])):
            own = {name: rank for name, rank in ranks.items() if name in kind}
            if name := main if main in kind else self._guess(role, own, files):
                main, chosen = main or name, chosen | dict.fromkeys(files, name)
        if others := sorted(set(chosen.values()) - {main}):
            notes.inform(f"In files without the column {main!r}, the {role} is read from {listed(others)}.")
        return main, chosen

    def _guess(self, role: str, ranks: Mapping[str, int], files: list[str]) -> str | None:
        tallies: Mapping[str, RatingTally | DateTally] = self.ratings if role == "rating" else self.dates
        counts, rows = {name: tallies[name].counts(files) for name in ranks}, sum(self.rows[file] for file in files)
        readable = [name for name, (answers, read) in counts.items() if read >= max(1, _READABLE_SHARE * answers)]
        plausible = {name: ranks[name] for name in readable if counts[name][1] >= _FILLED_SHARE * rows}
        if not plausible and (unread := [name for name in ranks if ranks[name] == 0 and counts[name][0]]):
            notes.warn(
                f"The column {unread[0]!r} is not used, because only {counts[unread[0]][1]:,} of {rows:,} rows have a "
                f"{role} in it that can be read. To use those, name it with --{role}."
            )
        return clearest(plausible, f"--{role}")
