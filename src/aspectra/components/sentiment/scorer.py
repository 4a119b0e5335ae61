"""The target of a sentiment is an aspect in a segment, or a term. A scorer gives the logits of each."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.text.segments import Segments

# A scorer's four logits: praise against blame, an opinion against none, and each of the intents.
POLARITY, OPINION, INTENTS, OUTPUTS = 0, 1, slice(2, 4), 4
NOWHERE = -1


@dataclass(frozen=True)
class SentimentTargets:
    segment: Indices
    aspect: Indices  # `general` is the last class
    first: Indices  # the words first:last are the term, or a seed of the aspect; both NOWHERE if there is none
    last: Indices
    is_term: Mask

    def __len__(self) -> int:
        return len(self.segment)

    def __getitem__(self, chosen: Indices | Mask) -> "SentimentTargets":
        return SentimentTargets(*(values[chosen] for values in vars(self).values()))

    def __add__(self, other: "SentimentTargets") -> "SentimentTargets":
        return SentimentTargets(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    @classmethod
    def of_segments(cls, segment: Indices, general: int) -> "SentimentTargets":
        """Each of these as a whole."""
        nowhere = np.full(len(segment), NOWHERE)
        return cls(segment, np.full(len(segment), general), nowhere, nowhere, np.zeros(len(segment), np.bool_))


@dataclass(frozen=True)
class SentimentScores:
    logits: Floats  # (targets, OUTPUTS)
    focus: Indices  # (targets,): the word that counted most, or NOWHERE


class SentimentScorer(Protocol):
    def score(self, segments: Segments, targets: SentimentTargets) -> SentimentScores:
        """A target's scores depend on its own review alone."""
