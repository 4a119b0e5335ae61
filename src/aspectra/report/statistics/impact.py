"""How many stars go with a complaint about each aspect, the other aspects held fixed.

A parent and its children are one family, and only families are held fixed against each other. A review that complains
about a family falls short of like reviews that do not by some stars. That shortfall goes in equal parts to the children
that it names, so their losses add up to the family's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from aspectra.base.chance import FALSE_ALARM, Figure, Floats, Z, ratio
from aspectra.report.statistics.blocks import COMPLAINT, PRAISE, Verdicts
from aspectra.report.statistics.subjects import Subject, combined, families_of
from aspectra.report.statistics.weighting import (
    MOMENTS,
    SUMS,
    Scale,
    mean,
    mean_figure,
    moments_of,
    share,
    share_figure,
    variance_of_mean,
    varies,
)

FEWEST_COMPLAINTS = 10  # with fewer, an aspect's estimate is not given
_REVIEWS_PER_PREDICTOR = 3  # with fewer, the fit follows the noise and no estimate is given
_MOST_LEVERAGE = 0.99  # a review that alone decides a coefficient has leverage 1 and residual 0


@dataclass(frozen=True)
class Impact:
    aspect: str
    parent: str | None
    complaint_share: Figure  # of rated reviews
    rating: Figure  # the plain mean of those that complain
    stars_per_complaint: Figure  # negative where complaints go with lower ratings
    stars_lost: Figure  # from the average rating
    beyond_chance: bool
    is_share_corrected: bool = False  # by checks, and with it the stars lost
    are_stars_corrected: bool = False  # those per complaint, and the rating


@dataclass(frozen=True)
class Means:
    """The values of an `Impact` for every subject, however few complain."""

    share: Floats
    rating: Floats
    stars: Floats
    lost: Floats


def ranked(impacts: Sequence[Impact]) -> list[Impact]:
    return sorted(impacts, key=lambda impact: -round(impact.stars_lost.value, 9))


def predictors(verdicts: Verdicts, families: Sequence[Subject]) -> Floats:
    """(reviews, 1 + 2 * families): a constant, then whether each is blamed, then whether each is praised."""
    of_families = combined(verdicts, families)
    return np.column_stack([np.ones(len(verdicts)), of_families & COMPLAINT > 0, of_families & PRAISE > 0])


class Regression:
    """Weighted least squares in two passes: `add` for the coefficients, `add_errors` for their covariance.

    The covariance is HC3 (MacKinnon and White 1985), because ratings scatter far more among reviews that complain.
    """

    def __init__(self, width: int) -> None:
        self.gram = np.zeros((width, width))
        self._reviews = 0
        self._moment = np.zeros(width)
        self._scatter = np.zeros((width, width))

    def add(self, x: Floats, ratings: Floats, weights: Floats) -> None:
        self._reviews += len(x)
        self.gram += (x.T * weights) @ x
        self._moment += (weights * ratings) @ x

    def add_errors(self, x: Floats, ratings: Floats, weights: Floats) -> None:
        leverage = np.minimum(weights * np.einsum("ij,ij->i", x @ self._inverse, x), _MOST_LEVERAGE)
        scores = x * (weights * (ratings - x @ self.coefficients) / (1 - leverage))[:, None]
        self._scatter += scores.T @ scores

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.pinv(self.gram, rtol=1e-11, hermitian=True).astype(np.float64)

    @cached_property
    def coefficients(self) -> Floats:
        return self._inverse @ self._moment

    @property
    def covariance(self) -> Floats:
        return self._inverse @ self._scatter @ self._inverse

    @property
    def is_determined(self) -> NDArray[np.bool_]:
        """False for a predictor that never varies or always comes with others, and for all if reviews are too few."""
        projection = np.diag(self._inverse @ self.gram)
        return np.asarray((projection > 1 - 1e-6) & (self._reviews >= _REVIEWS_PER_PREDICTOR * projection.sum()))


def _rated(verdicts: Verdicts, ratings: Floats, weights: Floats) -> tuple[Verdicts, Floats, Floats]:
    known = ~np.isnan(ratings)
    return verdicts[known], ratings[known], weights[known]


class ImpactFinder:
    """Gathers the impacts on some rating in the two passes of `Regression`. A rating of NaN leaves a review out."""

    def __init__(self, subjects: Sequence[Subject], scale: Scale) -> None:
        self.subjects = [subject for subject in subjects if subject.kind != "all"]
        self._families, self.scale = families_of(subjects), scale
        self._regression = Regression(1 + 2 * len(self._families))
        family_of = {member: place for place, family in enumerate(self._families, 1) for member in family.members}
        self._family = [family_of[subject.members[0]] for subject in self.subjects]  # its predictor's place
        self._rated = np.zeros(MOMENTS)
        # Moments for each subject: of its complainers' ratings and shortfalls, and of its part in all reviews.
        self._ratings, self._shortfalls, self._parts = np.zeros((3, len(self.subjects), MOMENTS))

    def add(self, verdicts: Verdicts, ratings: Floats, weights: Floats) -> None:
        verdicts, ratings, weights = _rated(verdicts, ratings, weights)
        self._regression.add(predictors(verdicts, self._families), ratings, weights)
        moments = moments_of(ratings, weights)
        self._rated += moments.sum(axis=0)
        self._ratings += (combined(verdicts, self.subjects) & COMPLAINT > 0).T @ moments

    def add_errors(self, verdicts: Verdicts, ratings: Floats, weights: Floats) -> None:
        verdicts, ratings, weights = _rated(verdicts, ratings, weights)
        x, coefficients = predictors(verdicts, self._families), self._regression.coefficients
        self._regression.add_errors(x, ratings, weights)
        if len(self._families) == len(self.subjects):
            return
        residuals, named = ratings - x @ coefficients, self._named(verdicts)
        for place, (subject, family) in enumerate(zip(self.subjects, self._family, strict=True)):
            shortfall = -coefficients[family] - residuals
            complains = (verdicts[:, subject.members] & COMPLAINT).any(axis=1)
            own, in_family = (named[:, one.members].sum(axis=1) for one in (subject, self._families[family - 1]))
            self._shortfalls[place] += moments_of(shortfall[complains], weights[complains]).sum(axis=0)
            self._parts[place] += moments_of(shortfall * np.nan_to_num(ratio(own, in_family)), weights).sum(axis=0)

    def _named(self, verdicts: Verdicts) -> NDArray[np.bool_]:
        """The aspects that each review blames, less any whose own child it blames too: that says more."""
        blamed = verdicts & COMPLAINT > 0
        named, members = blamed.copy(), {subject.name: subject.members for subject in self.subjects}
        for subject in self.subjects:
            if subject.kind == "aspect" and subject.parent == f"{subject.name} (total)":
                (own,) = subject.members
                named[:, own] &= ~blamed[:, [one for one in members[subject.parent] if one != own]].any(axis=1)
        return named

    @property
    def is_determined(self) -> NDArray[np.bool_]:
        return self._regression.is_determined[self._family]

    def means(self) -> Means:
        shares, stars = share(self._ratings, self._rated), self._regression.coefficients[self._family]
        is_child = np.array([subject.parent is not None for subject in self.subjects])
        return Means(
            share=shares,
            rating=mean(self._ratings),
            stars=np.where(is_child, -mean(self._shortfalls), stars),
            lost=np.where(is_child, mean(self._parts), -stars * shares),
        )

    def result(self) -> list[Impact]:
        """Those with enough complaints to judge, the costliest first. None where all ratings are the same."""
        complaints, means = self._ratings[:, 0], self.means()
        rarer = np.minimum(complaints, self._rated[0] - complaints)
        roots = np.array([self.subjects.index(self._families[family - 1]) for family in self._family])
        usable = self.is_determined & (np.minimum(rarer, rarer[roots]) >= FEWEST_COMPLAINTS) & varies(self._rated)
        judged = np.flatnonzero(usable).tolist()
        return ranked([self._impact(place, roots[place], means, rarer[place] - 1, len(judged)) for place in judged])

    def _impact(self, place: int, root: int, means: Means, freedom: float, tests: int) -> Impact:
        """freedom: the estimate is in effect a mean over the reviews that complain."""
        subject, family, rated = self.subjects[place], self._family[place], self._rated
        complain = share_figure(self._ratings[place, :SUMS], rated[:SUMS])
        stars, variance = means.stars[place], self._regression.covariance[family, family]
        t = stdtrit(freedom, 0.975)
        lost_margin = np.hypot(
            complain.value * t * np.sqrt(max(variance, 0)), stars * (complain.high - complain.low) / 2
        )
        if place != root:
            # The doubt about the like reviews, which all of a family share.
            shared = max(variance - variance_of_mean(self._shortfalls[root]), 0)
            variance = variance_of_mean(self._shortfalls[place]) + shared
            lost_margin = Z * np.sqrt(variance_of_mean(self._parts[place]) + complain.value**2 * shared)
        error = np.sqrt(max(variance, 1e-18))
        return Impact(
            aspect=str(subject.name),
            parent=subject.parent,
            complaint_share=complain,
            rating=mean_figure(self._ratings[place], self.scale),
            stars_per_complaint=Figure.around(stars, t * error, self._ratings[place, 0]),
            stars_lost=Figure.around(means.lost[place], lost_margin, rated[0]),
            beyond_chance=bool(2 * stdtr(freedom, -abs(stars) / error) * tests < FALSE_ALARM),
        )
