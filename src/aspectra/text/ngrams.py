"""Hashed words and word pairs: the features of the fast engine."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import iadd

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aspectra.base.arrays import Floats
from aspectra.text.boundaries import before
from aspectra.text.segments import Segments

# Stored models rest on these numbers and on `mix`: changing any of them needs a new format version.
_BITS = 22
_NEGATION_REACH = 4  # words
_OPENING, _NEGATED = 1, 2


@dataclass(frozen=True)
class Ngrams:
    """The hash buckets that a model knows; each is a column of its features."""

    buckets: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.buckets)

    @classmethod
    def common(cls, found: Iterable[NDArray[np.int32]], at_least: int = 2) -> "Ngrams":
        """The buckets that occur often enough to learn from."""
        buckets, counts = np.unique(np.concatenate([array.ravel() for array in found]), return_counts=True)
        return cls(buckets[counts >= at_least].astype(np.int32))

    @cached_property
    def _columns(self) -> NDArray[np.int32]:
        """Of each bucket. An unknown one has that after the last."""
        columns = np.full(1 << _BITS, len(self), np.int32)
        columns[self.buckets] = np.arange(len(self))
        return columns

    def counts(self, found: NDArray[np.int32], bounds: NDArray[np.intp]) -> csr_array:
        """(rows, buckets) from the buckets of words (words, m), row i having the words bounds[i]:bounds[i + 1]."""
        columns, so_far = self._columns.take(found.ravel()), np.zeros(found.size + 1, np.int32)
        is_known = columns < len(self)
        np.cumsum(is_known, out=so_far[1:])
        columns, rows = columns.compress(is_known), so_far[bounds * found.shape[1]]
        return csr_array((np.ones(len(columns), np.float32), columns, rows), shape=(len(bounds) - 1, len(self)))

    def features(self, segments: Segments) -> csr_array:
        """(segments, buckets), scaled so that a long segment weighs about as much as a short one."""
        counts = self.counts(word_buckets(segments), segments.bounds)
        counts.data = np.repeat(_scales(segments), np.diff(counts.indptr))
        return counts

    def product(self, segments: Segments, weights: Floats) -> Floats:
        """What `features` times the weights gives, in half the time."""
        found = word_buckets(segments)
        entries = np.ones(found.size, np.float32), self._columns.take(found.ravel())
        counts = csr_array(
            (*entries, (segments.bounds * found.shape[1]).astype(np.int32)), (len(segments), len(self) + 1)
        )
        return np.asarray(counts @ _padded(weights) * _scales(segments)[:, None])

    def sums(self, weights: Floats, *features: NDArray[np.int32]) -> Floats:
        """(words, k): what `counts` times the weights gives for rows of one word, from one array for each feature."""
        padded = _padded(weights)
        return np.asarray(reduce(iadd, (padded.take(self._columns.take(one), axis=0) for one in features)))


def _scales(segments: Segments) -> Floats:
    return np.asarray((np.diff(segments.bounds) + 2.0) ** -0.5, np.float32)


def _padded(weights: Floats) -> Floats:
    return np.pad(weights, ((0, 1), (0, 0)))


def word_buckets(segments: Segments) -> NDArray[np.int32]:
    """(words, 3): each word's stem; its pair with the word before; and its form, told apart after a negation."""
    return segments.derived(_word_buckets)


def _word_buckets(segments: Segments) -> NDArray[np.int32]:
    words, opening = segments.words, segments.bounds[:-1]
    stems, forms = stem_hashes(segments), words.vocabulary.form_hashes[words.form]
    previous = before(stems)
    previous[opening] = _OPENING
    context = np.where(is_negated(segments), np.uint32(_NEGATED), np.uint32(_OPENING + _NEGATED))
    return np.stack([mix(stems), mix(previous, stems), mix(context, forms)], axis=1)


def is_negated(segments: Segments) -> NDArray[np.bool_]:
    """(words,): a negation, or shortly after one in the same segment."""
    places, negations = np.arange(len(segments.words)), segments.words.among(segments.lexicon.negations)
    latest = np.maximum.accumulate(np.where(negations, places, -1))
    return np.asarray((latest >= segments.bounds[segments.of_word]) & (places - latest <= _NEGATION_REACH))


def stem_hashes(segments: Segments) -> NDArray[np.uint32]:
    """(words,)"""
    return segments.words.vocabulary.stem_hashes[segments.words.form]


def mix(*parts: NDArray[np.uint32]) -> NDArray[np.int32]:
    """The bucket of each sequence of hashes (multiplicative hashing, with the golden ratio)."""
    mixed = np.zeros(1, np.uint32)
    for part in parts:
        mixed = ((mixed >> np.uint32(15)) ^ mixed ^ part) * np.uint32(0x9E3779B1)
    return (mixed >> np.uint32(32 - _BITS)).astype(np.int32)
