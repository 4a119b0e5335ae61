"""The charts and tables of the section on time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import polars as pl

from aspectra.base.chance import Figure
from aspectra.base.periods import Span, parse_span
from aspectra.report.charts import Axis, Column, LineChart, Reading, figure_in, line_chart, round_up, small_bars
from aspectra.report.statistics.trends import Trends
from aspectra.report.wording import counted, number, percent, percent_range, period_name

MOST_PERIODS = 100  # the latest are drawn
FEWEST_REVIEWS = 10  # a period with fewer has no point: one angry review would be a peak of 100%
Row = dict[str, Any]


@dataclass(frozen=True)
class Timeline:
    periods: list[Row]  # the rows of all aspects together, each with its `name` and `span`
    cells: dict[tuple[str, str], Row]  # by period and aspect
    left_out: int  # periods that are not drawn
    has_thin_periods: bool
    volume: LineChart
    rating: LineChart | None
    complaints: dict[str, LineChart]
    topics: dict[tuple[str, str], list[Column]]  # by kind and name


def timeline(trends: Trends, aspects: Sequence[str], scale: tuple[float, float] | None) -> Timeline | None:
    """None where there are not two periods to draw. Without a scale, the rating is not drawn."""
    every = trends.rows.filter(kind="all").to_dicts()
    periods: list[Row] = [
        row | {"span": span, "name": period_name(span.first, trends.period, short=True)}
        for row in every
        if (span := parse_span(row["period"])) and span.last >= trends.drawn.first and span.first <= trends.drawn.last
    ][-MOST_PERIODS:]
    if len(periods) < 2:
        return None
    is_shown = pl.col("period").is_in([row["period"] for row in periods]) & pl.col("aspect").is_in(aspects)
    cells = {(row["period"], row["aspect"]): row for row in trends.rows.filter(is_shown).iter_rows(named=True)}
    dates = Span(periods[0]["span"].first, periods[-1]["span"].last)
    changed = {change.subject.name: change.span for change in trends.changes if not change.subject.is_topic}
    thick = [row for row in periods if row["base"] >= FEWEST_REVIEWS]

    complaints = {}
    for aspect in aspects if len(thick) > 1 else ():
        readings = [_share(row, cells[row["period"], aspect], "complaint_share", "complaints") for row in thick]
        complaints[aspect] = line_chart(
            readings,
            dates,
            _share_axis([reading.figure for reading in readings]),
            tick=lambda share: f"{100 * share:g}%",
            tip=lambda figure: f"{percent(figure.value)} ({percent_range(figure)}) of {figure.base:,}",
            shaded=changed.get(aspect),
        )
    return Timeline(
        periods=periods,
        cells=cells,
        left_out=len(every) - len(periods),
        has_thin_periods=len(thick) < len(periods),
        volume=_volume(periods, dates),
        rating=_rating(periods, dates, scale, changed.get(None)) if scale else None,
        complaints=complaints,
        topics=_topics(trends, thick, dates) if len(thick) > 2 else {},
    )


def _topics(trends: Trends, periods: list[Row], dates: Span) -> dict[tuple[str, str], list[Column]]:
    by_code = {row["period"]: row for row in periods}
    readings: dict[tuple[str, str], list[Reading]] = {}
    for row in trends.topic_rows.filter(pl.col("period").is_in(by_code), pl.col("reviews") > 0).iter_rows(named=True):
        key = row["kind"], row[row["kind"]]
        readings.setdefault(key, []).append(_share(by_code[row["period"]], row, "share", "reviews"))
    return {key: small_bars(own, dates) for key, own in readings.items()}


def _share_axis(shares: list[Figure]) -> Axis:
    """Tall enough for the usual interval with room to spare, so that noise looks as small as it is."""
    top = max(0.02, 1.15 * max(share.value for share in shares), 1.6 * median(share.high for share in shares))
    return Axis(0, min(round_up(top), 1))


def _reading(period: Row, figure: Figure, reviews: int) -> Reading:
    return Reading(period["span"], period["name"], figure, reviews, period["part_period"])


def _share(period: Row, cell: Row, share: str, count: str) -> Reading:
    return _reading(period, figure_in(cell, share), cell[count])


def _volume(periods: list[Row], dates: Span) -> LineChart:
    return line_chart(
        [_reading(row, Figure.around(row["base"], 0, row["base"]), row["base"]) for row in periods],
        dates,
        Axis(0, round_up(max(10, *(row["base"] for row in periods)))),
        tick=lambda count: f"{count / 1000:g}k" if count >= 1000 else f"{count:g}",
        tip=lambda figure: counted(figure.base, "review"),
    )


def _rating(periods: list[Row], dates: Span, scale: tuple[float, float], shaded: Span | None) -> LineChart | None:
    readings = [
        _reading(row, figure_in(row, "rating"), row["rated"]) for row in periods if row["rated"] >= FEWEST_REVIEWS
    ]
    if len(readings) < 2:
        return None
    values = [reading.figure.value for reading in readings]
    room = max((scale[1] - scale[0]) / 20, median(reading.figure.high - reading.figure.value for reading in readings))
    return line_chart(
        readings,
        dates,
        Axis(max(scale[0], math.floor(min(values) - room)), min(scale[1], math.ceil(max(values) + room))),
        tick=lambda rating: f"{rating:g}",
        tip=lambda figure: f"{number(figure.value)} ({number(figure.low)} to {number(figure.high)})",
        shaded=shaded,
    )
