"""The two sets that `--compare` names: how they differ, and the change in rating split among the aspects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
import polars as pl

from aspectra.base.chance import Figure, Floats, Z, exceeds_chance, ratio, variance
from aspectra.base.reasons import KINDS
from aspectra.errors import AspectraError
from aspectra.report.statistics.contrasts import (
    FEWEST_TELLINGS,
    Contrast,
    Pair,
    Series,
    compare,
    complaint_series,
    rating_series,
    reason_series,
    share_series,
    widest_first,
)
from aspectra.report.statistics.facts import Facts
from aspectra.report.statistics.impact import Regression, predictors
from aspectra.report.statistics.selection import Side, suggest
from aspectra.report.statistics.subjects import Subject, families_of
from aspectra.report.statistics.weighting import effective_moments, varies
from aspectra.report.statistics.writers import with_cautions

_FALSE_ALARM = 0.05  # the usual level: this one question was asked, not searched for
_FEWEST_RATED = 10  # on each side


@dataclass(frozen=True)
class RatingChange:
    ratings: Contrast
    change: Figure
    parts: dict[Subject, Figure]  # of the change, for each aspect that has no parent
    clear: list[Subject]  # those whose part is beyond chance, the largest first
    rest: Figure | None  # what the aspects leave unexplained; None where there are too few reviews to split it


@dataclass(frozen=True)
class Comparison:
    """In each contrast the second side is inside. The widest gaps come first."""

    sides: Sequence[Side]
    reviews: tuple[int, int]
    rating: RatingChange | None  # None too where each side has but one rating, which is then what defines it
    complaints: list[Contrast]
    praise: dict[Subject, Contrast]
    reasons: list[Contrast]


def comparison(facts: Facts, sides: Sequence[Side]) -> Comparison:
    counts = facts.count(pl.col("side"), 2)
    for side, size in zip(sides, counts.sizes, strict=True):
        if not size:
            raise _no_reviews(side, facts)

    def compared(series: list[Series]) -> list[Contrast]:
        pair = Pair("comparison", sides[1].span, sides[0].span)
        found = compare(
            series, [pair], lambda sums: (sums[1:], sums[:1]), fewest=1, false_alarm=_FALSE_ALARM, up_to=inf
        )
        clear = [one for one in found if one.beyond_chance and sides[0].is_in_time]
        checked = {one.subject: one for one in with_cautions(facts, clear, pl.col("side"))}
        return widest_first([checked.get(one.subject, one) for one in found])

    is_rated = facts.scale and counts.ratings[:, 0].min() >= _FEWEST_RATED and varies(counts.ratings)
    praise = compared(share_series(facts.subjects, "praise_share", counts.praise, counts.reviews[:, None]))
    return Comparison(
        sides=sides,
        reviews=(int(counts.sizes[0]), int(counts.sizes[1])),
        rating=_split(facts, compared(rating_series(facts, counts))[0], counts.ratings) if is_rated else None,
        complaints=compared(complaint_series(facts, counts)),
        praise={one.subject: one for one in praise},
        reasons=[one for one in compared(reason_series(facts, counts, *KINDS)) if sum(one.counts) >= FEWEST_TELLINGS],
    )


def _split(facts: Facts, ratings: Contrast, moments: Floats) -> RatingChange:
    """Oaxaca and Blinder's split, with pooled coefficients. The rest is the coefficient of being on the second side.

    An aspect's part is the change in how often it is blamed and praised, times the stars that go with each. Its
    interval allows for chance in both.
    """
    families, rated, plain = families_of(facts.subjects), sum(ratings.counts), effective_moments(moments)
    change = Figure.around(ratings.gap, Z * np.sqrt(np.nansum(ratio(variance(plain), plain[:, 0]))), rated)
    both, second = Regression(2 + 2 * len(families)), Regression(2 + 2 * len(families))
    for add, sides in ((both.add, (0, 1)), (both.add_errors, (0, 1)), (second.add, (1,))):
        for rows in _rated_rows(facts, families, sides):
            add(*rows)
    if not both.is_determined[-1]:
        return RatingChange(ratings, change, {}, [], None)

    grams = both.gram - second.gram, second.gram
    means, freedoms = [gram[0] / gram[0, 0] for gram in grams], np.maximum(plain[:, 0] - 1, 1)
    spreads = [(gram / gram[0, 0] - np.outer(m, m)) / n for gram, m, n in zip(grams, means, freedoms, strict=True)]
    moved, moved_covariance, covariance, parts = means[1] - means[0], spreads[0] + spreads[1], both.covariance, {}
    for place, family in enumerate(families, 1):
        pair = [place, place + len(families)]
        square, stars = np.ix_(pair, pair), both.coefficients[pair]
        spread = stars @ moved_covariance[square] @ stars + moved[pair] @ covariance[square] @ moved[pair]
        parts[family] = Figure.around(stars @ moved[pair], Z * np.sqrt(max(spread, 0)), rated)
    zs = {family: ratio(Z * part.value, part.high - part.value) for family, part in parts.items()}
    clear = [family for family in parts if exceeds_chance(zs[family], len(parts), _FALSE_ALARM)]
    rest = Figure.around(both.coefficients[-1], Z * np.sqrt(max(covariance[-1, -1], 0)), rated)
    return RatingChange(ratings, change, parts, sorted(clear, key=lambda family: -abs(parts[family].value)), rest)


def _rated_rows(facts: Facts, families: Sequence[Subject], sides: Sequence[int]) -> Iterator[list[Floats]]:
    for part in facts.slices(pl.col("side").is_in(sides) & pl.col("rating").is_not_null()):
        x = np.column_stack([predictors(part["verdicts"].to_numpy(), families), part["side"]])
        yield [x, part["rating"].to_numpy(), part["weight"].to_numpy()]


def _no_reviews(side: Side, facts: Facts) -> AspectraError:
    if side.span is None:
        known = [label for group in facts.table.select(pl.col(pl.Categorical)) for label in group.unique().sort()]
        return AspectraError(f"--compare: no review is of {side.name!r}. {suggest(side.name, known) if known else ''}")
    first, last = facts.table["date"].min(), facts.table["date"].max()
    dates = f"The dates run from {first!s} to {last!s}." if first else "No review has a date."
    return AspectraError(f"--compare: no review is from {side.name}. {dates}")
