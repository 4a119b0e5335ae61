"""Counts of reviews by group, aspect and verdict. They add up across blocks, and across groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from aspectra.base.chance import Floats, ratio
from aspectra.report.statistics.blocks import COMPLAINT, MENTIONED, PRAISE, Block, Verdicts
from aspectra.report.statistics.scales import bands
from aspectra.report.statistics.subjects import Subject, combined
from aspectra.report.statistics.weighting import MOMENTS, SUMS, Scale, moments_of, sums_of

NEUTRAL, POSITIVE, NEGATIVE, MIXED = range(4)  # a verdict's bits without MENTIONED
_MEANS = ("ratings", "bands", "net")
Places = NDArray[np.intp]


@dataclass(frozen=True)
class Counts:
    """Every array's first axis is the groups. `weighting` says what sums and moments are."""

    reviews: Floats  # (groups, 3) sums
    verdicts: Floats  # (groups, subjects, 4, 3) sums
    topics: Floats  # (groups, topics, 3) sums
    ratings: Floats  # (groups, 7) moments
    bands: Floats  # (groups, 7) moments of -1 for a low rating, 1 for a high one and 0 for one between
    net: Floats  # (groups, 7) moments of each review's (praised - blamed) / mentioned aspects
    high: Floats  # (groups, 3) sums of the reviews with a high rating
    first_day: Floats  # days since 1970, NaN without dates
    last_day: Floats

    @classmethod
    def zeros(cls, groups: int, subjects: int, topics: int) -> "Counts":
        return cls(
            reviews=np.zeros((groups, SUMS)),
            verdicts=np.zeros((groups, subjects, 4, SUMS)),
            topics=np.zeros((groups, topics, SUMS)),
            high=np.zeros((groups, SUMS)),
            first_day=np.full(groups, np.nan),
            last_day=np.full(groups, np.nan),
            **{name: np.zeros((groups, MOMENTS)) for name in _MEANS},
        )

    @property
    def sizes(self) -> Floats:
        """The number of reviews in each group."""
        return self.reviews[:, 0]

    @property
    def mentions(self) -> Floats:
        """(groups, subjects, 3): the reviews that mention each."""
        return np.asarray(self.verdicts.sum(axis=2))

    @property
    def complaints(self) -> Floats:
        return self.verdicts[:, :, NEGATIVE] + self.verdicts[:, :, MIXED]

    @property
    def praise(self) -> Floats:
        return self.verdicts[:, :, POSITIVE] + self.verdicts[:, :, MIXED]

    @property
    def tellings(self) -> Floats:
        """(groups, subjects - 1 + topics, 3): the complaints about each aspect and parent, then the topics."""
        return np.concatenate([self.complaints[:, :-1], self.topics], axis=1)

    def regroup(self, targets: ArrayLike, groups: int) -> "Counts":
        """Add each group to the new one that `targets` gives for it. A negative target leaves it out."""
        result = Counts.zeros(groups, self.verdicts.shape[1], self.topics.shape[1])
        places = np.asarray(targets, dtype=np.intp)
        kept = places >= 0
        for name in ("reviews", "verdicts", "topics", "high", *_MEANS):
            np.add.at(getattr(result, name), places[kept], getattr(self, name)[kept])
        np.fmin.at(result.first_day, places[kept], self.first_day[kept])
        np.fmax.at(result.last_day, places[kept], self.last_day[kept])
        return result


@dataclass(frozen=True)
class Observations:
    """What each review of a block adds to the counts of its group."""

    cells: tuple[Places, Places, Verdicts]  # review, subject, verdict
    told: tuple[Places, Places]  # review, topic
    topics: int  # how many are known so far
    reviews: Floats
    ratings: Floats
    bands: Floats
    net: Floats
    high: Floats
    days: Floats


def observe(
    block: Block,
    verdicts: Verdicts,
    subjects: Sequence[Subject],
    scale: Scale | None,
    told: tuple[Places, Places],
    topics: int,
) -> Observations:
    of_subjects, weights, band = combined(verdicts, subjects), block.weights, bands(block.ratings, scale)
    review, subject = np.nonzero(of_subjects)
    mentioned, praised, blamed = (np.count_nonzero(verdicts & bit, axis=1) for bit in (MENTIONED, PRAISE, COMPLAINT))
    return Observations(
        cells=(review, subject, (of_subjects[review, subject] >> 1).astype(np.uint8)),
        told=told,
        topics=topics,
        reviews=sums_of(weights),
        ratings=moments_of(block.ratings, weights),
        bands=moments_of(np.where(block.has_nps, band, np.nan), weights),
        net=moments_of(ratio(praised - blamed, mentioned), weights),
        high=sums_of(weights) * (band == 1)[:, None],
        days=block.reviews["parsed_date"].to_physical().cast(pl.Float64).to_numpy(),
    )


def widened(values: Floats, axis: int, length: int) -> Floats:
    """With zeros added at the end of an axis."""
    if values.shape[axis] == length:
        return values
    return np.pad(values, [(0, length - size if place == axis else 0) for place, size in enumerate(values.shape)])


class Tally:
    """Counts for each label, in the order first seen. Past `limit` labels, new ones share one last group."""

    def __init__(self, subjects: int, topics: int, limit: int, labels: Sequence[str] = ()) -> None:
        self.labels = pl.Series(labels, dtype=pl.String)
        self.counts = Counts.zeros(len(labels), subjects, topics)
        self._limit = limit

    def add(self, labels: pl.Series, seen: Observations) -> None:
        """Count each review under its label. A null label leaves it out."""
        groups = self._groups(labels)
        counts = self.counts = replace(self.counts, topics=widened(self.counts.topics, 1, seen.topics))
        kept = groups >= 0
        review, subject, verdict = (part[kept[seen.cells[0]]] for part in seen.cells)
        _add_at(counts.verdicts, (groups[review], subject, verdict), seen.reviews[review])
        review, topic = (part[kept[seen.told[0]]] for part in seen.told)
        _add_at(counts.topics, (groups[review], topic), seen.reviews[review])
        for name in ("reviews", "high", *_MEANS):
            _add_at(getattr(counts, name), (groups[kept],), getattr(seen, name)[kept])
        np.fmin.at(counts.first_day, groups[kept], seen.days[kept])
        np.fmax.at(counts.last_day, groups[kept], seen.days[kept])

    def _groups(self, labels: pl.Series) -> Places:
        distinct = labels.drop_nulls().unique(maintain_order=True)
        new = distinct.filter(~distinct.is_in(self.labels.implode()))
        needed, held = min(len(self.labels) + len(new), self._limit + 1), len(self.counts.reviews)
        if needed > held:
            self.counts = self.counts.regroup(np.arange(held), needed)
        self.labels = pl.concat([self.labels, new]).head(self._limit).rechunk()
        known = labels.cast(pl.Enum(self.labels), strict=False).to_physical().cast(pl.Int64)
        return np.where(labels.is_null().to_numpy(), -1, known.fill_null(self._limit).to_numpy())


def _add_at(totals: Floats, places: tuple[NDArray[np.integer], ...], values: Floats) -> None:
    """As `np.add.at`, which is quick only in one dimension."""
    width = totals.shape[-1]
    flat = np.ravel_multi_index(places, totals.shape[:-1])[:, None] * width + np.arange(width)
    np.add.at(totals.reshape(-1), flat.ravel(), values.ravel())
