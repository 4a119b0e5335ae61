"""Figures by period, the changes in them that exceed chance, and which way each problem is going."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from math import inf, log, sqrt

import numpy as np
import polars as pl
from numpy.typing import NDArray

from aspectra.base.chance import FALSE_ALARM, Floats
from aspectra.base.periods import Span, choose_period, period_code, period_of
from aspectra.errors import AspectraError
from aspectra.report.statistics.contrasts import (
    Contrast,
    Pair,
    Series,
    clearest_first,
    compare,
    complaint_series,
    rating_series,
    reason_series,
)
from aspectra.report.statistics.facts import Facts
from aspectra.report.statistics.reasons import ReasonStats
from aspectra.report.statistics.shares import reason_rows, share_rows
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.writers import FEW_EARLY, with_cautions

RISING, FALLING, FLAT, TOO_FEW = "rising", "falling", "flat", "too few to tell"
MAX_PERIODS = 4_000
FEWEST_REVIEWS = 20  # on each side of a change
_STRAY_SHARE = 0.01  # of the reviews at each end of the dates, when they lie far from the others
_OLD_SHARE = 0.05  # at most so many of the oldest reviews are left off the charts,
_THIN, _SQUEEZING = 0.2, 0.2  # where they are this thinly spread against the average, and take this much of the axis
_UNCOVERED_SHARE = 0.05  # of a period's days: reviews that start on the 2nd still make a whole month
_SPELL_PERIODS = (1, 2, 3, 4, 6)  # the lengths of passing changes that are looked for
_SPELL_PENALTY = 4.0  # in z squared: a spell has one more free choice than a step, so it must fit clearly better
_LATELY = {7: 365, 30: 365, 91: 365, 365: 1096}  # the last so many days, against at most so many before them
# Bounds on how often pure noise gives a change lately that is called clear, and one that is called doubtful. The
# windows overlap and the counts are small, so the true rates are far lower; benchmarks/lately.py measures them.
_CLEAR, _DOUBTFUL = 0.1, 0.5
_HALVES_Z = 2.58  # one problem in 100 moves so far by chance, so among the top five about one report in 20 has one
_MOVED, _LEVEL = 1.2, 1.5  # the least factor of a move, and the most of a flat share


@dataclass(frozen=True)
class Trend:
    direction: str
    contrast: Contrast  # that it rests on


@dataclass(frozen=True)
class Trends:
    period: str
    rows: pl.DataFrame  # for each period that has reviews
    reason_rows: pl.DataFrame
    usual: Span  # the dates, less placeholders far from the rest
    drawn: Span  # and less the thin ends, which would squeeze a chart and are no baseline for a change
    dated: int
    changes: list[Contrast]  # each subject's best step, which has a baseline, or passing spell; the clearest first
    lately: list[Contrast]  # each subject's clearest; one that is not beyond chance is doubtful
    directions: dict[Subject, Trend]  # empty where the reviews are too few, or all of one day


def trends(facts: Facts, reasons: Sequence[ReasonStats], period: str | None) -> Trends | None:
    """None if no review has a date."""
    days, sizes = facts.table.drop_nulls("date").group_by("date").len().sort("date")
    if days.is_empty():
        return None
    usual, drawn = _spans(days.to_list(), sizes.to_numpy().astype(float))
    chosen = period or choose_period(drawn.days, int(sizes.sum()))
    periods = sorted({period_of(day, chosen) for day in days})
    if period and len(periods) > MAX_PERIODS:
        raise AspectraError(
            f"--period {period} gives {len(periods):,} periods, and the limit is {MAX_PERIODS:,}. "
            "Choose a longer period, or narrow the dates with --since and --until."
        )
    counts = facts.count(_place_among([span.first for span in periods]), len(periods))
    keys = pl.DataFrame(
        {
            "period": [period_code(span.first, chosen) for span in periods],
            "part_period": [_uncovered_share(span, days[0], days[-1]) > _UNCOVERED_SHARE for span in periods],
        }
    )
    middle = days[int(np.searchsorted(sizes.to_numpy().cumsum(), int(sizes.sum()) / 2))]
    charted = [span for span in periods if span.last >= drawn.first and span.first <= drawn.last]
    time = _Time(facts, [*_steps_and_spells(charted), *_last_days(drawn), *_halves(drawn, middle)])
    changes, lately = time.changes(), time.lately()
    rows, of_reasons = share_rows(counts, facts.subjects, keys, facts.scale), reason_rows(counts, reasons, keys)
    directions = time.directions(changes, lately)
    return Trends(chosen, rows, of_reasons, usual, drawn, int(sizes.sum()), changes, lately, directions)


class _Time:
    """Counts the reviews once, between all the ends of some pairs of spans, and compares those pairs."""

    def __init__(self, facts: Facts, pairs: Sequence[Pair]) -> None:
        self._facts, self._pairs = facts, pairs
        ends = {end for pair in pairs for span in (pair.span, pair.baseline) if span for end in _ends(span)}
        self._edges = sorted({1} | ends - {date.max.toordinal() + 1})
        counts = facts.count(_place_among([date.fromordinal(edge) for edge in self._edges]), len(self._edges))
        self._aspects = complaint_series(facts, counts) + rating_series(facts, counts)
        self._reasons = reason_series(facts, counts, "complaint", "request")

    def changes(self) -> list[Contrast]:
        families = [series for series in (self._aspects, self._reasons) if series]
        found = [one for series in families for one in self._compare("change", series, FALSE_ALARM / len(families))]
        found.sort(key=lambda one: _SPELL_PENALTY * (one.pair.baseline is None) - round(one.z**2, 9))
        return self._first_of_each(found)

    def lately(self) -> list[Contrast]:
        """Good news can wait until it is clear, and has lasted more than a week."""
        found = self._compare("lately", self._aspects + self._reasons, _CLEAR, _DOUBTFUL)
        return self._first_of_each([one for one in found if one.is_worse or (one.beyond_chance and _days(one) > 7)])

    def directions(self, changes: Sequence[Contrast], lately: Sequence[Contrast]) -> dict[Subject, Trend]:
        """A clear change lately decides, or a lasting step. Else the later half of the reviews against the earlier."""
        news = {one.subject: one for one in lately if one.beyond_chance and one.caution != FEW_EARLY}
        for step in (one for one in changes if one.pair.baseline and one.caution != FEW_EARLY):
            if step.z / news.setdefault(step.subject, step).z > 1:
                news[step.subject] = step
        found = {subject: Trend(RISING if one.z > 0 else FALLING, one) for subject, one in news.items()}
        shares = [one for one in self._aspects + self._reasons if not one.scale and one.subject not in news]
        halves = [one for one in self._compare("trend", shares, 0, inf) if _is_enough(one)]
        # A spell that has passed would tilt the halves.
        spells = {one.subject for one in changes if not one.pair.baseline}
        trends = [Trend(_direction(one, one.subject in spells), one) for one in halves]
        moved = [one.contrast for one in trends if one.direction in (RISING, FALLING)]
        checked = {one.subject: one for one in with_cautions(self._facts, moved)}
        return found | {
            one.contrast.subject: replace(one, contrast=checked.get(one.contrast.subject, one.contrast))
            for one in trends
        }

    def _first_of_each(self, contrasts: Sequence[Contrast]) -> list[Contrast]:
        firsts = {one.subject: one for one in reversed(contrasts) if one.is_large}
        return with_cautions(self._facts, clearest_first([one for one in contrasts if firsts.get(one.subject) is one]))

    def _compare(self, kind: str, series: Sequence[Series], false_alarm: float, up_to: float = 0) -> list[Contrast]:
        pairs, whole = [pair for pair in self._pairs if pair.kind == kind], Span(date.min, date.max)
        spans = [[*_ends(pair.span or whole), *_ends(pair.baseline or whole)] for pair in pairs]
        start, stop, first, last = np.searchsorted(self._edges, np.reshape(spans, (-1, 4))).T
        is_spell = np.array([pair.baseline is None for pair in pairs])[:, None]

        def split(sums: Floats) -> tuple[Floats, Floats]:
            running = np.concatenate([np.zeros_like(sums[:1]), sums.cumsum(axis=0)])
            inside = running[stop] - running[start]
            return inside, running[last] - running[first] - inside * is_spell

        return compare(series, pairs, split, fewest=FEWEST_REVIEWS, false_alarm=false_alarm, up_to=up_to)


def _days(contrast: Contrast) -> int:
    return contrast.pair.span.days if contrast.pair.span else 0


def _is_enough(halves: Contrast) -> bool:
    return min(halves.inside.base, halves.outside.base) >= FEWEST_REVIEWS


def _direction(halves: Contrast, has_spell: bool) -> str:
    """Flat takes evidence too: a 90% range of the ratio that holds neither a half nor a double."""
    lower, higher = sorted((halves.inside.value, halves.outside.value))
    if abs(halves.z) >= _HALVES_Z and higher >= _MOVED * lower:
        return TOO_FEW if has_spell else RISING if halves.z > 0 else FALLING
    if higher >= _LEVEL * lower:
        return TOO_FEW
    error = sqrt(sum((1 - lower) / count for count in halves.counts))
    return FLAT if log(higher / lower) + 1.645 * error < log(2) else TOO_FEW


def _steps_and_spells(periods: Sequence[Span]) -> Iterator[Pair]:
    """A spell that starts with the first period is the other side of a step."""
    first, last = periods[0].first, periods[-1].last
    for span in periods[1:]:
        yield Pair("change", Span(span.first, last), Span(first, span.first - timedelta(1)))
    for length in _SPELL_PERIODS:
        for start in range(1, len(periods) - length) if 2 * length <= len(periods) else ():
            yield Pair("change", Span(periods[start].first, periods[start + length - 1].last))


def _last_days(dates: Span) -> Iterator[Pair]:
    for length, reach in _LATELY.items():
        if dates.days - length >= length / 2:
            start = dates.last - timedelta(length - 1)
            before = Span(start - timedelta(min(reach, dates.days - length)), start - timedelta(1))
            yield Pair("lately", Span(start, dates.last), before)


def _halves(dates: Span, middle: date) -> Iterator[Pair]:
    if dates.days > 1:
        end = max(dates.first, min(middle, dates.last - timedelta(1)))
        yield Pair("trend", Span(end + timedelta(1), dates.last), Span(dates.first, end))


def _ends(span: Span) -> tuple[int, int]:
    return span.first.toordinal(), span.last.toordinal() + 1


def _place_among(firsts: Sequence[date]) -> pl.Expr:
    """For each review, the last of these days that is not after its own."""
    day = pl.col("date")
    return pl.when(day.is_not_null()).then(pl.lit(pl.Series(firsts)).search_sorted(day, "right").cast(pl.Int64) - 1)


def _uncovered_share(span: Span, first: date, last: date) -> float:
    return 1 - Span(max(span.first, first), min(span.last, last)).days / span.days


def _spans(days: list[date], reviews: Floats) -> tuple[Span, Span]:
    """Placeholders such as 1970-01-01 should not turn a year of reviews into one point of a chart."""
    ordinals = np.array([day.toordinal() for day in days])
    low, high = np.quantile(ordinals, [_STRAY_SHARE, 1 - _STRAY_SHARE], weights=reviews, method="inverted_cdf")
    reach = max(high - low, 31)
    near = np.flatnonzero((ordinals >= low - reach) & (ordinals <= high + reach))
    near = near[np.argsort(ordinals[near])]
    ordinals, reviews = ordinals[near], reviews[near]
    start = _thin_start(ordinals, reviews, _OLD_SHARE)
    stop = len(near) - _thin_start(-ordinals[start:][::-1], reviews[start:][::-1], _STRAY_SHARE)
    return Span(days[near[0]], days[near[-1]]), Span(days[near[start]], days[near[stop - 1]])


def _thin_start(ordinals: NDArray[np.int64], reviews: Floats, most: float) -> int:
    """How many of the first days hold few reviews and take much of the axis."""
    of_axis = (ordinals - ordinals[0]) / max(ordinals[-1] - ordinals[0], 1)
    of_reviews = (reviews.cumsum() - reviews) / reviews.sum()
    best = int(np.argmax(np.where(of_reviews <= most, of_axis - of_reviews / _THIN, -1)))
    return best if of_axis[best] >= _SQUEEZING else 0
