"""Figures by period, and the changes in them that exceed chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl
from numpy.typing import NDArray

from aspectra.base.arrays import Mask
from aspectra.base.chance import Figure, Floats, exceeds_chance
from aspectra.base.periods import Span, choose_period, period_code, period_of
from aspectra.errors import AspectraError
from aspectra.report.statistics.contrasts import FEWEST_TELLINGS
from aspectra.report.statistics.counts import Counts, Tally
from aspectra.report.statistics.shares import share_rows, topic_rows
from aspectra.report.statistics.subjects import Subject
from aspectra.report.statistics.topics import ReasonStats
from aspectra.report.statistics.weighting import Scale, mean, mean_figure, mean_gap_z, share, share_figure, share_gap_z

MAX_DAYS = 40_000  # distinct dates; any more count as undated
MAX_PERIODS = 4_000
FEWEST_REVIEWS = 20  # on each side of a change
_STRAY_SHARE = 0.01  # of the reviews at each end of the dates, when they lie far from the others
_OLD_SHARE = 0.05  # at most so many of the oldest reviews are left off the charts,
_THIN, _SQUEEZING = 0.2, 0.2  # where they are this thinly spread against the average, and take this much of the axis
_UNCOVERED_SHARE = 0.05  # of a period's days: reviews that start on the 2nd still make a whole month
_SPELL_PERIODS = (1, 2, 3, 4, 6)  # the lengths of passing changes that are looked for
_SPELL_PENALTY = 4.0  # in z squared: a spell has one more free choice than a step, so it must fit clearly better
# Among a million reviews anything exceeds chance, so a change must also be large enough to matter.
_LEAST_POINTS, _LEAST_FACTOR, _LEAST_TOPIC_FACTOR, _LEAST_OF_SCALE = 0.01, 1.2, 1.5, 0.025


@dataclass(frozen=True)
class Change:
    """A run of periods in which the share of complaints or of a topic, or the rating, differs from all others."""

    subject: Subject  # all aspects together stands for the rating
    span: Span
    is_step: bool  # it lasts to the last period
    inside: Figure
    outside: Figure
    reviews: int  # inside: those that complain, tell the topic, or have a rating
    z: float


@dataclass(frozen=True)
class Trends:
    period: str
    rows: pl.DataFrame  # for each period that has reviews
    topic_rows: pl.DataFrame
    usual: Span  # the dates, less placeholders far from the rest
    drawn: Span  # and less the thin ends that would squeeze a chart
    dated: int
    changes: list[Change]  # the clearest first


def trends(
    by_day: Tally, subjects: Sequence[Subject], topics: Sequence[ReasonStats], period: str | None, scale: Scale | None
) -> Trends | None:
    """by_day is labelled with ISO dates. None if it is empty."""
    days = [date.fromisoformat(label) for label in by_day.labels]
    if not days:
        return None
    reviews = by_day.counts.sizes[: len(days)]
    usual, drawn = _spans(days, reviews)
    chosen = period or choose_period(drawn.days, int(reviews.sum()))
    span_of_day = [period_of(day, chosen) for day in days]
    places = {span: place for place, span in enumerate(sorted(set(span_of_day)))}
    if period and len(places) > MAX_PERIODS:
        raise AspectraError(
            f"--period {period} gives {len(places):,} periods, and the limit is {MAX_PERIODS:,}. "
            "Choose a longer period, or narrow the dates with --since and --until."
        )
    left_over = [-1] * (len(by_day.counts.reviews) - len(days))
    counts = by_day.counts.regroup([places[span] for span in span_of_day] + left_over, len(places))
    first, last = min(days), max(days)
    keys = pl.DataFrame(
        {
            "period": [period_code(span.first, chosen) for span in places],
            "part_period": [_uncovered_share(span, first, last) > _UNCOVERED_SHARE for span in places],
        }
    )
    changes = _changes(counts, list(places), subjects, topics, scale)
    rows = share_rows(counts, subjects, keys, scale)
    return Trends(chosen, rows, topic_rows(counts, topics, keys), usual, drawn, int(reviews.sum()), changes)


def large_in_share(first: Floats, second: Floats, subject: Subject) -> Mask:
    """A reason is rare, so any number of points may matter."""
    lower, higher = np.minimum(first, second), np.maximum(first, second)
    if subject.is_topic:
        return higher >= _LEAST_TOPIC_FACTOR * lower
    return (higher - lower >= _LEAST_POINTS) & (higher >= _LEAST_FACTOR * lower)


def large_in_rating(first: Floats, second: Floats, scale: Scale) -> Mask:
    return np.asarray(np.abs(first - second) >= _LEAST_OF_SCALE * (scale[1] - scale[0]))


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


def _changes(
    counts: Counts, spans: list[Span], subjects: Sequence[Subject], topics: Sequence[ReasonStats], scale: Scale | None
) -> list[Change]:
    """Try every step and every short spell in every series, and keep each series' best if it survives them all."""
    starts, stops = _windows(len(spans))
    is_step = stops == len(spans)

    def split(series: Floats) -> tuple[Floats, Floats]:
        running = np.concatenate([np.zeros_like(series[:1]), series.cumsum(axis=0)])
        inside = running[stops] - running[starts]
        return inside, running[-1] - inside

    complaints = counts.complaints
    series = [(subject, complaints[:, place]) for place, subject in enumerate(subjects[:-1])]
    series += [(subjects[-1], counts.ratings)] if scale else []
    of_topics = [
        (topic.subject, counts.topics[:, place])
        for place, topic in enumerate(topics)
        if topic.subject.tone != "praise" and topic.reviews >= FEWEST_TELLINGS
    ]
    base, other_base = split(counts.reviews)
    changes = []
    for subject, values in series + of_topics:
        inside, outside = split(values)
        if subject.kind == "all" and scale:
            z, matters = mean_gap_z(inside, outside), large_in_rating(mean(inside), mean(outside), scale)
            matters &= np.minimum(inside[:, 0], outside[:, 0]) >= FEWEST_REVIEWS
        else:
            z = share_gap_z(inside, base, outside, other_base)
            matters = large_in_share(share(inside, base), share(outside, other_base), subject)
            matters &= np.minimum(base[:, 0], other_base[:, 0]) >= FEWEST_REVIEWS
        # The aspects and the topics share the allowance equally.
        tests = len(starts) * len(of_topics if subject.is_topic else series) * (2 if of_topics else 1)
        found = np.flatnonzero(matters & exceeds_chance(z, tests))
        if not len(found):
            continue
        best = found[np.argmax((z**2 - _SPELL_PENALTY * ~is_step)[found])]
        if subject.kind == "all" and scale:
            sides = mean_figure(inside[best], scale), mean_figure(outside[best], scale)
        else:
            sides = share_figure(inside[best], base[best]), share_figure(outside[best], other_base[best])
        span = Span(spans[starts[best]].first, spans[stops[best] - 1].last)
        changes.append(Change(subject, span, bool(is_step[best]), *sides, int(inside[best, 0]), float(z[best])))
    return sorted(changes, key=lambda change: -abs(change.z))


def _windows(periods: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each run of periods starts and stops. One that starts at the first is the other side of a step."""
    steps = [(start, periods) for start in range(1, periods)]
    lengths = [length for length in _SPELL_PERIODS if 2 * length <= periods]
    spells = [(start, start + length) for length in lengths for start in range(1, periods - length)]
    windows = np.array(steps + spells, dtype=np.intp).reshape(-1, 2)
    return windows[:, 0], windows[:, 1]
