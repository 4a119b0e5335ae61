"""The fast engine's scorer: a linear model on hashed n-grams that has learned to answer as a slower scorer does."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import vstack
from scipy.special import expit

from aspectra.linear import Linear, fit_logistic
from aspectra.parts import Floats, read_part, write_part
from aspectra.text.ngrams import Ngrams, word_buckets
from aspectra.text.segments import Segments

KIND = "ngrams"
_L2 = 0.1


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


def distil(lessons: Sequence[tuple[Segments, Floats]]) -> NgramScorer:
    """Each lesson is some segments and the logits to give them."""
    ngrams = Ngrams.common(word_buckets(segments) for segments, _ in lessons)
    features = vstack([ngrams.features(segments) for segments, _ in lessons], format="csr")
    return NgramScorer(ngrams, fit_logistic([features], expit(np.vstack([logits for _, logits in lessons])), l2=_L2))
