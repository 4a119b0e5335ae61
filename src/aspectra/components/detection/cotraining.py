"""Iterative seed word distillation (ISWD, algorithm 1): the teacher trains a student, which re-weighs the seeds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from aspectra.base.arrays import Floats
from aspectra.components.detection.scorer import Scorer
from aspectra.components.detection.teacher import seed_quality, teach
from aspectra.components.store import stored

# Takes the teacher's probabilities (segments, classes) and the factor on the learning rate. Trains on them, going on
# from its last round, and gives its own probabilities for the same segments.
Learn = Callable[[Floats, float], Floats]

MAX_ROUNDS = 6  # the paper needed two or three
_NEW_SHARE = 0.5  # of the interpolation between a seed's old weight and its new estimate
_RATE_DIVISOR = 10


class Learner(Protocol):
    """One of the paper's students in training."""

    def learn(self, targets: Floats, rate_factor: float, /) -> Floats:
        """One round of co-training: a `Learn`."""

    def scorer(self) -> Scorer:
        """What it has learned so far. `score` gives (segments, classes) probabilities."""


@stored("co-training")
@dataclass(frozen=True)
class Cotraining:
    quality: Floats  # (seeds,): the weight of each seed for its own aspect; it starts at 1
    disagreement: tuple[float, ...]  # for each round, the share of segments on which teacher and student differ


def cotrain(
    counts: csr_array,
    membership: Floats,
    learn: Learn,
    rounds: int = MAX_ROUNDS,
    teacher: Callable[[csr_array, Floats], Floats] = teach,
) -> Cotraining:
    """Go on until the disagreement stops falling. counts: (segments, seeds). membership: (seeds, classes)."""
    own_class, occurs = membership.argmax(axis=1), counts.sum(axis=0) > 0
    quality = np.ones(len(membership), np.float32)
    disagreement: list[float] = []
    for number in range(rounds):
        targets = teacher(counts, membership * quality[:, None])
        predicted = learn(targets, _RATE_DIVISOR**-number).argmax(axis=1)
        # Where the teacher is tied, any of its favourites agrees with it.
        agrees = np.isclose(targets[np.arange(len(targets)), predicted], targets.max(axis=1))
        disagreement.append(float(1 - agrees.mean()))
        if number and disagreement[-1] >= disagreement[-2]:
            break
        estimate = seed_quality(counts, predicted, membership.shape[1])[np.arange(len(quality)), own_class]
        quality = np.where(occurs, (1 - _NEW_SHARE) * quality + _NEW_SHARE * estimate, quality)
    return Cotraining(quality, tuple(disagreement))
