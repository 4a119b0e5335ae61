"""What sets low ratings apart from high ones, and the low ratings that nothing explains."""

from dataclasses import dataclass

import polars as pl

from aspectra.base.chance import FALSE_ALARM, Figure
from aspectra.base.reasons import KINDS
from aspectra.report.statistics.contrasts import (
    Contrast,
    Pair,
    compare,
    complaint_series,
    first_and_second,
    reason_series,
    widest_first,
)
from aspectra.report.statistics.facts import Facts
from aspectra.report.statistics.weighting import share_figure

FEWEST_IN_BAND = 10


@dataclass(frozen=True)
class LowRatings:
    low: int  # reviews
    high: int
    apart: list[Contrast]  # what the low ones tell more often than the high ones, the widest gap first
    unexplained: int  # low ones with no complaint about an aspect, and no reason other than praise
    unexplained_share: Figure  # of the low ones


def low_ratings(facts: Facts) -> LowRatings | None:
    """None where there are too few."""
    counts = facts.count(pl.col("band").replace_strict({-1: 0, 1: 1}, default=None), 2)
    (low, high), unexplained = counts.reviews, facts.sums(pl.col("is_unexplained"))
    if low[0] < FEWEST_IN_BAND:
        return None
    series = complaint_series(facts, counts) + reason_series(facts, counts, *KINDS)
    found = compare(series, [Pair("low_ratings")], first_and_second, fewest=FEWEST_IN_BAND, false_alarm=FALSE_ALARM)
    apart = widest_first([one for one in found if one.gap > 0 and one.subject.tone != "praise"])
    return LowRatings(int(low[0]), int(high[0]), apart, int(unexplained[0]), share_figure(unexplained, low))
