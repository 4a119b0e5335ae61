"""Counts of reviews by aspect and verdict, in each of some cells such as groups or periods."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aspectra.base.chance import Floats
from aspectra.report.statistics.weighting import MOMENTS, SUMS

NEUTRAL, POSITIVE, NEGATIVE, MIXED = range(4)  # a verdict's bits without MENTIONED
_MEANS = ("ratings", "bands", "net")


@dataclass(frozen=True)
class Counts:
    """Every array's first axis is the cells. `weighting` says what sums and moments are."""

    reviews: Floats  # (cells, 3) sums
    verdicts: Floats  # (cells, subjects, 4, 3) sums
    reasons: Floats  # (cells, reasons, 3) sums
    ratings: Floats  # (cells, 7) moments
    bands: Floats  # (cells, 7) moments of -1 for a low rating, 1 for a high one and 0 for one between
    net: Floats  # (cells, 7) moments of each review's (praised - blamed) / mentioned aspects
    high: Floats  # (cells, 3) sums of the reviews with a high rating
    first_day: Floats  # days since 1970, NaN without dates
    last_day: Floats

    @classmethod
    def zeros(cls, cells: int, subjects: int, reasons: int) -> "Counts":
        return cls(
            reviews=np.zeros((cells, SUMS)),
            verdicts=np.zeros((cells, subjects, 4, SUMS)),
            reasons=np.zeros((cells, reasons, SUMS)),
            high=np.zeros((cells, SUMS)),
            first_day=np.full(cells, np.nan),
            last_day=np.full(cells, np.nan),
            **{name: np.zeros((cells, MOMENTS)) for name in _MEANS},
        )

    @property
    def sizes(self) -> Floats:
        """The number of reviews in each cell."""
        return self.reviews[:, 0]

    @property
    def mentions(self) -> Floats:
        """(cells, subjects, 3): the reviews that mention each."""
        return np.asarray(self.verdicts.sum(axis=2))

    @property
    def complaints(self) -> Floats:
        return self.verdicts[:, :, NEGATIVE] + self.verdicts[:, :, MIXED]

    @property
    def praise(self) -> Floats:
        return self.verdicts[:, :, POSITIVE] + self.verdicts[:, :, MIXED]


def add_at(totals: Floats, places: tuple[NDArray[np.integer], ...], values: Floats) -> None:
    """As `np.add.at`, which is quick only in one dimension."""
    width = totals.shape[-1]
    flat = np.ravel_multi_index(places, totals.shape[:-1])[:, None] * width + np.arange(width)
    np.add.at(totals.reshape(-1), flat.ravel(), values.ravel())
