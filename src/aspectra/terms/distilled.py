"""The fast engine's tagger: a hashed model of each word's surroundings, taught by a slower tagger."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aspectra.linear import Linear, fit_logistic
from aspectra.parts import Indices, Spans, Tagger, write_part
from aspectra.terms.phrases import candidates, covered, phrases
from aspectra.text.ngrams import Ngrams, hashes, mix, stem_hashes
from aspectra.text.segments import Segments

KIND = "window terms"
_L2 = 0.3
_MOST_WORDS = 400_000  # to learn from


@dataclass(frozen=True)
class WindowTagger:
    ngrams: Ngrams
    model: Linear

    def tag(self, segments: Segments) -> Spans:
        found = candidates(segments)
        logits = np.full(len(found.places), self.model.bias[0], np.float32)
        for buckets in _window(segments, found.places):
            logits += self._weights[buckets]
        return phrases(found, logits)

    @cached_property
    def _weights(self) -> NDArray[np.float32]:
        weights = np.zeros(1 << 22, np.float32)
        weights[self.ngrams.buckets] = self.model.weights[:, 0]
        return weights

    def save(self, folder: Path) -> None:
        write_part(folder, KIND, {}, {"buckets": self.ngrams.buckets, **self.model.arrays("model")})


def distil_tagger(tagger: Tagger, sample: Segments, seed: int) -> Tagger:
    """A tagger that needs no encoder, and finds about the terms that `tagger` finds in text like `sample`."""
    spans, starts = tagger.tag(sample), sample.words.start
    inside = covered(
        sample, np.searchsorted(sample.words.end, spans.start, "right"), np.searchsorted(starts, spans.end)
    )
    places = np.sort(np.random.default_rng(seed).permutation(candidates(sample).places)[:_MOST_WORDS])
    buckets = np.stack(list(_window(sample, places)), axis=1)
    ngrams = Ngrams.common([buckets])
    features = ngrams.counts(buckets, np.arange(len(places) + 1))
    return WindowTagger(ngrams, fit_logistic([features], inside[places, None], l2=_L2))


def _window(segments: Segments, places: Indices) -> Iterator[NDArray[np.int32]]:
    """The buckets of each feature in turn."""
    words = segments.words
    padded = np.zeros(len(words) + 2 * len(segments) + 2, np.uint32)  # two blanks part each segment from the next
    moved = np.arange(len(words)) + 2 * segments.of_word + 2
    padded[moved] = stem_hashes(segments)
    left2, left, stem, right, right2 = (padded[moved[places] + step] for step in range(-2, 3))
    form = hashes(words.vocabulary.forms)[words.form[places]]
    features = [(form,), (stem,), (left,), (right,), (left, stem), (stem, right), (left2, left), (right, right2)]
    for number, parts in enumerate(features):
        yield mix(np.array([number], np.uint32), *parts)
