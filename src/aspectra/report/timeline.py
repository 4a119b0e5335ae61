"""The charts of the section on time."""

import math
from dataclasses import dataclass
from statistics import median
from typing import Any

import polars as pl

from aspectra.base.chance import Figure
from aspectra.base.periods import Span, parse_span
from aspectra.report.charts import Axis, LineChart, Reading, figure_in, line_chart, round_up
from aspectra.report.statistics.contrasts import Contrast
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.trends import Trends
from aspectra.report.wording import counted, number, percent, percent_range, period_name

MOST_PERIODS = 100  # the latest are drawn
FEWEST_REVIEWS = 10  # a period with fewer has no point: one angry review would be a peak of 100%
Row = dict[str, Any]


@dataclass(frozen=True)
class Timeline:
    trends: Trends
    periods: list[Row]  # the rows of all aspects together, each with its `name` and `span`
    scale: tuple[float, float] | None

    def rows_of(self, subject: Subject) -> list[Row]:
        """One for each period."""
        table = self.trends.reason_rows if subject.is_reason else self.trends.rows
        column = subject.kind if subject.is_reason else "aspect"
        is_drawn = pl.col("period").is_in([row["period"] for row in self.periods])
        return table.filter(is_drawn, pl.col(column).eq_missing(subject.name), kind=subject.kind).to_dicts()

    def readings(self, subject: Subject) -> list[Reading]:
        """The share that tells a reason or complains about an aspect. For all aspects together, the rating."""
        value, count = ("share", "reviews") if subject.is_reason else ("complaint_share", "complaints")
        value, count, base = ("rating", "rated", "rated") if subject.kind == "all" else (value, count, "base")
        pairs = zip(self.periods, self.rows_of(subject), strict=True)
        return [_reading(own, figure_in(row, value), row[count]) for own, row in pairs if row[base] >= FEWEST_REVIEWS]

    def chart(self, subject: Subject, change: Contrast | None = None) -> LineChart | None:
        """A change is shaded, and its baseline is a line across, since that may lie before the first point."""
        if len(readings := self.readings(subject)) < 2:
            return None
        figures, is_rating = [one.figure for one in readings], subject.kind == "all"
        values = [figure.value for figure in figures] + ([change.outside.value] if change else [])
        if is_rating and self.scale:
            low, high = self.scale
            room = max((high - low) / 20, median(figure.high - figure.value for figure in figures))
            axis = Axis(max(low, math.floor(min(values) - room)), min(high, math.ceil(max(values) + room)))
        else:  # tall enough for the usual interval with room to spare, so that noise looks as small as it is
            axis = Axis(0, min(round_up(max(0.02, 1.15 * max(values), 1.6 * median(one.high for one in figures))), 1))
        return line_chart(
            readings,
            self._dates,
            axis,
            tick=lambda value: f"{value:g}" if is_rating else f"{100 * value:g}%",
            tip=_rating_tip if is_rating else _share_tip,
            shaded=change.pair.span if change else None,
            baseline=(change.outside.value, baseline_name(change)) if change else None,
        )

    def volume(self) -> LineChart:
        return line_chart(
            [_reading(row, Figure.around(row["base"], 0, row["base"]), row["base"]) for row in self.periods],
            self._dates,
            Axis(0, round_up(max(10, *(row["base"] for row in self.periods)))),
            tick=lambda count: f"{count / 1000:g}k" if count >= 1000 else f"{count:g}",
            tip=lambda figure: counted(figure.base, "review"),
        )

    @property
    def _dates(self) -> Span:
        return Span(self.periods[0]["span"].first, self.periods[-1]["span"].last)


def timeline(trends: Trends | None, scale: tuple[float, float] | None) -> Timeline | None:
    """None where there are not two periods to draw."""
    if not trends:
        return None
    periods: list[Row] = [
        row | {"span": span, "name": period_name(span.first, trends.period)}
        for row in trends.rows.filter(kind="all").to_dicts()
        if (span := parse_span(row["period"])) and span.last >= trends.drawn.first and span.first <= trends.drawn.last
    ]
    return Timeline(trends, periods[-MOST_PERIODS:], scale) if len(periods) > 1 else None


def baseline_name(change: Contrast) -> str:
    value = number(change.outside.value) if change.subject.kind == "all" else percent(change.outside.value)
    return (
        f"{'Before' if change.pair.baseline else 'At other times'}: {value} ({counted(change.outside.base, 'review')})"
    )


def _reading(period: Row, figure: Figure, reviews: int) -> Reading:
    return Reading(period["span"], period["name"], figure, reviews, period["part_period"])


def _rating_tip(figure: Figure) -> str:
    return f"{number(figure.value)} ({number(figure.low)} to {number(figure.high)})"


def _share_tip(figure: Figure) -> str:
    return f"{percent(figure.value)} ({percent_range(figure)}) of {figure.base:,}"
