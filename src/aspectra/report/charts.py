"""Where the marks of a chart go, in percent of its size, so that it fits any screen without scaling its text."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from aspectra.base.chance import Figure
from aspectra.base.periods import Span

_ROUND_STEPS = (1, 2, 3, 4, 5, 6, 8, 10)  # each has a round half


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def holding(cls, figures: Iterable[Figure]) -> "Axis":
        """The shortest axis that holds zero and these intervals."""
        ends = [0.0, *(end for figure in figures for end in (figure.low, figure.high))]
        return cls(min(ends), max(ends))

    def at(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.0
        return round(100 * min(max(share, 0.0), 1.0), 1)


@dataclass(frozen=True)
class Reading:
    """One period's value."""

    span: Span
    name: str
    figure: Figure
    reviews: int  # those that it counts
    is_part: bool


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    tip: str
    reading: Reading


@dataclass(frozen=True)
class LineChart:
    points: list[Point]
    line: str  # SVG paths in a box of 100 by 100
    dashes: str  # the strokes that touch a part period or skip a period
    band: str
    ticks: list[tuple[float, str]]
    shade: tuple[float, float] | None  # where it starts, and its width
    baseline: tuple[float, str] | None  # its height and its value


def figure_in(row: Mapping[str, Any], column: str) -> Figure:
    """A column of a row of shares, with its interval."""
    value, low, high = (row[column + end] or 0.0 for end in ("", "_low", "_high"))
    is_checked = column in (row.get("corrected") or "").split(";")
    return Figure(value, low, high, row["base"], *((row["checks"], row["checked_by"]) if is_checked else ()))


def round_up(value: float) -> float:
    """The next round number, for the top of an axis."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in _ROUND_STEPS if step * power >= value * (1 - 1e-9))


def line_chart(
    readings: Sequence[Reading],
    dates: Span,
    axis: Axis,
    *,
    tick: Callable[[float], str],
    tip: Callable[[Figure], str],
    shaded: Span | None = None,
    baseline: tuple[float, str] | None = None,
) -> LineChart:
    time = Axis(dates.first.toordinal(), dates.last.toordinal() + 1)

    def y(value: float) -> float:
        return round(100 - axis.at(value), 1)

    points = [
        Point(
            x=time.at((reading.span.first.toordinal() + reading.span.last.toordinal() + 1) / 2),
            y=y(reading.figure.value),
            tip=f"{reading.name}{' (part)' if reading.is_part else ''}: {tip(reading.figure)}",
            reading=reading,
        )
        for reading in readings
    ]
    line, dashes = "", ""
    for (earlier, start), (later, end) in pairwise(zip(readings, points, strict=True)):
        stroke = f"M{start.x} {start.y}L{end.x} {end.y}"
        if earlier.is_part or later.is_part or (later.span.first - earlier.span.last).days > 1:
            dashes += stroke
        else:
            line += stroke
    upper = [f"{point.x},{y(reading.figure.high)}" for reading, point in zip(readings, points, strict=True)]
    lower = [f"{point.x},{y(reading.figure.low)}" for reading, point in zip(readings, points, strict=True)]
    ticks = [(y(value), tick(value)) for value in (axis.low, (axis.low + axis.high) / 2, axis.high)]
    shade = None
    if shaded:
        left, right = time.at(shaded.first.toordinal()), time.at(shaded.last.toordinal() + 1)
        shade = left, round(right - left, 1)
    level = baseline and (y(baseline[0]), baseline[1])
    return LineChart(points, line, dashes, " ".join(upper + lower[::-1]), ticks, shade, level)
