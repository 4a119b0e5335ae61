"""What the user or a teacher has said of some texts, so that those come out so. It holds hashes, and no text."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from aspectra.base.arrays import Floats, Indices, Mask, spanned
from aspectra.components.store import stored
from aspectra.text.segments import Segments

# What is known of an aspect in a segment. A sentiment is NEUTRAL plus its sign.
UNKNOWN, ABSENT, PRESENT, NEGATIVE, NEUTRAL, POSITIVE = range(6)
# These define the hashes, and so are part of the format.
_IGNORED = tuple(".,;:!?'\"。、")
_ODD = np.uint64(0x9E3779B97F4A7C15)
Hashes = NDArray[np.uint64]
States = NDArray[np.int8]


@dataclass(frozen=True)
class Overridden:
    segment: Indices  # ascending
    states: States  # (segment, aspects + 1); the last is `general`, of which only a sentiment is kept

    def scores(self, scores: Floats) -> Floats:
        """(segments, aspects), with the labels in the place of the model's own."""
        scores, states = scores.copy(), self.states[:, :-1]
        scores[self.segment] = np.where(states == UNKNOWN, scores[self.segment], states > ABSENT)
        return scores

    def sentiment_scores(self, segment: Indices, aspect: Indices, scores: Floats, signs: Indices) -> Floats:
        """The model's own where they have the labelled sign, and else that sign."""
        if not len(self.segment):
            return scores
        place = np.searchsorted(self.segment, segment).clip(max=len(self.segment) - 1)
        state = np.where(self.segment[place] == segment, self.states[place, aspect], UNKNOWN)
        is_overruled = (state > PRESENT) & (state - NEUTRAL != signs)
        return np.where(is_overruled, state - NEUTRAL, scores).astype(np.float32)


@stored("label overrides")
@dataclass(frozen=True, kw_only=True)
class LabelOverrides:
    """Each text is a run of segments. It holds wherever a cell has that run, whatever its case and stops."""

    keys: Hashes  # (texts,)
    first_keys: Hashes  # of each one's first segment, which rules out most places at a glance
    lengths: NDArray[np.int32]  # in segments
    headings: NDArray[np.int8]  # a sentiment that was given under pros does not hold under cons; 0 holds anywhere
    states: States  # (the segments of all texts, aspects + 1)
    whole_only: Mask | None = None  # (texts,): it holds only for a cell that has nothing else

    @classmethod
    def of(
        cls, segments: Segments, first: Indices, lengths: Indices, heading: Indices, states: States, whole_only: Mask
    ) -> Self:
        """All but `segments` and `states` are of each text."""
        runs = _Runs(segments)
        return cls(
            keys=runs.keys(first, first + lengths),
            first_keys=runs.keys(first, first + 1),
            lengths=lengths.astype(np.int32),
            headings=heading.astype(np.int8),
            states=states,
            whole_only=whole_only,
        )

    def find(self, segments: Segments, heading: Indices) -> Overridden:
        """Where texts overlap, the shorter says more exactly what is meant, and wins."""
        runs, everywhere = _Runs(segments), np.arange(len(segments))
        starts = np.flatnonzero(np.isin(runs.keys(everywhere, everywhere + 1), self.first_keys))
        states, openings = (
            np.zeros((len(segments), self.states.shape[1]), np.int8),
            self.lengths.cumsum() - self.lengths,
        )
        for length in np.unique(self.lengths)[::-1].tolist():
            texts = np.flatnonzero((self.lengths == length) & (self.keys != 0))  # a text of stops alone has no key
            first = starts[starts + length <= len(segments)]
            first = first[segments.cell[first] == segments.cell[first + length - 1]]
            if not len(texts) or not len(first):
                continue
            texts, keys = texts[np.argsort(self.keys[texts], kind="stable")], runs.keys(first, first + length)
            text = texts[np.searchsorted(self.keys[texts], keys).clip(max=len(texts) - 1)]
            holds = self.keys[text] == keys
            if self.whole_only is not None:
                holds &= ~self.whole_only[text] | (np.bincount(segments.cell)[segments.cell[first]] == length)
            first, text = first[holds], text[holds]
            places, said = spanned(first, first + length), self.states[spanned(openings[text], openings[text] + length)]
            is_elsewhere = np.repeat((self.headings[text] != 0) & (self.headings[text] != heading[first]), length)
            said[is_elsewhere] = said[is_elsewhere].clip(max=PRESENT)
            states[places] = np.where(said == UNKNOWN, states[places], said)
        known = np.flatnonzero(states.any(axis=1))
        return Overridden(known, states[known])


class _Runs:
    """Hashes any run of segments in constant time: the sum of each word's hash times a power of _ODD, by its place."""

    def __init__(self, segments: Segments) -> None:
        words = segments.words
        counts = ~words.among(_IGNORED)
        own = (words.vocabulary.form_hashes[words.form[counts]].astype(np.uint64) + np.uint64(1)) * _ODD
        inverse = np.uint64(pow(int(_ODD), -1, 2**64))
        powers, self._inverses = (np.full(len(own) + 1, base).cumprod() for base in (_ODD, inverse))
        self._sums = np.concatenate([np.zeros(1, np.uint64), ((own ^ own >> np.uint64(29)) * powers[:-1]).cumsum()])
        self._bounds = np.concatenate([[0], counts.cumsum()])[segments.bounds]

    def keys(self, first: Indices, last: Indices) -> Hashes:
        start, end = self._bounds[first], self._bounds[last]
        return np.asarray((self._sums[end] - self._sums[start]) * self._inverses[start])
