"""How far a count of reviews can be trusted: as the model read it, and once some of its reviews have been checked.

One estimator serves the labels of random reviews, the yes-or-no answers for one figure, and a teacher's answers. It
is prediction-powered inference with a yes-or-no predictor, which is survey sampling's regression estimator: the reading
sorts the reviews into those that it counts and the others, and the answers say how many of each kind should count.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betaincinv, expit, logit

from aspectra.base.arrays import Mask
from aspectra.base.chance import Figure, Floats

# How far misreading may move an unchecked share, in log-odds. ranges.py and checking.py in benchmarks/ fit these to
# hold the labelled share 87 times in 100. Run them again after a change to the reader or the detector.
ALLOWANCE = {"aspect": 0.75, "reason": 0.5, "draft": 0.69, "question": 0.94}
_OF_A_MODEL = 0.2  # the same between two codings by a language model, which no number of its answers removes
_FLOOR = 0.02  # is added to both sides of the odds: of a rare thing, many times what was found may be missed
_LEAST_PART = 0.2  # but it is seldom less than this part of what was found
FEWEST_ANSWERS = 20  # with fewer, the figure stays as read
PERSON, MODEL = "person", "model"  # who checked it
# Before any answer, the reading is taken to be right in this share of what it counts, and to miss as many as it adds.
# That belief is worth so many answers about reviews that it counts, and about the others (benchmarks/checking.py).
_PRECISION, _PRIOR_ANSWERS = 0.55, (2, 15)
_TRUST = 0.75  # at 1, all that is missed lies where the model has doubts; at 0, anywhere
_LEAST_MISSED = 0.002
_TAILS = 0.025, 0.975


@dataclass(frozen=True)
class Population:
    """Sums of the weights of reviews; without weights, counts. A review without text is in `total` alone."""

    total: float
    found: float  # those that the reading counts
    others: float
    settled: float = 0.0  # those that count for certain, and are in neither of the two kinds


@dataclass(frozen=True)
class Sample:
    """The reviews of a population that were drawn by chance and checked."""

    found: Mask
    said: Mask  # the answer is yes
    weights: Floats
    odds: Floats  # against its being drawn, or any multiple of those: how many unchecked reviews it stands for
    by: str = PERSON


def as_read(share: float, base: int, allowance: float) -> Figure:
    """An unchecked share, with the range that misreading gives it."""
    whole = 1 + 2 * _FLOOR
    ends = expit(logit((share + _FLOOR) / whole) + np.array([-allowance, allowance])) * whole - _FLOOR
    low, high = np.clip(ends, _LEAST_PART * share, 1).tolist()
    return Figure(share, low, high, base)


def corrected(population: Population, sample: Sample, base: int) -> Figure | None:
    """The share of these very reviews. None if the answers are too few, or none of them bears on it.

    The ranges of the two kinds are joined by recovering a variance from each end (Zou and Donner's MOVER).
    """
    if not population.total:
        return None
    is_complete = sample.weights.sum() >= (population.found + population.others) * (1 - 1e-9)
    if not is_complete and (len(sample.said) < FEWEST_ANSWERS or not (sample.found | sample.said).any()):
        return None
    missed = max((1 - _PRECISION) * population.found / (population.others or 1), _LEAST_MISSED)
    kinds = zip((True, False), (population.found, population.others), (_PRECISION, min(missed, 0.5)), strict=True)
    rests = np.array([_unchecked(sample, *kind, worth) for kind, worth in zip(kinds, _PRIOR_ANSWERS, strict=True)])
    value = population.settled + sample.weights @ sample.said + rests[:, 0].sum()
    below, above = np.linalg.norm(rests[:, 1:] - rests[:, :1], axis=0)
    value, low, high = np.clip(np.array([value, value - below, value + above]) / population.total, 0, 1).tolist()
    figure = Figure(value, low, high, base, len(sample.said), sample.by)
    return _widened(figure, as_read(value, base, _OF_A_MODEL)) if sample.by == MODEL else figure


def with_chance(figure: Figure, size: float) -> Figure:
    """Widened for the chance in who happened to write. `size` is the effective number of reviews."""
    return _widened(figure, Figure.share(figure.value * size, size))


def _widened(figure: Figure, other: Figure) -> Figure:
    """`other` has the same value, and the range of an independent error."""
    below = np.hypot(figure.value - figure.low, figure.value - other.low)
    above = np.hypot(figure.high - figure.value, other.high - figure.value)
    return replace(figure, low=max(figure.value - float(below), 0), high=min(figure.value + float(above), 1))


def _unchecked(sample: Sample, kind: bool, size: float, prior: float, worth: float) -> Floats:
    """How many of the unchecked reviews of one kind should count, and the ends of a beta interval."""
    own = sample.found == kind
    rest = max(size - sample.weights[own].sum(), 0)
    own &= sample.odds > 0
    said, weights, answers = sample.said[own], (sample.weights * sample.odds)[own], float(own.sum())
    share = float(np.average(said, weights=weights)) if answers else prior
    if answers and not kind:  # a draw that seeks out what may be missed is worth a larger one with equal chances
        answers *= float(np.mean(sample.odds[own] + 1) * np.mean(1 / (sample.odds[own] + 1))) ** _TRUST
    shrunk = (worth * prior + answers * share) / (worth + answers)
    effective = answers
    if said.any() and not said.all():  # a yes that had little chance of being drawn tells less than the count says
        effective = min(effective, share * (1 - share) * weights.sum() ** 2 / np.square(weights * (said - share)).sum())
    # Few reviews that are left scatter about their rate, however well that is known.
    reviews_left = max(rest / sample.weights.mean(), 1) if len(sample.weights) else 1
    strength = 1 / (1 / (worth + effective) + 1 / reviews_left)
    yes, no = strength * shrunk, strength * (1 - shrunk)
    # Towards an answer that was never given, the range reaches at least as far as Jeffreys' does.
    low, high = betaincinv([yes, max(yes, 0.5)], [max(no, 0.5), no], _TAILS)
    return np.asarray(rest * np.array([shrunk, min(low, shrunk), max(high, shrunk)]))
