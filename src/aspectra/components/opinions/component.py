"""Finds the phrases that carry a judgement, and picks the one that goes with each mention or term."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aspectra.base.arrays import Floats, Indices, spanned
from aspectra.components.component import Batch, Component, Training
from aspectra.components.opinions.markers import Marker, ReaderMarker, distil_marker
from aspectra.components.sentiment.scorer import NOWHERE
from aspectra.components.store import stored
from aspectra.text.segments import Segments
from aspectra.text.words import APOSTROPHE, HYPHEN


@dataclass(frozen=True)
class OpinionPhrases:
    """The runs of opinion words in some segments, in order."""

    component: "Opinions"
    segment: Indices
    first: Indices  # its words are first:last
    last: Indices
    strength: Floats  # the mean logit
    polarity: Floats

    def best(self, segment: Indices, focus: Indices, sign: Indices) -> tuple[Indices, Indices]:
        """For each target, the words of its segment's nearest opinion of that sign; NOWHERE if it is neutral."""
        low, high = np.searchsorted(self.segment, segment), np.searchsorted(self.segment, segment, "right")
        high, weights = np.where(sign == 0, low, high), self.component
        run, owner = spanned(low, high), np.repeat(np.arange(len(segment)), high - low)
        distance = np.maximum(self.first[run] - focus[owner], focus[owner] - self.last[run] + 1).clip(0)
        agreement = (sign[owner] * self.polarity[run]).clip(-weights.clear_polarity, weights.clear_polarity)
        merit = agreement + self.strength[run] * weights.strength_weight
        merit -= weights.distance_weight * distance * (focus[owner] != NOWHERE)
        openings = np.flatnonzero(np.diff(owner, prepend=-1))
        is_best = merit == np.repeat(np.maximum.reduceat(merit, openings), np.diff(openings, append=len(owner)))
        chosen = np.minimum.reduceat(np.where(is_best, run, len(self.first)), openings)
        first, last = np.full((2, len(segment)), NOWHERE)
        first[owner[openings]], last[owner[openings]] = self.first[chosen], self.last[chosen]
        return first, last


@stored("opinions")
@dataclass(frozen=True)
class Opinions(Component[OpinionPhrases]):
    name = "opinions"

    marker: Marker
    clear_polarity: float = 2.0  # a polarity beyond this logit agrees no better
    strength_weight: float = 0.5
    distance_weight: float = 0.5  # for each word

    @classmethod
    def fit(cls, training: Training, sample: Batch) -> Self:
        return cls(ReaderMarker(training.reader))

    def predict(self, batch: Batch) -> OpinionPhrases:
        return self.phrases(batch.segments)

    def distil(self, training: Training, lessons: Sequence[Batch]) -> Self:
        return replace(self, marker=distil_marker(self.marker, lessons[0].segments))

    def phrases(self, segments: Segments) -> OpinionPhrases:
        """The parts of "wasn't" go together, and a run neither starts nor ends with punctuation."""
        logits, words, opens = self.marker.mark(segments), segments.words, np.zeros(len(segments.words) + 1, np.bool_)
        opens[segments.bounds] = True
        written = np.cumsum(opens[:-1] | ((words.gap != HYPHEN) & (words.gap != APOSTROPHE))) - 1
        inside = (np.bincount(written, logits[:, 0]) > 0)[written]
        run = np.cumsum(opens[:-1] | ~inside)
        is_mark = np.array([form.isascii() for form in words.vocabulary.forms], np.bool_) & ~words.vocabulary.is_word
        places = np.flatnonzero(inside & ~is_mark[words.form])
        openings = np.flatnonzero(np.diff(run[places], prepend=-1))
        ends = np.append(openings, len(places))[1:]
        strength, polarity = (np.add.reduceat(logits[places], openings) / (ends - openings)[:, None]).T
        first, last = places[openings], places[ends - 1] + 1
        return OpinionPhrases(self, segments.of_word[first], first, last, strength, polarity)
