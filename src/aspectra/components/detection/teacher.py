"""The ISWD teacher: a classifier that sees nothing but the seeds (Karamanolakis, Hsu and Gravano 2019).

The classes are the aspects in order and then `general`, which is always last.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from aspectra.base.arrays import Floats, Indices

_GENERAL_VOTE = 0.15  # a seed of less weight than this does not outvote `general`
_SHARPNESS = 3


def teach(counts: csr_array, seed_weights: Floats) -> Floats:
    """The teacher's probabilities (segments, classes). A segment with no seed is `general`.

    counts: (segments, seeds). seed_weights: (seeds, classes), zero outside a seed's own class. With weights of one
    this is eq. 1; with the seeds' qualities, eq. 3.
    """
    probabilities = softmax(counts @ seed_weights, axis=1)
    probabilities[counts.sum(axis=1) == 0] = np.eye(seed_weights.shape[1])[-1]
    return np.asarray(probabilities, np.float32)


def vote(counts: csr_array, seed_weights: Floats) -> Floats:
    """The default student's teacher: each class's share of the seeds' votes, sharpened.

    Eq. 1 gives a segment with one seed only e / (e + K - 1) for its aspect, and spreads the rest over all others.
    """
    votes = counts @ seed_weights
    votes[:, -1] += _GENERAL_VOTE
    return np.asarray(votes**_SHARPNESS / (votes**_SHARPNESS).sum(axis=1, keepdims=True), np.float32)


def seed_quality(counts: csr_array, predicted: Indices, classes: int) -> Floats:
    """For each seed, the share of its segments that the student gives to each class (eq. 4).

    Returns (seeds, classes); the row of a seed that never occurs is zero.
    """
    agreement = (counts > 0).T.astype(np.float32) @ np.eye(classes, dtype=np.float32)[predicted]
    return np.asarray(agreement / np.maximum(agreement.sum(axis=1, keepdims=True), 1), np.float32)
