"""An ear that goes by hashed words and word pairs. The fast engine has one, and teachers correct others by one."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack

from aspectra.base.arrays import Floats, end_to_end
from aspectra.base.memoize import memoize
from aspectra.components.linear import Features, Linear
from aspectra.components.protocols import read_part, write_part
from aspectra.components.sentiment.scorer import FEELINGS, NOWHERE, SentimentScorer, SentimentScores, SentimentTargets
from aspectra.text.ngrams import Ngrams, word_buckets
from aspectra.text.segments import Segments

KIND, CORRECTED = "wording", "corrected ear"
# Part of the format: the words on each side of a term or seed that are near it, and the size of their features.
_REACH, _NEAR_SCALE = 3, 0.25


@dataclass(frozen=True)
class NgramSentiment:
    ngrams: Ngrams
    whole: Floats  # (buckets, FEELINGS): anywhere in the segment
    near: Floats  # (buckets, FEELINGS): beside the term or the seed
    of_aspect: Floats  # (classes, FEELINGS)

    def hear(self, segments: Segments, questions: SentimentTargets) -> SentimentScores:
        logits = self._of_whole(segments)[questions.segment] + self.of_aspect[questions.aspect]
        return SentimentScores(logits + _near(self.ngrams, segments, questions) @ self.near, questions.first)

    @memoize
    def _of_whole(self, segments: Segments) -> Floats:
        return np.asarray(self.ngrams.features(segments) @ self.whole)

    def __add__(self, other: "NgramSentiment") -> "NgramSentiment":
        """One ear that gives the sum of their logits."""
        buckets = np.union1d(self.ngrams.buckets, other.ngrams.buckets)
        weights = np.zeros((2, len(buckets), FEELINGS), np.float32)
        for ear in (self, other):
            weights[:, np.searchsorted(buckets, ear.ngrams.buckets)] += [ear.whole, ear.near]
        return NgramSentiment(Ngrams(buckets), weights[0], weights[1], self.of_aspect + other.of_aspect)

    def save(self, folder: Path) -> None:
        arrays = {"buckets": self.ngrams.buckets, "whole": self.whole, "near": self.near, "of_aspect": self.of_aspect}
        write_part(folder, KIND, {}, arrays)

    @classmethod
    def load(cls, folder: Path) -> "NgramSentiment":
        _, arrays = read_part(folder)
        return cls(Ngrams(arrays.pop("buckets")), **{name: array.astype(np.float32) for name, array in arrays.items()})


@dataclass(frozen=True)
class CorrectedSentiment:
    ear: SentimentScorer
    correction: NgramSentiment

    def hear(self, segments: Segments, questions: SentimentTargets) -> SentimentScores:
        heard = self.ear.hear(segments, questions)
        return SentimentScores(heard.logits + self.correction.hear(segments, questions).logits, heard.focus)

    def save(self, folder: Path) -> None:
        write_part(folder, CORRECTED, {}, {})
        self.ear.save(folder / "ear")
        self.correction.save(folder / "correction")


@dataclass(frozen=True)
class NgramFeatures:
    """The features of some questions, from which a WordingEar is learned."""

    asked: list[tuple[Segments, SentimentTargets]]
    classes: int
    at_least: int = 2  # occurrences of a feature

    @cached_property
    def ngrams(self) -> Ngrams:
        found = [
            word_buckets(segments)[np.isin(segments.of_word, questions.segment)] for segments, questions in self.asked
        ]
        return Ngrams.common(found, self.at_least)

    def features(self) -> list[Features]:
        whole = [self.ngrams.features(segments)[questions.segment] for segments, questions in self.asked]
        near = [_near(self.ngrams, segments, questions) for segments, questions in self.asked]
        aspect = np.concatenate([questions.aspect for _, questions in self.asked])
        places = np.full(len(aspect), _NEAR_SCALE, np.float32), aspect, np.arange(len(aspect) + 1)
        return [vstack(whole, format="csr"), vstack(near, format="csr"), csr_array(places, (len(aspect), self.classes))]

    def ear(self, linear: Linear) -> NgramSentiment:
        whole, near, of_aspect = np.split(linear.weights, [len(self.ngrams), 2 * len(self.ngrams)])
        return NgramSentiment(self.ngrams, whole, near, of_aspect * np.float32(_NEAR_SCALE) + linear.bias)


def _near(ngrams: Ngrams, segments: Segments, questions: SentimentTargets) -> csr_array:
    first = np.maximum(questions.first - _REACH, segments.bounds[questions.segment])
    last = np.minimum(questions.last + _REACH, segments.bounds[questions.segment + 1])
    last = np.where(questions.first == NOWHERE, first, last)
    words, bounds = end_to_end(first, last)
    counts = ngrams.counts(word_buckets(segments)[words], bounds)
    counts.data *= np.float32(_NEAR_SCALE)
    return counts
