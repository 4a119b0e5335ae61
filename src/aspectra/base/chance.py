"""Intervals, and tests of whether a difference exceeds chance."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, xlogy

Floats = NDArray[np.float64]
Z = 1.959964  # every interval of chance is a 95% one
# The chance that a family of tests (rating impact, changes in time, group differences) reports anything in pure noise.
FALSE_ALARM = 0.02


@dataclass(frozen=True)
class Figure:
    """An estimate, its interval, and the number of reviews that it rests on."""

    value: float
    low: float
    high: float
    base: int
    answers: int = 0  # the checked reviews that correct it
    checked_by: str | None = None  # a person or a model

    def times(self, factor: float) -> "Figure":
        return replace(self, value=self.value * factor, low=self.low * factor, high=self.high * factor)

    @classmethod
    def share(cls, count: float, base: float) -> "Figure":
        value, low, high = map(float, share_interval("share", count, base).values())
        return cls(value, low, high, int(base))

    @classmethod
    def mean(cls, moments: Floats, scale: tuple[float, float]) -> "Figure":
        value, low, high = map(float, mean_interval("mean", moments, scale).values())
        return cls(value, low, high, int(moments[0]))

    @classmethod
    def around(cls, value: float, margin: float, base: float) -> "Figure":
        return cls(float(value), float(value - margin), float(value + margin), int(base))


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """top / bottom, and NaN where bottom is 0."""
    return np.asarray(top, dtype=np.float64) / np.where(np.equal(bottom, 0), np.nan, bottom)


def share_interval(name: str, count: ArrayLike, base: ArrayLike) -> dict[str, Floats]:
    """A share with Wilson's interval, as the columns `name`, `name_low` and `name_high`."""
    share, widening = ratio(count, base), ratio(Z**2, base)
    centre = (share + widening / 2) / (1 + widening)
    margin = np.sqrt(widening * share * (1 - share) + widening**2 / 4) / (1 + widening)
    return {name: share, f"{name}_low": np.maximum(centre - margin, 0), f"{name}_high": np.minimum(centre + margin, 1)}


def mean_interval(name: str, moments: Floats, scale: tuple[float, float]) -> dict[str, Floats]:
    """The mean of values on a bounded scale, with its interval. moments: (..., 3) count, sum, sum of squares.

    The interval counts one more value at each end of the scale (as Agresti and Coull do for a share), so that three
    five-star reviews do not look certain.
    """
    low, high = scale
    mean = ratio(moments[..., 1], moments[..., 0])
    padded = moments + np.array([2, low + high, low**2 + high**2])
    centre = padded[..., 1] / padded[..., 0]
    margin = Z * np.sqrt(variance(padded) / padded[..., 0])
    return {
        name: mean,
        f"{name}_low": np.clip(centre - margin, low, mean),
        f"{name}_high": np.clip(centre + margin, mean, high),
    }


def variance(moments: Floats) -> Floats:
    """The sample variance. moments: (..., 3) count, sum, sum of squares."""
    count, total, squares = np.moveaxis(moments, -1, 0)
    return ratio(np.maximum(squares - ratio(total**2, count), 0), count - 1)


def shares_z(count: Floats, base: Floats, other_count: Floats, other_base: Floats) -> Floats:
    """How many standard errors the first share is above the second.

    The signed root of the G statistic with a continuity correction: unlike the usual z test, it stays close to
    Fisher's exact test far out in the tails, where a correction for many tests looks.
    """
    pooled = ratio(count + other_count, base + other_base)
    expected = np.stack([base * pooled, base * (1 - pooled), other_base * pooled, other_base * (1 - pooled)])
    excess = count - expected[0]
    excess = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
    observed = expected + np.stack([excess, -excess, -excess, excess])
    statistic = 2 * xlogy(observed, ratio(observed, expected)).sum(axis=0)
    return np.asarray(np.nan_to_num(np.sign(excess) * np.sqrt(np.maximum(statistic, 0))))


def means_z(moments: Floats, other: Floats) -> Floats:
    """How many standard errors the first mean is above the second.

    Each side has at least the variance of both together: ratings are lopsided, and a lucky run of fives has none.
    """
    joint = variance(moments + other)
    error = np.sqrt(sum(ratio(np.fmax(variance(side), joint), side[..., 0]) for side in (moments, other)))
    difference = ratio(moments[..., 1], moments[..., 0]) - ratio(other[..., 1], other[..., 0])
    return np.asarray(np.nan_to_num(ratio(difference, error)))


def exceeds_chance(z: ArrayLike, tests: int, false_alarm: float = FALSE_ALARM) -> NDArray[np.bool_]:
    """Two-sided, with Bonferroni's correction for the number of tests in the family."""
    return np.asarray(2 * ndtr(-np.abs(z)) * max(tests, 1) < false_alarm)
