"""A linear tagger on the encoder's word vectors, adjusted by how each word was used in the user's reviews."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aspectra.base.arrays import Floats, Mask
from aspectra.components.linear import Linear
from aspectra.components.store import stored
from aspectra.components.terms.phrases import Candidates, Spans
from aspectra.components.terms.surroundings import grammar
from aspectra.encoders.encoder import Encoder
from aspectra.text.ngrams import Ngrams, stem_hashes
from aspectra.text.segments import Segments

_WORDS_PER_CHUNK = 20_000  # bounds the float32 vectors in memory
_GRAMMAR = 0.25  # the size of a hashed feature, beside vectors of length one
_POOLING = 0.5  # how far one occurrence is drawn to the mean of all
_CORE, _JOIN, _LINK = 0.7, -0.75, 0.5  # the logits above which a word starts a term, joins one, and links two
_REACH = 3  # written words that a term may grow by on each side of its core
_LONGEST_LINK = 2  # function words in a row within a term: "soup of the day"


@stored("format 1 tagger")
@dataclass(frozen=True)
class VectorTagger:
    encoder: Encoder
    ngrams: Ngrams
    linear: Linear
    stems: NDArray[np.uint32]  # sorted hashes
    usage: Floats  # (stems, 3)

    def tag(self, segments: Segments) -> Spans:
        found = Candidates(segments)
        alone, following, preceding = self._logits(found).T
        pooled, anywhere, as_core = self._usage(found, alone)
        inside = _grow(
            found,
            cores=found.above_zero(pooled + anywhere + as_core - _CORE),
            may_follow=found.above_zero((pooled + following) / 2 + anywhere - _JOIN),
            may_precede=found.above_zero((pooled + preceding) / 2 + anywhere - _JOIN),
            may_link=(following + preceding) / 2 > _LINK,
        )
        return found.spans(inside)

    def _logits(self, found: Candidates) -> Floats:
        """(candidates, 3): that a word is in a term as it stands, if the word before is, and if the word after is."""
        buckets, encoded = np.stack(list(grammar(found)), axis=1), self.encoder.encode(found.segments)
        hashed = self.ngrams.counts(buckets, np.arange(len(found) + 1)) * np.float32(_GRAMMAR)
        logits = np.empty((len(found), 3), np.float32)
        for first in range(0, len(found), _WORDS_PER_CHUNK):
            chunk = slice(first, first + _WORDS_PER_CHUNK)
            places = found.places[chunk]
            vectors = encoded.words[places], encoded.segments[found.segments.of_word[places]]
            logits[chunk] = self.linear.logits(np.hstack(vectors, dtype=np.float32), hashed[chunk])
        return logits

    def _usage(self, found: Candidates, logits: Floats) -> tuple[Floats, Floats, Floats]:
        """The pooled logits, and what is added anywhere in a term and at its core. An unknown word stays as it is."""
        sums = np.bincount(found.written, stem_hashes(found.segments)[found.places])  # one hash for "check-in"
        stems, known = np.asarray(sums % 2**32, np.uint32)[found.written], self.stems
        is_known, values = np.isin(stems, known), np.zeros((len(found), 3), np.float32)
        values[is_known] = self.usage[np.searchsorted(known, stems[is_known])]
        mean, anywhere, as_core = values.T
        return np.where(is_known, logits + _POOLING * (mean - logits), logits), anywhere, as_core


def _grow(found: Candidates, cores: Mask, may_follow: Mask, may_precede: Mask, may_link: Mask) -> Mask:
    """The cores with the words that belong to them: "life" is no term, but it may follow "battery"."""
    inside = cores & ~found.is_function
    for _ in range(_REACH):
        joins = (found.preceded_by(inside) & may_follow) | (found.followed_by(inside) & may_precede)
        inside = found.above_zero((inside | (joins & ~found.is_function)).astype(np.float32))
    links = may_link & found.is_function
    opened, closed = found.preceded_by(inside) & links, found.followed_by(inside) & links
    for _ in range(_LONGEST_LINK - 1):
        opened, closed = opened | (found.preceded_by(opened) & links), closed | (found.followed_by(closed) & links)
    return np.asarray(inside | (opened & closed))
