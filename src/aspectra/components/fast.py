"""The fast engine's scorer: a linear model on hashed n-grams that has learned to answer as a slower scorer does."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import vstack
from scipy.special import expit

from aspectra.base.arrays import Floats
from aspectra.components.linear import Linear, fit_logistic
from aspectra.components.protocols import Scorer, read_part, write_part
from aspectra.text.ngrams import Ngrams, word_buckets
from aspectra.text.segments import Segments

KIND = "ngrams"
# Tuned on the train splits of the restaurant sets. Stopping early does most of the regularising.
_L2 = 0.01
_STEPS = 25


@dataclass(frozen=True)
class NgramScorer:
    ngrams: Ngrams
    linear: Linear

    def score(self, segments: Segments) -> Floats:
        return self.linear.logits(self.ngrams.features(segments))

    def save(self, folder: Path) -> None:
        write_part(folder, KIND, {}, {"buckets": self.ngrams.buckets} | self.linear.arrays("linear"))

    @classmethod
    def load(cls, folder: Path) -> "NgramScorer":
        _, arrays = read_part(folder)
        return cls(Ngrams(arrays["buckets"]), Linear.from_arrays(arrays, "linear"))


def distil(slow: Scorer, *lessons: Segments) -> NgramScorer:
    buckets = np.vstack([word_buckets(part) for part in lessons])
    # Stems are counted twice, and so all kept: one sight of a rare dish is enough to place it.
    ngrams = Ngrams.common([buckets, buckets[:, 0]])
    features = vstack([ngrams.features(part) for part in lessons], format="csr")
    targets = expit(np.vstack([slow.score(part) for part in lessons]))
    return NgramScorer(ngrams, fit_logistic([features], targets, l2=_L2, steps=_STEPS))
