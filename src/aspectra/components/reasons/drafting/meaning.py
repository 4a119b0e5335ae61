"""What a segment tells, as a vector in which its rare words count most, and its mood and the firm hardly at all."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aspectra.base.arrays import Floats, Indices, looked_up
from aspectra.base.memoize import memoize
from aspectra.components.reasons.drafting.vague import FIRM, MOOD, REVIEWED, VagueWords
from aspectra.encoders.encoder import Encoder, unit
from aspectra.text.segments import Segments

_LEAST_SEGMENTS = 2  # a rarer stem is not stored
_VAGUE_WEIGHT = 0.3
_BLINDING_SEGMENTS, _LEAST_BLINDING = 8000, 20
_TABLE_WIDTH = 128
_STRANGERS = 1024  # rows of the table that the unknown stems share, by their hash
_WORDS_PER_CHUNK = 30_000


@dataclass(frozen=True, kw_only=True)
class Meaning:
    """Stems are held as hashes. Words get their vectors from the encoder or, in the fast engine, from the table."""

    stems: NDArray[np.uint32]  # sorted
    rarity: Floats  # (stems + 1,): inverse document frequency; the last is that of any other stem
    vague: VagueWords
    blind: Floats  # (few, width), orthonormal: the directions that only say "this hotel", or the firm's name
    encoder: Encoder | None
    table: Floats | None = None  # (stems + _STRANGERS, width)

    @classmethod
    def of(cls, sample: Segments, encoder: Encoder, vague: VagueWords) -> "Meaning":
        stems, stem = np.unique(sample.words.vocabulary.stem_hashes, return_inverse=True)
        pairs = np.unique(sample.of_word * len(stems) + stem[sample.words.form])
        counts = np.bincount(pairs % len(stems), minlength=len(stems))
        is_kept, blind = counts >= _LEAST_SEGMENTS, np.zeros((0, encoder.width), np.float32)
        rarity = np.log((len(sample) + 2) / (np.append(counts[is_kept], 1) + 1), dtype=np.float32)
        return cls(stems=stems[is_kept], rarity=rarity, vague=vague, blind=blind, encoder=encoder)._blinded(sample)

    @property
    def sample_size(self) -> float:
        """The number of segments that `rarity` was counted in."""
        return float(2 * np.exp(self.rarity[-1]) - 2)

    def counts(self) -> Floats:
        """(stems,): in how many of those each stands."""
        return np.asarray((self.sample_size + 2) * np.exp(-self.rarity[:-1]) - 1, np.float32)

    def vectors(self, segments: Segments, which: Indices) -> Floats:
        """(which, width), of length one."""
        if self.table is None:
            vectors = self._of_all(segments)[which]
        else:
            places, bounds = segments.words_of(which)
            form = segments.words.form[places]
            uses = self.weights(segments)[form], self._rows(segments)[form], bounds
            vectors = csr_array(uses, (len(which), len(self.table))) @ self.table
        if len(self.blind):
            vectors -= vectors @ self.blind.T @ self.blind
        return to_unit(vectors)

    @memoize
    def weights(self, segments: Segments) -> Floats:
        """For each form in the segments' vocabulary."""
        vocabulary = segments.words.vocabulary
        rarity = self.rarity[np.minimum(self._rows(segments), len(self.stems))] * vocabulary.is_word
        is_faint = np.isin(self.vague.kinds_in(vocabulary), (MOOD, FIRM))
        return np.asarray(np.where(is_faint, _VAGUE_WEIGHT, 1) * rarity, np.float32)

    def without_encoder(self, sample: Segments) -> "Meaning":
        """A stem's row is the mean of the vectors that the encoder gave it in the sample, in fewer dimensions."""
        assert self.encoder
        words, rows = self.encoder.encode(sample).words, self._rows(sample)[sample.words.form]
        sums = np.zeros((len(self.stems) + _STRANGERS, words.shape[1]), np.float32)
        for own in np.array_split(np.arange(len(words)), len(words) // _WORDS_PER_CHUNK + 1):
            uses = csr_array((np.ones(len(own), np.float32), (rows[own], own - own[0])), (len(sums), len(own)))
            sums += uses @ words[own].astype(np.float32)
        known = unit(sums[: len(self.stems)])
        importance = np.sqrt(np.bincount(rows, minlength=len(sums))[: len(known), None])
        axes = np.linalg.eigh((known * importance).T @ known)[1][:, -_TABLE_WIDTH:]
        strangers = unit(np.random.default_rng(0).standard_normal((_STRANGERS, axes.shape[1]), np.float32))
        table = np.vstack([known @ axes, strangers]).astype(np.float16).astype(np.float32)
        return replace(self, encoder=None, table=table, blind=table[:0])._blinded(sample)

    @memoize
    def _of_all(self, segments: Segments) -> Floats:
        """(segments, width): the weighted sum of the vectors that the encoder gives each one's words."""
        assert self.encoder
        words, weights = self.encoder.encode(segments).words, self.weights(segments)[segments.words.form]
        sums = np.empty((len(segments), self.encoder.width), np.float32)
        for own in np.array_split(np.arange(len(segments)), len(words) // _WORDS_PER_CHUNK + 1):
            places, bounds = segments.words_of(own)
            pooling = csr_array((weights[places], np.arange(len(places)), bounds), (len(own), len(places)))
            sums[own] = pooling @ words[places].astype(np.float32)
        return sums

    @memoize
    def _rows(self, segments: Segments) -> Indices:
        """Each form's place among the stems, or among the strangers after them."""
        hashes = segments.words.vocabulary.stem_hashes
        places, is_known = looked_up(self.stems, hashes)
        return np.where(is_known, places, len(self.stems) + (hashes % _STRANGERS).astype(np.intp))

    def _blinded(self, sample: Segments) -> "Meaning":
        """Else all that is said of "this insurer" would be one group. A direction is what such a word adds."""
        which, words = np.arange(min(len(sample), _BLINDING_SEGMENTS)), sample.words
        kinds, vectors = self.vague.kinds_in(words.vocabulary), self.vectors(sample, which)
        added = []
        for forms in (np.flatnonzero(kinds == FIRM), *np.flatnonzero(kinds == REVIEWED)):
            has = np.isin(which, sample.of_word[np.isin(words.form, forms)])
            if _LEAST_BLINDING <= has.sum() <= len(which) - _LEAST_BLINDING:
                added.append(vectors[has].mean(axis=0) - vectors[~has].mean(axis=0))
        return replace(self, blind=np.linalg.qr(np.array(added).T)[0].T) if added else self


def to_unit(vectors: Floats) -> Floats:
    """As `unit`, but in place: on many narrow rows the copies take most of the fast engine's time here."""
    vectors *= (np.einsum("ij,ij->i", vectors, vectors) + 1e-18)[:, None] ** -0.5
    return vectors
