"""The one step from any student's scores to mentions. It owns seeds, exclusions, several labels and `general`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.components.detection.seeds import Seeds
from aspectra.components.store import stored
from aspectra.text.context import neighbour_sums
from aspectra.text.segments import Segments


@dataclass(frozen=True)
class Mentions:
    """Every segment has one or more, its main aspect first."""

    segment: Indices
    aspect: Indices  # `general` is the last class
    score: Floats
    _numbers: NDArray[np.int32]  # (segments, classes): the place in this list, or -1

    @property
    def main(self) -> Indices:
        """(segments,): the place of each one's main mention in this list."""
        return np.searchsorted(self.segment, np.arange(len(self._numbers)))

    def find(self, segment: Indices, aspect: Indices) -> Indices:
        """Where each pair is in this list; -1 if it is no mention."""
        return self._numbers[segment, aspect].astype(np.intp)


@stored("decision")
@dataclass(frozen=True, kw_only=True)
class Decision:
    """An aspect is mentioned where its logit, after all of these, is above zero."""

    seeds: Seeds
    offsets: Floats  # (aspects,): each aspect's threshold, negated
    is_decisive: Mask  # (seeds,): where such a seed occurs, its aspect is mentioned whatever the student says
    general_penalty: Floats  # (seeds,): what a seed of `general` takes from every aspect
    neighbour_weight: float  # what an adjacent segment of the cell adds if it is surely about the aspect
    decisive_score: float = 0.51  # the least that a decisive seed gives
    decisive_slope: float = 0.1  # of the student's score on top, so that it still ranks those aspects
    decisive_logit: float = 1.0  # what a correction starts from there: it takes several labels to overturn it
    least_score: float = 1e-4  # keeps the logits finite

    @classmethod
    def plain(cls, seeds: Seeds) -> "Decision":
        """The student alone decides, as in the paper; only exclusions overrule it."""
        nothing = np.zeros(len(seeds), np.float32)
        offsets = np.zeros(len(seeds.aspects) - 1, np.float32)
        return cls(seeds=seeds, offsets=offsets, is_decisive=nothing > 0, general_penalty=nothing, neighbour_weight=0)

    def scores(self, segments: Segments, student_logits: Floats, is_blank: Mask) -> Floats:
        """(segments, aspects), from 0 to 1; above a half is a mention."""
        hits = self.seeds.find(segments)
        logits = student_logits + self.offsets - (hits.counts @ self.general_penalty).clip(max=1)[:, None]
        scores = expit(logits + self.neighbour_weight * neighbour_sums(expit(logits), segments.cell))
        scores[is_blank] = 0
        places = self._decisive_places(segments)
        scores[places] = np.maximum(scores[places], self.decisive_score + self.decisive_slope * scores[places])
        scores[hits.excluded[:, :-1]] = 0
        return np.asarray(scores, np.float32)

    def logits(self, segments: Segments, scores: Floats) -> Floats:
        """Its `scores` as the logits that corrections add to."""
        logits, places = logit(scores.clip(self.least_score, 1 - self.least_score)), self._decisive_places(segments)
        logits[places] = np.where(scores[places] > 0, logits[places].clip(self.decisive_logit), logits[places])
        return np.asarray(logits, np.float32)

    def _decisive_places(self, segments: Segments) -> tuple[Indices, Indices]:
        hits = self.seeds.find(segments)
        is_decisive = self.is_decisive[hits.seed]
        return hits.segment[is_decisive], self.seeds.aspect[hits.seed[is_decisive]]


def mentions_of(scores: Floats) -> Mentions:
    """`scores` are what `Decision.scores` gives."""
    best = scores.max(axis=1)
    chosen = np.column_stack([scores > 0.5, best <= 0.5])
    segment, aspect = np.nonzero(chosen)
    score = np.column_stack([scores, 1 - best])[segment, aspect]
    order = np.argsort(segment - score.astype(np.float64), kind="stable")  # every score is from a half to one
    numbers = np.full(chosen.shape, -1, np.int32)
    numbers[segment[order], aspect[order]] = np.arange(len(order))
    return Mentions(segment[order], aspect[order], score[order], numbers)
