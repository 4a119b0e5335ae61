"""Whether a change over time may only be a change in who wrote."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from aspectra.base.arrays import Indices
from aspectra.base.chance import Floats, Z, ratio
from aspectra.report.statistics.contrasts import Contrast
from aspectra.report.statistics.facts import Facts

FEW_EARLY = "few early reviews"  # any other caution is the name of a column
# In shares of variance. A column has shifted if it tells this much about which set a review is in. One that tells
# this much about the rating is a verdict, and one that tells this much about the date is a calendar: not a trait.
_SHIFTED, _VERDICT, _CALENDAR = 0.05, 0.25, 0.8
_FEW, _SPARSE = 0.1, 0.2  # a baseline with under this share of the reviews, and of the later reviews a day
_VERY_FEW = 0.04  # or with under this share, however fast they came


def with_cautions(facts: Facts, contrasts: Sequence[Contrast], is_inside: pl.Expr | None = None) -> list[Contrast]:
    """`is_inside` is null for the reviews of neither set. Without it, the sets are the days of each contrast."""
    traits = {name: f"trait_{place}" for place, name in enumerate(facts.traits)} if contrasts else {}
    for values, most in ((pl.col("rating"), _VERDICT), (pl.col("date").rank(), _CALENDAR)):
        traits = {name: own for name, own in traits.items() if _explained(*_arrays(facts, own, values)) < most}

    def caution(one: Contrast) -> str | None:
        sets = _in_days(one) if is_inside is None else is_inside
        shifted = (name for name, own in traits.items() if _accounts_for(*_arrays(facts, own, sets, value(one))))
        return next(shifted, FEW_EARLY if _has_thin_baseline(one) else None)

    def value(one: Contrast) -> pl.Expr:
        return facts.value_of(one.subject)

    return [replace(one, caution=caution(one)) for one in contrasts]


def _in_days(contrast: Contrast) -> pl.Expr:
    span, baseline, day = contrast.pair.span, contrast.pair.baseline, pl.col("date")
    assert span
    inside = day.is_between(span.first, span.last)
    return pl.when(inside | day.is_between(baseline.first, baseline.last)).then(inside) if baseline else inside


def _has_thin_baseline(contrast: Contrast) -> bool:
    """The few who wrote before everyone else did are seldom like them."""
    span, baseline, later, early = contrast.pair.span, contrast.pair.baseline, contrast.inside, contrast.outside
    if not (span and baseline):
        return False
    is_sparse = early.base / baseline.days < _SPARSE * later.base / span.days
    return early.base < (_FEW if is_sparse else _VERY_FEW) * (early.base + later.base)


def _accounts_for(trait: Indices, weights: Floats, sets: Floats, values: Floats) -> bool:
    """Whether the trait has shifted, and among writers who share it the gap is halved or no longer clear.

    That gap is the coefficient of a regression with a fixed effect for each value, with a robust score test.
    """
    if not _explained(trait, weights, sets) >= _SHIFTED:
        return False
    (x, y), (own_x, own_y) = ([_residuals(by, weights, one) for one in (sets, values)] for by in (0 * trait, trait))
    gap, scores = ratio(weights @ (x * y), weights @ x**2), weights * own_x * own_y
    own_gap, z = ratio(scores.sum(), weights @ own_x**2), ratio(scores.sum(), np.sqrt(scores @ scores))
    return not (ratio(own_gap, gap) >= 0.5 and abs(z) >= Z)


def _explained(trait: Indices, weights: Floats, values: Floats) -> float:
    """The share of the values' variance that goes with the trait, less what chance gives (adjusted R²)."""
    within, total = (weights @ _residuals(by, weights, values) ** 2 for by in (trait, 0 * trait))
    freedom = ratio(len(values) - 1, len(values) - np.count_nonzero(np.bincount(trait)))
    return float(np.nan_to_num(1 - ratio(within, total) * freedom))


def _residuals(trait: Indices, weights: Floats, values: Floats) -> Floats:
    return values - ratio(np.bincount(trait, weights * values), np.bincount(trait, weights))[trait]


def _arrays(facts: Facts, trait: str, *values: pl.Expr) -> list[np.ndarray]:
    """The trait, the weights and the values, of the reviews that have them all."""
    numbers = (one.cast(pl.Float64).alias(str(place)) for place, one in enumerate(values))
    return [column.to_numpy() for column in facts.table.select(trait, "weight", *numbers).drop_nulls()]
