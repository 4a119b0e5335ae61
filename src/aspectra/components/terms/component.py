"""Finds the terms, and gives each an aspect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aspectra.base.arrays import Indices, spanned
from aspectra.components.aspects.component import Aspects, AspectScores
from aspectra.components.component import Batch, Component, Training
from aspectra.components.segmenter.component import Segmenter
from aspectra.components.store import stored
from aspectra.components.terms.distilled import distil_tagger
from aspectra.components.terms.phrases import Spans, Tagger
from aspectra.components.terms.reader_tagger import ReaderTagger
from aspectra.components.terms.tagger import TrainedTagger


@dataclass(frozen=True)
class FoundTerms:
    spans: Spans
    first: Indices  # the words of each, within its segment, are first:last
    last: Indices
    aspect: Indices


@stored("terms")
@dataclass(frozen=True)
class Terms(Component[FoundTerms]):
    name = "terms"

    tagger: Tagger

    @property
    def is_trained(self) -> bool:
        """Then it runs an encoder of its own, also in the fast engine."""
        return isinstance(self.tagger, TrainedTagger)

    @classmethod
    def fit(cls, training: Training, sample: Batch) -> Self:
        return cls(training.tagger or ReaderTagger(training.reader))

    def predict(self, batch: Batch) -> FoundTerms:
        segments, spans = batch.segments, self.tagger.tag(batch.segments)
        kept = ~batch[Segmenter].is_blank[spans.segment]
        spans, words = Spans(spans.segment[kept], spans.start[kept], spans.end[kept]), segments.words
        first, last = np.searchsorted(words.end, spans.start, "right"), np.searchsorted(words.start, spans.end)
        aspect = _aspects(batch[Aspects], spans.segment, first, last)
        # A trained tagger's term may overrun its clause.
        return FoundTerms(spans, first, last.clip(first + 1, segments.bounds[spans.segment + 1]), aspect)

    def distil(self, training: Training, lessons: Sequence[Batch]) -> Self:
        if self.is_trained:
            return self
        return replace(self, tagger=distil_tagger(self.tagger, lessons[0].segments, training.options.seed))


def _aspects(found: AspectScores, segment: Indices, first: Indices, last: Indices) -> Indices:
    """The strongest of its segment's aspects that has a seed in the term; else the segment's main aspect."""
    seeds, mentions = found.seeds, found.mentions
    hits, absent = seeds.find(found.segments), len(mentions.segment)
    of_hit = mentions.find(hits.segment, seeds.aspect[hits.seed])
    of_word = np.full(len(found.segments.words), absent)
    np.minimum.at(of_word, hits.last[of_hit >= 0] - 1, of_hit[of_hit >= 0])
    of_term = np.full(len(first), absent)
    np.minimum.at(of_term, np.repeat(np.arange(len(first)), last - first), of_word[spanned(first, last)])
    return mentions.aspect[np.where(of_term < absent, of_term, mentions.main[segment])]
