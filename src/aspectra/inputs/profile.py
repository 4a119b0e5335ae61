"""One pass over the input before any long work: it finds faults, settles the columns and draws a sample."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import polars as pl

from aspectra.base import notes
from aspectra.base.progress import step
from aspectra.base.tables import Columns
from aspectra.errors import AspectraError
from aspectra.inputs.column_stats import ColumnStats
from aspectra.inputs.columns import find_column, listed
from aspectra.inputs.dates import ORDERS
from aspectra.inputs.guessing import guess_text
from aspectra.inputs.infer_formats import with_date, with_rating
from aspectra.inputs.per_file import per_file
from aspectra.inputs.repeats import MAX_COMPARED_ROWS, find_repeats, key_columns
from aspectra.inputs.reservoir import Reservoir
from aspectra.inputs.scales import parse_scale
from aspectra.inputs.source import Source
from aspectra.inputs.values import Dates, Ratings
from aspectra.inputs.weights import parse_weights


@dataclass(frozen=True, kw_only=True)
class InputProfile:
    """What is known of the whole input."""

    columns: Columns
    rows: int
    characters: int  # in the text columns
    sample: pl.DataFrame  # uniform, in random order
    sample_places: pl.DataFrame  # the `row` and the `source` of each of its rows
    repeats: pl.Series  # the sorted numbers of the rows that are not to be counted
    keys: tuple[str, ...]  # the columns of --dedupe-on
    _ratings: Ratings
    _dates: Dates

    def ratings(self, cells: pl.DataFrame, source: pl.Series) -> pl.Series:
        """The rating of each row of a batch, on the scale of `columns`."""
        return self._ratings.of(cells, source.fill_null(""), self._dates).alias("parsed_rating")

    def dates(self, cells: pl.DataFrame, source: pl.Series) -> pl.Series:
        """The date of each row of a batch."""
        return self._dates.of(cells, source.fill_null("")).alias("parsed_date")

    def counted(self, rows: pl.Series) -> pl.Series:
        """Which of some consecutive row numbers are no repeats."""
        start = self.repeats.search_sorted(rows[0])
        return ~rows.is_in(self.repeats[start : start + len(rows)].cast(rows.dtype).implode())


def profile_input(
    source: Source,
    *,
    text: str | Sequence[str] = (),
    pros: str | Sequence[str] = (),
    cons: str | Sequence[str] = (),
    id: str | None = None,
    rating: str | None = None,
    rating_scale: str | tuple[float, float] | None = None,
    date: str | None = None,
    date_order: str | None = None,
    weight: str | None = None,
    by: str | Sequence[str] = (),
    dedupe_on: Sequence[str] = (),
    counting: bool = False,
    lenient: bool = False,
    sample_rows: int = 0,
    seed: int = 0,
) -> InputProfile:
    """Read all of `source`. The arguments are the flags of the same names; `seed` moves only the sample.

    An empty `rating` or `date` says that there is none. `counting` says that figures will rest on the rows, so repeats
    are looked for, and guessed ratings that allow two readings are an error, unless it is `lenient`.
    """
    named = _named_columns(
        source, text=text, pros=pros, cons=cons, id=id, rating=rating, date=date, weight=weight, by=by
    )
    keys = key_columns(source, dedupe_on)
    if isinstance(rating_scale, str | None):
        typed = per_file(rating_scale, source.files, "--rating-scale")
        scales = {file: parse_scale(scale) for file, scale in typed.items()}
    else:
        scales = dict.fromkeys(source.files, parse_scale(rating_scale))
    orders = per_file(date_order, source.files, "--date-order")
    if unknown := set(orders.values()) - set(ORDERS):
        raise AspectraError(f"--date-order is dmy (day first) or mdy (month first), not {min(unknown)!r}.")

    found = ColumnStats(source, named, [role for role, name in (("rating", rating), ("date", date)) if name == ""])
    sample, starts = Reservoir(source.columns, sample_rows, seed), dict[int, str | None]()
    with step("Reading", 1.0) as advance:
        for batch in source.batches(advance=advance):
            found.add(batch.cells, batch.source.fill_null(""), batch.first_row)
            sample.add(batch.cells, batch.first_row)
            starts |= {batch.first_row + first: batch.source[first] for first in batch.source.arg_unique()}
            if named.weight:
                parse_weights(batch.cells[named.weight])
    rows = found.rows.total()
    if source.paths and not rows:
        raise AspectraError(f"{source.name} has no rows of reviews. Export them again.")

    columns, must_settle = _with_text(named, found, source), counting and not lenient
    columns, dates = with_date(columns, found, orders, must_settle=must_settle and len(source.files) > 1)
    columns, ratings = with_rating(columns, found, scales, dates, must_settle=must_settle)
    repeats = pl.Series(dtype=pl.UInt32)
    if counting and rows and keys is not None and (keys or len(source.files) > 1):
        if keys or rows <= MAX_COMPARED_ROWS:
            repeats = find_repeats(source, keys, columns, ratings, dates)
        else:
            notes.warn(f"Past {MAX_COMPARED_ROWS:,} rows, overlap is not looked for. Give --dedupe-on if there is any.")
    file = pl.Series(list(starts), dtype=pl.Int64).search_sorted(sample.rows(), "right") - 1
    places = {"row": sample.rows(), "source": pl.Series(list(starts.values()), dtype=pl.String).gather(file)}
    used = (*columns.all_text, *columns.by, columns.rating, columns.date, columns.weight)
    return InputProfile(
        columns=replace(columns, questions={name: text for name, text in source.questions.items() if name in used}),
        rows=rows,
        characters=sum(found.characters[name] for name in columns.all_text),
        sample=sample.shuffled(),
        sample_places=pl.DataFrame(places),
        repeats=repeats,
        keys=tuple(keys or ()),
        _ratings=ratings,
        _dates=dates,
    )


def _named_columns(source: Source, **flags: str | Sequence[str] | None) -> Columns:
    def find(flag: str) -> tuple[str, ...]:
        given = flags[flag]
        names = () if given is None or given == "" else [given] if isinstance(given, str | int) else given
        found = (find_column(str(name), source.columns, f"--{flag}", source.questions) for name in names)
        return tuple(dict.fromkeys(found))

    id, rating, date, weight = (next(iter(find(flag)), None) for flag in ("id", "rating", "date", "weight"))
    columns = Columns(
        text=find("text"),
        pros=find("pros"),
        cons=find("cons"),
        id=id,
        rating=rating,
        date=date,
        weight=weight,
        by=find("by"),
    )
    if twice := [name for name in columns.all_text if columns.all_text.count(name) > 1]:
        raise AspectraError(f"The column {twice[0]!r} is given to two of --text, --pros and --cons. Choose one.")
    return columns


def _with_text(columns: Columns, found: ColumnStats, source: Source) -> Columns:
    if not columns.all_text:
        columns = replace(columns, text=_guessed_text(found, source), guessed=("text",))
    if source.paths and (empty := [name for name in columns.all_text if not found.characters[name]]):
        notes.warn(f"There is no text in {listed(empty)}. Check the name given to --text, --pros or --cons.")
    if lacking := [file for kind, files in found.kinds.items() if kind.isdisjoint(columns.all_text) for file in files]:
        notes.warn(
            f"{listed(lacking)}: no column {listed(columns.all_text)}, so these rows have no text. "
            "Give the column one name in all files, or repeat --text for each name."
        )
    return columns


def _guessed_text(found: ColumnStats, source: Source) -> tuple[str, ...]:
    if len(source.columns) == 1:
        if source.paths:
            notes.inform(f"Text column: {source.columns[0]!r} (the only one).")
        return source.columns
    text = guess_text(found.examples, found.characters, source.questions)
    for kind in found.kinds:
        if kind.isdisjoint(text):  # these files name their text otherwise; a column that the others have too is not it
            theirs = {name for other in found.kinds if not other.isdisjoint(text) for name in other}
            own = {name: cells for name, cells in found.examples.items() if name in kind - theirs}
            with suppress(AspectraError):
                text += guess_text(own, found.characters, source.questions)
    return text
