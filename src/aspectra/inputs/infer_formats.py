"""From the findings of a survey to the way in which each file's dates and ratings are read."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from aspectra.base import notes
from aspectra.base.tables import Columns
from aspectra.errors import AspectraError
from aspectra.inputs import date_orders, ratings
from aspectra.inputs.column_stats import ColumnStats
from aspectra.inputs.ratings import RatingReading
from aspectra.inputs.scale_changes import ScaleChange, change_by_date, change_by_row
from aspectra.inputs.scales import Ends, TwoScalesError
from aspectra.inputs.values import Dates, Ratings

_LEAST_RATED = 20  # rows of a file, for a change of its scale to show


def with_date(
    columns: Columns, found: ColumnStats, given: Mapping[str, str], *, must_settle: bool
) -> tuple[Columns, Dates]:
    """Without `must_settle`, a guessed column that allows two readings is left unused."""
    name, own = found.columns_for("date", columns)
    if name is None:
        return columns, Dates()
    files = {file: found.dates[column].files[file] for file, column in own.items()}
    try:
        orders = date_orders.settle_orders(name, files, given)
    except date_orders.TwoOrdersError as doubt:
        if columns.date or must_settle:
            raise
        notes.warn(f"{doubt} Until then no date is used.")
        return columns, Dates()
    if not columns.date:
        notes.inform(f"Date column: {name!r} (guessed; --date names another).")
        columns = replace(columns, date=name, guessed=(*columns.guessed, "date"))
    date_orders.warn_of_unread(name, files, orders)
    return columns, Dates(own, orders)


def with_rating(
    columns: Columns, found: ColumnStats, given: Mapping[str, Ends], dates: Dates, *, must_settle: bool
) -> tuple[Columns, Ratings]:
    """Without `must_settle`, a guessed column that allows two readings gets no scale."""
    name, own = found.columns_for("rating", columns)
    if name is None:
        if given:
            raise AspectraError("--rating-scale is given, but no column is clearly the rating. Name it with --rating.")
        return columns, Ratings()
    is_named = columns.rating is not None
    columns = replace(columns, rating=name, guessed=columns.guessed + ("rating",) * (not is_named))
    files = {file: found.ratings[column].files[file] for file, column in own.items()}
    kinds = {file: kind for kind, its_files in found.kinds.items() for file in its_files}
    try:
        readings = ratings.settle_ratings(name, files, kinds, given)
    except TwoScalesError:
        if is_named or must_settle:
            raise
        return columns, Ratings()
    changes, is_mixed = _scale_changes(name, Ratings(own, readings), found, dates)
    for file, (change, is_mostly_shorter) in changes.items():
        scale = readings[file].scale
        if scale and file not in given:
            top = change.shorter if is_mostly_shorter else max(scale[1], 2 * change.shorter)
            readings[file] = replace(readings[file], scale=(scale := (scale[0], float(top))))
        notes.warn(
            f"The rating column {name!r}{f' of {file}' * (len(files) > 1)} changes its scale part way: {change}. Only "
            f"the ratings of the time with {scale and scale[1]:g} points are used. --rating-scale picks the others."
        )
    scale = None if is_mixed else ratings.common_scale(name, readings, files)
    ratings.warn_of_unread(name, readings, files, found.ratings[name].unreadable_example)
    ends = f", from {scale[0]:g} to {scale[1]:g}" if scale else ""
    if not is_named:
        notes.inform(f"Rating column: {name!r}{ends} (guessed; --rating and --rating-scale name others).")
    elif scale and not given:
        notes.inform(f"Rating column: {name!r}{ends} (--rating-scale names another scale).")
    read = Ratings(own, readings, scale and scale[1], {file: change for file, (change, _) in changes.items()})
    return replace(columns, rating_scale=scale), read


def _scale_changes(
    name: str, read: Ratings, found: ColumnStats, dates: Dates
) -> tuple[dict[str, tuple[ScaleChange, bool]], bool]:
    """The files whose scale changes on some day, each with whether most of its ratings are on the shorter one.

    Also whether some file changes its scale with no date to tell where.
    """
    cells = found.rated.in_input_order()
    files = cells[found.file_column]
    as_written = Ratings(read.columns, dict.fromkeys(read.readings, RatingReading(None))).of(cells, files, dates)
    rated = pl.DataFrame({"file": files, "rating": as_written, "date": dates.of(cells, files)}).drop_nulls("rating")
    rated = rated.filter(pl.len().over("file") >= _LEAST_RATED, pl.col("rating").max().over("file") > 5)
    changes = {}
    for (file,), rows in rated.partition_by("file", as_dict=True).items():
        scale = read.readings[file].scale
        if scale is None or any(written.top for written in found.ratings[read.columns[file]].files[file]):
            continue
        top = max(scale[1], 10)
        rows = rows.filter(pl.col("rating").is_between(scale[0], top))
        if change := change_by_date(rows["rating"], rows["date"], top):
            changes[file] = change, 2 * int(change.is_shorter(rows["date"]).sum()) >= rows["date"].count()
        elif stretch := change_by_row(rows["rating"], scale[1]):
            notes.warn(
                f"The rating column {name!r}{f' of {file}' * (len(read.columns) > 1)} changes its scale part way: "
                f"{stretch}. No finding is built on it. Put the ratings on one scale, or split the file."
            )
            return {}, True
    return changes, False
