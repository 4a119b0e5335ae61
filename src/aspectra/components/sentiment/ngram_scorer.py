"""Sentiment from hashed words and word pairs. The fast engine scores so, and so are teachers' corrections made."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from aspectra.base.arrays import Floats, end_to_end
from aspectra.base.memoize import memoize
from aspectra.components.linear import Features, Linear, fit_logistic
from aspectra.components.reader.reader import WEIGHTS
from aspectra.components.sentiment.scorer import (
    NOWHERE,
    OPINION,
    OUTPUTS,
    POLARITY,
    SentimentScorer,
    SentimentScores,
    SentimentTargets,
)
from aspectra.components.store import stored
from aspectra.text.ngrams import Ngrams, word_buckets
from aspectra.text.segments import Segments

PRETRAINED = WEIGHTS / "ngram-sentiment.safetensors"
_WINDOW, _NEAR_SCALE = 3, 0.25
# Tuned on the dev splits of the open domains. Stopping early does much of the regularising.
_L2, _STEPS = 0.15, 25
# The pretrained polarity is less sure than a reader's. Left so, a small sample would load the gap on "staff".
_GAINS = np.array([1.5, 1, 1, 1], np.float32)

Examples = list[tuple[Segments, SentimentTargets]]


@stored("n-gram sentiment")
@dataclass(frozen=True)
class NgramSentiment:
    ngrams: Ngrams
    whole: Floats  # (buckets, OUTPUTS): anywhere in the segment
    near: Floats  # (buckets, OUTPUTS): beside the term or the seed
    of_aspect: Floats  # (classes, OUTPUTS)
    window: int = _WINDOW  # the words on each side of a term or seed that are near it
    near_scale: float = _NEAR_SCALE  # the size of their features

    def score(self, segments: Segments, targets: SentimentTargets) -> SentimentScores:
        logits = self._of_whole(segments)[targets.segment] + self.of_aspect[targets.aspect]
        near = _near(self.ngrams, segments, targets, self.window, self.near_scale)
        return SentimentScores(logits + near @ self.near, targets.first)

    @memoize
    def _of_whole(self, segments: Segments) -> Floats:
        return self.ngrams.product(segments, self.whole)

    def __add__(self, other: "NgramSentiment") -> "NgramSentiment":
        """One scorer that gives the sum of their logits."""
        buckets = np.union1d(self.ngrams.buckets, other.ngrams.buckets)
        weights = np.zeros((2, len(buckets), OUTPUTS), np.float32)
        for scorer in (self, other):
            weights[:, np.searchsorted(buckets, scorer.ngrams.buckets)] += [scorer.whole, scorer.near]
        return NgramSentiment(Ngrams(buckets), weights[0], weights[1], self.of_aspect + other.of_aspect)


@dataclass(frozen=True)
class NgramFeatures:
    """The features of some targets, from which an NgramSentiment is learned."""

    examples: Examples
    classes: int
    at_least: int = 2  # occurrences of a feature

    @cached_property
    def ngrams(self) -> Ngrams:
        found = [word_buckets(batch)[np.isin(batch.of_word, targets.segment)] for batch, targets in self.examples]
        return Ngrams.common(found, self.at_least)

    def features(self) -> list[Features]:
        whole = [self.ngrams.features(segments)[targets.segment] for segments, targets in self.examples]
        near = [_near(self.ngrams, segments, targets, _WINDOW, _NEAR_SCALE) for segments, targets in self.examples]
        aspect = np.concatenate([targets.aspect for _, targets in self.examples])
        places = np.full(len(aspect), _NEAR_SCALE, np.float32), aspect, np.arange(len(aspect) + 1)
        return [vstack(whole, format="csr"), vstack(near, format="csr"), csr_array(places, (len(aspect), self.classes))]

    def scorer(self, linear: Linear) -> NgramSentiment:
        whole, near, of_aspect = np.split(linear.weights, [len(self.ngrams), 2 * len(self.ngrams)])
        return NgramSentiment(self.ngrams, whole, near, of_aspect * np.float32(_NEAR_SCALE) + linear.bias)


def pretrained_scorer() -> NgramSentiment:
    """The one that `pretraining/` made. It has one class, `general`."""
    arrays = load_file(PRETRAINED)
    whole, near, of_aspect = (arrays[name].astype(np.float32) for name in ("whole", "near", "of_aspect"))
    return NgramSentiment(Ngrams(arrays["buckets"]), whole, near, of_aspect)


def distil_scorer(slow: SentimentScorer, examples: Examples, classes: int) -> NgramSentiment:
    """It starts from the pretrained one, which knows many words that the sample lacks."""
    start, ngrams = pretrained_scorer(), NgramFeatures(examples, classes)
    start = replace(start, whole=start.whole * _GAINS, of_aspect=start.of_aspect.repeat(classes, axis=0) * _GAINS)
    logits, offsets = (np.vstack([scorer.score(*pair).logits for pair in examples]) for scorer in (slow, start))
    weights = np.ones_like(logits)
    weights[:, POLARITY] = expit(logits[:, OPINION])
    linear = fit_logistic(ngrams.features(), expit(logits), l2=_L2, weights=weights, offsets=offsets, steps=_STEPS)
    return start + ngrams.scorer(linear)


def _near(ngrams: Ngrams, segments: Segments, targets: SentimentTargets, window: int, scale: float) -> csr_array:
    first = np.maximum(targets.first - window, segments.bounds[targets.segment])
    last = np.minimum(targets.last + window, segments.bounds[targets.segment + 1])
    last = np.where(targets.first == NOWHERE, first, last)
    words, bounds = end_to_end(first, last)
    counts = ngrams.counts(word_buckets(segments)[words], bounds)
    counts.data *= np.float32(scale)
    return counts
