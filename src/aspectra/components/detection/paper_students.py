"""The ISWD paper's students once trained (section 4.1). They run in the base install; training/students makes them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from aspectra.base.arrays import Floats, Indices
from aspectra.components.linear import Linear
from aspectra.components.store import stored
from aspectra.encoders.encoder import Encoder
from aspectra.text.segments import Segments

UNKNOWN = 0  # the id of every word that is not among a student's stems; stem i has the id i + 1
_SEGMENTS_PER_CHUNK = 2000  # bounds the word vectors in memory


@stored("bag of words")
@dataclass(frozen=True)
class BagOfWords:
    """A softmax over the counts of stems."""

    stems: Sequence[str]
    head: Linear

    def score(self, segments: Segments) -> Floats:
        counts = sum_by_segment(word_ids(segments, self.stems), segments.bounds, len(self.stems) + 1)
        return probabilities(self.head.logits(counts))


@stored("word vectors")
@dataclass(frozen=True)
class WordVectors:
    """A softmax over the mean of the words' vectors; with `attention`, over their weighted mean."""

    stems: Sequence[str]
    vectors: Floats  # (stems + 1, width)
    attention: Floats | None  # (width, width)
    head: Linear

    def score(self, segments: Segments) -> Floats:
        ids, logits = word_ids(segments, self.stems), np.empty((len(segments), len(self.head.bias)), np.float32)
        for first in range(0, len(segments), _SEGMENTS_PER_CHUNK):
            bounds = segments.bounds[first : first + _SEGMENTS_PER_CHUNK + 1]
            pooled = self._pool(ids[bounds[0] : bounds[-1]], bounds - bounds[0])
            logits[first : first + len(pooled)] = self.head.logits(pooled)
        return probabilities(logits)

    def _pool(self, ids: Indices, bounds: Indices) -> Floats:
        lengths = np.diff(bounds)

        def mean(weights: Floats) -> Floats:
            sums = sum_by_segment(ids, bounds, len(self.vectors), weights) @ self.vectors
            return np.asarray(sums / np.add.reduceat(weights, bounds[:-1])[:, None], np.float32)

        means = mean(np.ones(len(ids), np.float32))
        if self.attention is None:
            return means
        relevance = np.einsum("wd,wd->w", self.vectors[ids], np.repeat(means @ self.attention, lengths, axis=0))
        return mean(np.exp(relevance - np.repeat(np.maximum.reduceat(relevance, bounds[:-1]), lengths)))


@stored("bert")
@dataclass(frozen=True)
class Bert:
    """A softmax over the mean of one layer's token vectors."""

    encoder: Encoder
    head: Linear
    scratch: TemporaryDirectory[str] | None = field(default=None, compare=False)  # keeps a tuned encoder's files

    def score(self, segments: Segments) -> Floats:
        return probabilities(self.head.logits(self.encoder.encode(segments).segments))


def word_ids(segments: Segments, stems: Sequence[str]) -> Indices:
    """(words,)"""
    known = {stem: number for number, stem in enumerate(stems, UNKNOWN + 1)}
    ids = np.array([known.get(stem, UNKNOWN) for stem in segments.words.vocabulary.stems], np.intp)
    return ids[segments.words.form]


def sum_by_segment(ids: Indices, bounds: Indices, columns: int, weights: Floats | None = None) -> csr_array:
    """(segments, columns): how often each id occurs in each segment, or the sum of its weights there."""
    values = np.ones(len(ids), np.float32) if weights is None else weights
    return csr_array((values, ids, bounds), shape=(len(bounds) - 1, columns))


def probabilities(logits: Floats) -> Floats:
    return np.asarray(softmax(logits, axis=1), np.float32)
