"""The fast engine's sentiment and opinion words, learned from slower parts."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from aspectra.base.arrays import Floats
from aspectra.components.linear import Linear, fit_logistic
from aspectra.components.protocols import read_part, write_part
from aspectra.components.reader.reader import WEIGHTS
from aspectra.components.sentiment.ngram_scorer import NgramFeatures, NgramSentiment
from aspectra.components.sentiment.opinions import OpinionMarker
from aspectra.components.sentiment.scorer import OPINION, POLARITY, SentimentScorer, SentimentTargets
from aspectra.text.ngrams import Ngrams, word_buckets
from aspectra.text.segments import Segments

KIND = "opinion wording"
# Tuned on the dev splits of the six open domains. Stopping early does much of the regularising.
_EAR_L2, _MARKER_L2, _STEPS = 0.5, 0.5, 25
# The first ear's polarity is less sure than a reader's. Left so, a small sample would load the gap on "staff".
_GAINS = np.array([1.5, 1, 1, 1], np.float32)
_MOST_WORDS = 300_000  # that the marker learns from


@dataclass(frozen=True)
class WordingMarker:
    ngrams: Ngrams
    linear: Linear

    def opinion_words(self, segments: Segments) -> Floats:
        return self.ngrams.sums(self.linear.weights, *_around(segments)) + self.linear.bias

    def save(self, folder: Path) -> None:
        write_part(folder, KIND, {}, {"buckets": self.ngrams.buckets} | self.linear.arrays("linear"))

    @classmethod
    def load(cls, folder: Path) -> "WordingMarker":
        _, arrays = read_part(folder)
        return cls(Ngrams(arrays["buckets"]), Linear.from_arrays(arrays, "linear"))


def distil_ear(slow: SentimentScorer, asked: list[tuple[Segments, SentimentTargets]], classes: int) -> NgramSentiment:
    """It starts from an ear that `pretraining/` taught, which knows many words that the sample lacks."""
    start, wording = NgramSentiment.load(WEIGHTS / "wording"), NgramFeatures(asked, classes)
    start = replace(start, whole=start.whole * _GAINS, of_aspect=start.of_aspect.repeat(classes, axis=0) * _GAINS)
    targets, offsets = (np.vstack([ear.hear(*pair).logits for pair in asked]) for ear in (slow, start))
    weights = np.ones_like(targets)
    weights[:, POLARITY] = expit(targets[:, OPINION])
    linear = fit_logistic(
        wording.features(), expit(targets), l2=_EAR_L2, weights=weights, offsets=offsets, steps=_STEPS
    )
    return start + wording.ear(linear)


def distil_marker(slow: OpinionMarker, sample: Segments) -> WordingMarker:
    targets, buckets = expit(slow.opinion_words(sample)[:_MOST_WORDS]), np.column_stack(_around(sample))[:_MOST_WORDS]
    ngrams, weights = Ngrams.common([buckets]), np.column_stack([np.ones(len(targets)), targets[:, 0]])
    features = ngrams.counts(buckets, np.arange(len(buckets) + 1))
    return WordingMarker(ngrams, fit_logistic([features], targets, l2=_MARKER_L2, weights=weights, steps=_STEPS))


def _around(segments: Segments) -> list[NDArray[np.int32]]:
    """Five features: a word's own buckets, and those of the next word and of the pair with it, set apart by one bit."""
    own = word_buckets(segments).T
    following = [np.roll(buckets, -1) ^ 1 for buckets in own[:2]]
    for mark, buckets in enumerate(following):
        buckets[segments.bounds[1:] - 1] = mark
    return [*own, *following]
