"""From the counts of a column to the way in which each file's dates and ratings are read."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any

import polars as pl

from aspectra.base import notes
from aspectra.base.options import InputOptions
from aspectra.base.tables import Columns
from aspectra.errors import AmbiguousError, AspectraError
from aspectra.inputs import agreement
from aspectra.inputs.column_stats import DATE, RATING, ColumnStats, Role, is_unreadable
from aspectra.inputs.date_orders import infer_orders
from aspectra.inputs.dates import ORDERS
from aspectra.inputs.guessing import asks_to_recommend
from aspectra.inputs.names import RATING as RATING_WORDS
from aspectra.inputs.names import words_of
from aspectra.inputs.per_file import per_file
from aspectra.inputs.ratings import RatingReading, common_scale, infer_readings
from aspectra.inputs.scales import NPS, parse_scale


@dataclass(frozen=True)
class Values:
    """The dates or the ratings. Each file has its own column for them, and its own way from a reading to a value."""

    role: Role
    columns: Mapping[str, str] = field(default_factory=dict)
    value: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)

    def cells(self, cells: pl.DataFrame, files: pl.Series) -> pl.Series:
        users = defaultdict(list)
        for file in self.columns.keys() & set(files.unique()):
            users[self.columns[file]].append(file)
        own = pl.repeat(None, cells.height, dtype=pl.String, eager=True)
        for name, its_files in users.items():
            own = cells[name].zip_with(files.is_in(its_files), own)
        return own

    def of(self, cells: pl.DataFrame, files: pl.Series) -> pl.Series:
        rows = pl.DataFrame({"file": files, "cell": self.cells(cells, files)}).with_columns(cell=self.role.shortened)
        distinct = rows.drop_nulls().unique()
        values = [(read := self.role.read(cell)) and self.value[file](read) for file, cell in distinct.iter_rows()]
        distinct = distinct.with_columns(value=pl.Series(values, dtype=self.role.dtype))
        return rows.join(distinct, on=["file", "cell"], how="left", maintain_order="left")["value"]


@dataclass(frozen=True)
class Formats:
    dates: Values = Values(DATE)
    ratings: Values = Values(RATING)
    mixes: tuple[agreement.ScaleMix, ...] = ()

    def parsed(self, cells: pl.DataFrame, files: pl.Series) -> pl.DataFrame:
        """The `rating`, the `date` and the `file` of each row."""
        rows = pl.DataFrame(
            {"rating": self.ratings.of(cells, files), "date": self.dates.of(cells, files), "file": files}
        )
        for mix in self.mixes:
            rows = rows.with_columns(rating=mix.mended(rows, cells))
        return rows


def infer_formats(columns: Columns, stats: ColumnStats, options: InputOptions, strict: bool) -> tuple[Columns, Formats]:
    """A named column that allows two readings is an error. A guessed one is left unused, unless it is `strict`."""
    formats = Formats()
    try:
        columns, formats = _with_dates(columns, stats, options)
    except AmbiguousError as doubt:
        if columns.date or (strict and len(stats.source.files) > 1):
            raise
        notes.warn(f"{doubt} Until then no date is used.")
    try:
        return _with_ratings(columns, stats, options, formats)
    except AmbiguousError:
        if columns.rating or strict:
            raise
        return columns, formats


def _with_dates(columns: Columns, stats: ColumnStats, options: InputOptions) -> tuple[Columns, Formats]:
    given = per_file(options.date_order, stats.source.files, "--date-order")
    if unknown := set(given.values()) - set(ORDERS):
        raise AspectraError(f"--date-order is dmy (day first) or mdy (month first), not {min(unknown)!r}.")
    name, own = stats.columns_for(DATE, columns)
    if name is None:
        return columns, Formats()
    files = {file: stats.readings["date", column, file] for file, column in own.items()}
    orders = infer_orders(name, files, given, lambda file, day: stats.examples[own[file], day])
    dates = Values(DATE, own, {file: attrgetter(order) for file, order in orders.items()})
    _warn_of_unread(name, dates, stats, "have the day and the month the other way round")
    return replace(columns, date=name, guessed=columns.guessed + ("date",) * (not columns.date)), Formats(dates)


def _with_ratings(
    columns: Columns, stats: ColumnStats, options: InputOptions, formats: Formats
) -> tuple[Columns, Formats]:
    source, scale = stats.source, options.rating_scale
    typed = per_file(
        "-".join(map(str, scale)) if isinstance(scale, tuple | list) else scale, source.files, "--rating-scale"
    )
    given = {file: parse_scale(text) for file, text in typed.items()}
    name, own = stats.columns_for(RATING, columns)
    if name is None:
        if given:
            raise AspectraError("--rating-scale is given, but no column is clearly the rating. Name it with --rating.")
        return columns, formats
    columns = replace(columns, rating=name, guessed=columns.guessed + ("rating",) * (not columns.rating))
    files = {file: stats.readings["rating", column, file] for file, column in own.items()}
    readings: dict[str, RatingReading] = {}
    for kind, its_files in stats.kinds.items():  # files of one kind share a scale, unless their ratings prove otherwise
        if column := own.get(its_files[0]):
            heading = source.questions.get(column, column), asks_to_recommend(column, kind, source.questions)
            readings |= infer_readings(column, *heading, {file: files[file] for file in its_files}, given)

    def rated(value: Mapping[str, Callable[[Any], Any]], *mixes: agreement.ScaleMix) -> Formats:
        return Formats(formats.dates, Values(RATING, own, value), mixes)

    as_written = rated(dict.fromkeys(own, lambda written: None if written.top else written.value))
    evidence = agreement.Evidence(stats, columns, given)
    readings, mixes = evidence.mixed_scales(as_written.parsed(evidence.cells, evidence.files), readings)
    ends = None if mixes is None else common_scale(name, readings, files)
    formats = rated({file: reading.onto(ends) for file, reading in readings.items()}, *mixes or ())
    if ends:
        evidence.check_direction(formats.parsed(evidence.cells, evidence.files), readings)
    _warn_of_unread(name, formats.ratings, stats, "lie off the scale (see --rating-scale) or stand for no answer")
    is_asked_for = NPS in typed.values() or (given and not words_of(name) & RATING_WORDS)
    is_nps = is_asked_for or asks_to_recommend(name, source.columns, source.questions)
    return replace(columns, rating_scale=ends, no_nps=ends == (0, 10) and not is_nps), formats


def _warn_of_unread(column: str, values: Values, stats: ColumnStats, if_readable: str) -> None:
    role, filled, counts, examples = values.role.name, 0, Counter[str](), dict[str, str]()
    for file, own in values.columns.items():
        for reading, count in stats.readings[role, own, file].items():
            filled += count
            if values.value[file](reading) is None:
                counts[cause := "could not be read" if is_unreadable(reading) else if_readable] += count
                examples.setdefault(cause, stats.examples[own, reading])
    if causes := [f"{count:,} {cause}, such as {examples[cause]!r}" for cause, count in counts.items()]:
        notes.warn(f"Of {filled:,} {role}s in {column!r}, {'; '.join(causes)}. They are left empty.")
    elif not filled:
        notes.warn(f"The {role} column {column!r} is empty. Name another with --{role}.")
