"""Marks each word that is part of an opinion: by the reader's head or, in the fast engine, by n-grams."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from aspectra.base.arrays import Floats
from aspectra.components.linear import Linear, fit_logistic
from aspectra.components.reader import heads
from aspectra.components.reader.reader import Reader
from aspectra.components.store import stored
from aspectra.text.ngrams import Ngrams, word_buckets
from aspectra.text.segments import Segments

# Tuned on the dev splits of the six open domains. Stopping early does much of the regularising.
_L2, _STEPS = 0.5, 25
_MOST_WORDS = 300_000  # to learn from


class Marker(Protocol):
    def mark(self, segments: Segments) -> Floats:
        """(words, 2): the logits that a word is part of an opinion, and of praise against blame."""


@stored("reader marker")
@dataclass(frozen=True)
class ReaderMarker:
    reader: Reader
    opinion_above: float = -0.3  # a logit, tuned on the dev splits of `books` and `goods`

    def mark(self, segments: Segments) -> Floats:
        logits = self.reader.read(segments).logits
        negative, _, positive = logits[:, heads.SIGNS].T
        return np.column_stack([logits[:, heads.OPINION] - self.opinion_above, positive - negative])


@stored("n-gram marker")
@dataclass(frozen=True)
class NgramMarker:
    ngrams: Ngrams
    linear: Linear

    def mark(self, segments: Segments) -> Floats:
        return self.ngrams.sums(self.linear.weights, *_features(segments)) + self.linear.bias


def distil_marker(slow: Marker, sample: Segments) -> NgramMarker:
    targets, buckets = expit(slow.mark(sample)[:_MOST_WORDS]), np.column_stack(_features(sample))[:_MOST_WORDS]
    ngrams, weights = Ngrams.common([buckets]), np.column_stack([np.ones(len(targets)), targets[:, 0]])
    features = ngrams.counts(buckets, np.arange(len(buckets) + 1))
    return NgramMarker(ngrams, fit_logistic([features], targets, l2=_L2, weights=weights, steps=_STEPS))


def _features(segments: Segments) -> list[NDArray[np.int32]]:
    """Five: a word's own buckets, and those of the next word and of the pair with it, set apart by one bit."""
    own = word_buckets(segments).T
    following = [np.roll(buckets, -1) ^ 1 for buckets in own[:2]]
    for mark, buckets in enumerate(following):
        buckets[segments.bounds[1:] - 1] = mark
    return [*own, *following]
