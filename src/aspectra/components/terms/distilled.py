"""The fast engine's tagger: a hashed model of each word's surroundings, taught by a slower tagger."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aspectra.base.arrays import Floats
from aspectra.components.linear import Linear, fit_logistic
from aspectra.components.store import stored
from aspectra.components.terms.phrases import Candidates, Spans, Tagger
from aspectra.components.terms.surroundings import grammar_and_wording
from aspectra.text.ngrams import Ngrams
from aspectra.text.segments import Segments

_MOST_WORDS = 400_000  # to learn from
_L2 = 0.5
_STEPS = 60


@stored("window tagger")
@dataclass(frozen=True)
class WindowTagger:
    ngrams: Ngrams
    model: Linear

    def tag(self, segments: Segments) -> Spans:
        found = Candidates(segments)
        logits = np.full(len(found), self.model.bias[0], np.float32)
        for buckets in grammar_and_wording(found):
            logits += self._by_bucket.take(buckets, mode="clip")
        return found.spans(found.above_zero(logits))

    @cached_property
    def _by_bucket(self) -> Floats:
        """One look-up a feature, and no matrix. The last weight is zero, for all buckets beyond."""
        weights = np.zeros(self.ngrams.buckets.max(initial=0) + 2, np.float32)
        weights[self.ngrams.buckets] = self.model.weights[:, 0]
        return weights


def distil_tagger(tagger: Tagger, sample: Segments, seed: int) -> Tagger:
    """A tagger that needs no encoder, and finds about the terms that `tagger` finds in text like `sample`."""
    spans, found = tagger.tag(sample), Candidates(sample)
    inside = found.within(*np.searchsorted(sample.words.start, [spans.start, spans.end]))
    chosen = np.sort(np.random.default_rng(seed).permutation(len(found))[:_MOST_WORDS])
    buckets = np.stack([feature[chosen] for feature in grammar_and_wording(found)], axis=1)
    ngrams = Ngrams.common([buckets])
    features = ngrams.counts(buckets, np.arange(len(chosen) + 1))
    return WindowTagger(ngrams, fit_logistic([features], inside[chosen, None], l2=_L2, steps=_STEPS))
