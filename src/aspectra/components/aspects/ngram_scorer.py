"""The fast engine's scorer: a linear model on hashed n-grams that has learned to answer as a slower scorer does."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import vstack
from scipy.special import expit

from aspectra.base.arrays import Floats
from aspectra.components.detection.scorer import Scorer
from aspectra.components.linear import Linear, fit_logistic
from aspectra.components.store import stored
from aspectra.text.ngrams import Ngrams, word_buckets
from aspectra.text.segments import Segments

# Tuned on the train splits of the restaurant sets. Stopping early does most of the regularising.
_L2 = 0.01
_STEPS = 25


@stored("n-gram scorer")
@dataclass(frozen=True)
class NgramScorer:
    ngrams: Ngrams
    linear: Linear

    def score(self, segments: Segments) -> Floats:
        return self.ngrams.product(segments, self.linear.weights) + self.linear.bias


def distil_scorer(slow: Scorer, lessons: list[Segments]) -> NgramScorer:
    buckets = np.vstack([word_buckets(lesson) for lesson in lessons])
    # Stems are counted twice, and so all kept: one sight of a rare dish is enough to place it.
    ngrams = Ngrams.common([buckets, buckets[:, 0]])
    features = vstack([ngrams.features(lesson) for lesson in lessons], format="csr")
    targets = expit(np.vstack([slow.score(lesson) for lesson in lessons]))
    return NgramScorer(ngrams, fit_logistic([features], targets, l2=_L2, steps=_STEPS))
