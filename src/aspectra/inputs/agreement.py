"""Ratings must agree with the text: overall, in each file, in each group and over time.

The text is scored by the bundled n-gram sentiment, on a sample. That takes no download and a fraction of a second.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist

import numpy as np
import polars as pl

from aspectra.base import notes
from aspectra.base.conditions import as_label, folded
from aspectra.base.tables import Columns
from aspectra.components.sentiment.polarity import review_polarity
from aspectra.errors import AmbiguousError
from aspectra.inputs.column_stats import ColumnStats
from aspectra.inputs.per_file import for_file
from aspectra.inputs.ratings import RatingReading, reaches_its_top
from aspectra.inputs.scales import Ends

_SCORED_ROWS, _SCORED_OF_A_FILE = 3_000, 100
_FEWEST = 8  # ratings, of which anything is concluded
_FALSE_ALARM = 0.005  # the chance that ratings which have nothing to do with the text seem to oppose it
_OPPOSED = -0.3  # a correlation; that of a sound export is above 0
_STRETCH_CHANCE, _GROUP_CHANCE = 1e-6, 1e-3  # below these, rows without a high rating are no coincidence
_HALFWAY = 0.5  # from the texts with low ratings to those with high ones

_RATING, _DATE, _FILE, _GROUP, _POLARITY = map(pl.col, ("rating", "date", "file", "group", "polarity"))


@dataclass(frozen=True)
class ScaleMix:
    """Rows on another scale than the rest of their file. Their ratings are multiplied by `factor`, or left empty."""

    rows: pl.Expr  # of `rating`, `date`, `file`, and the label in `column` as `group`
    factor: float | None = None
    column: str | None = None

    def mended(self, parsed: pl.DataFrame, cells: pl.DataFrame) -> pl.Series:
        rows = _with_group(parsed, cells[self.column]) if self.column else parsed
        return rows.select(pl.when(self.rows).then(_RATING * self.factor).otherwise(_RATING)).to_series()


class Evidence:
    """A sample of the rows. `given` are the scales that the user has named, by file."""

    def __init__(self, stats: ColumnStats, columns: Columns, given: Mapping[str, Ends]) -> None:
        self.cells, self.files = stats.sample.cells, stats.sample.places["source"]
        self._stats, self._columns, self._given = stats, columns, given
        self._groups = [name for name in stats.groups(columns) if name != columns.rating]
        self._where = f"The rating column {columns.rating!r}"

    def check_direction(self, parsed: pl.DataFrame, readings: Mapping[str, RatingReading]) -> None:
        """Stop if higher ratings go with angrier texts. Where the user has named the scale, only warn."""
        if parsed["rating"].count() < _FEWEST:
            return
        rows, texts = parsed.with_columns(polarity=self._polarity), self._columns.all_text
        rows = rows.with_columns(text=self.cells.select(pl.struct(texts).hash()).to_series())
        parts = pl.concat(
            _with_group(rows, labels)
            .filter(pl.struct("group", "text").is_first_distinct(), _RATING.is_not_null(), _POLARITY.is_not_null())
            .group_by("group")
            .agg(pl.first("file"), pl.len(), r=pl.corr(_RATING, _POLARITY), place=pl.lit(place))
            for place, labels in enumerate(
                [self.files.str.head(0), self.files, *map(self.cells.get_column, self._groups)]
            )
        ).filter(pl.col("len") >= _FEWEST, pl.col("r").is_not_nan())
        z = pl.col("r") * (pl.col("len") - 1).sqrt()  # as in a permutation test
        bound = NormalDist().inv_cdf(_FALSE_ALARM / max(parts.height, 1))
        if (opposed := parts.filter(pl.col("r") < _OPPOSED, z < bound).sort(z, "place")).is_empty():
            return
        label, file, _, _, place = opposed.row(0)
        low, high = readings[file].scale or (1, 5)
        turned, kept = f"{high:g}-{low:g}", f"{low:g}-{high:g}"
        part, fix = f" of {self._stats.source.name}", f"give --rating-scale {turned}"
        if place == 1:
            part, fix = f" of {file}", f"give {for_file('--rating-scale', file, turned)}"
        elif place:
            part, fix = f", where {self._groups[place - 2]!r} is {label!r},", "analyse those rows apart, with --where"
        cause = f"{self._where}{part} runs against the text: the better the rating, the worse the review reads."
        if file not in self._given:
            raise AmbiguousError(
                f"{cause} If {low:g} is the best, {fix}. If the ratings are right, give --rating-scale {kept}."
            )
        notes.warn(f"{cause} Check --rating-scale.")

    def mixed_scales(
        self, written: pl.DataFrame, readings: Mapping[str, RatingReading]
    ) -> tuple[dict[str, RatingReading], list[ScaleMix] | None]:
        """The readings, with the rows that are on another scale. None for those, if they cannot be told apart."""
        mended, mixes = dict(readings), []
        for low, high in {reading.scale for reading in readings.values() if reading.scale}:
            files = [file for file, reading in readings.items() if reading.scale == (low, high)]
            top = max(high, 10)  # a few ratings of ten points pass for strays beside five
            rows = written.with_columns(rating=pl.when(_FILE.is_in(files), _RATING.is_between(low, top)).then(_RATING))
            for shorter in (limit for limit in (5, 10) if 2 * limit <= top and (rows["rating"] > limit).any()):
                rows = rows.with_columns(polarity=self._polarity, row=self._stats.sample.places["row"])
                named = high if files[0] in self._given else None
                if found := self._period(rows, shorter, top, named) or self._group(rows, shorter, top, named):
                    mixes.append(replace(found[0], rows=found[0].rows & _FILE.is_in(files)))
                    mended |= {file: replace(readings[file], scale=(low, found[1])) for file in files}
                    break
                if high == top and any(_opening_runs(rows.drop_nulls("rating").sort("row"), shorter, top)):
                    notes.warn(
                        f"{self._where} changes its scale part way: no rating is above {shorter} in the first or the "
                        "last rows. No finding is built on it. Put the ratings on one scale, or split the file."
                    )
                    return mended, None
        return mended, mixes

    def _period(
        self, rows: pl.DataFrame, shorter: int, top: float, named: float | None
    ) -> tuple[ScaleMix, float] | None:
        """The rows of one day stay in random order, since an export may have sorted them by rating."""
        dated = rows.drop_nulls(["rating", "date"]).sort("date", maintain_order=True)
        for is_opening, length in zip((True, False), _opening_runs(dated, shorter, top), strict=False):
            if length:
                day = dated["date"][length if is_opening else -length - 1]
                is_shorter = (_DATE < day) if is_opening else (_DATE > day)  # noqa: SIM300
                used = named or (shorter if 2 * length >= dated.height else top)
                notes.warn(
                    f"{self._where} changes its scale part way: no rating is above {shorter} "
                    f"{'before' if is_opening else 'after'} {day}. Only the ratings of the time with {used:g} points "
                    "are used. --rating-scale picks the others."
                )
                return ScaleMix(is_shorter != (used == shorter)), used
        return None

    def _group(
        self, rows: pl.DataFrame, shorter: int, top: float, named: float | None
    ) -> tuple[ScaleMix, float] | None:
        """A bad branch has no high rating either, so here the text must show the scale."""
        for column in self._groups if named in (None, top) else ():
            grouped = _with_group(rows, self.cells[column]).drop_nulls("rating")
            is_short = (_RATING.max().over("group") <= shorter) & (pl.len().over("group") >= _FEWEST)
            short = grouped.select(is_short).to_series()
            if _how_high(grouped, short, shorter, top, _GROUP_CHANCE)[0] > _HALFWAY:
                labels = grouped["group"].filter(short).unique().sort().to_list()
                notes.warn(
                    f"{self._where} has two scales: where {column!r} is {' or '.join(map(repr, labels))}, {shorter} is "
                    f"the best. Those ratings are put on {top:g} points, in proportion."
                )
                return ScaleMix(_GROUP.is_in(labels) & (shorter >= _RATING), top / shorter, column), top
        return None

    @cached_property
    def _polarity(self) -> pl.Series:
        """Null where it is unknown. Cons alone say little, since the best reviews have "nothing" there."""
        place = pl.int_range(pl.len())
        chosen = (place < _SCORED_ROWS) | (place.over("source") < _SCORED_OF_A_FILE)
        is_scored = self.files.to_frame().select(chosen).to_series()
        texts = self.cells.select(pl.when(is_scored).then(name) for name in self._columns.all_text)
        scores = review_polarity(texts) if texts.width > len(self._columns.cons) else np.full(self.cells.height, np.nan)
        return pl.Series(scores, nan_to_null=True)


def _with_group(rows: pl.DataFrame, labels: pl.Series) -> pl.DataFrame:
    return rows.with_columns(group=labels).with_columns(folded(as_label(_GROUP)))


def _opening_runs(rows: pl.DataFrame, shorter: int, top: float) -> Iterator[int]:
    """From each end: the number of ratings before the first above `shorter`, if they are on that scale; else 0."""
    for ordered in () if rows["rating"].is_sorted() or rows["rating"].reverse().is_sorted() else (rows, rows.reverse()):
        short = (ordered["rating"] > shorter).cum_sum() == 0
        yield int(short.sum()) if _how_high(ordered, short, shorter, top, _STRETCH_CHANCE)[1] > _HALFWAY else 0


def _how_high(rows: pl.DataFrame, short: pl.Series, shorter: int, top: float, chance: float) -> tuple[float, float]:
    """A range for how the best ratings of the `short` rows read: 0 is like low ratings, and 1 like high ones.

    It is 0 if these rows may lack a rating above `shorter` by chance.
    """
    count, rest, highs = int(short.sum()), int((~short).sum()), int((rows["rating"] > shorter).sum())
    log_chance = sum(math.log((rest - drawn) / (rest + count - drawn)) for drawn in range(highs))
    if count < _FEWEST or log_chance > math.log(chance):
        return 0.0, 0.0
    if not reaches_its_top(dict(rows["rating"].filter(short).value_counts().iter_rows()), shorter):
        return 0.0, 0.0
    is_best = short & (rows["rating"] >= 0.8 * shorter)
    low, best, high = (
        rows.filter(which)["polarity"].drop_nulls().to_numpy()
        for which in (~is_best & (rows["rating"] <= shorter), is_best, rows["rating"] >= 0.8 * top)
    )
    if min(map(len, (low, best, high))) < 3 or (gap := high.mean() - low.mean()) < 1e-3:
        return -math.inf, math.inf
    error = math.sqrt(best.var() / len(best) + (low.var() / len(low) + high.var() / len(high)) / 4)
    # Where only these rows have low ratings, they may have been picked by their ratings, as detractors are.
    margin = (2 if (rows["rating"].filter(~short) <= shorter).any() else 4) * error
    return (best.mean() - low.mean() - margin) / gap, (best.mean() - low.mean() + margin) / gap
