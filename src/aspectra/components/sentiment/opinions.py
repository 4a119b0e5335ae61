"""Which words carry a judgement."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from aspectra.base.arrays import Floats, Indices, spanned
from aspectra.components.sentiment.scorer import NOWHERE
from aspectra.text.segments import Segments
from aspectra.text.words import APOSTROPHE, HYPHEN

_CLEAR = 2.0  # a polarity beyond this logit agrees no better
_PER_WORD = 0.5  # what each word of distance takes off


class OpinionMarker(Protocol):
    def opinion_words(self, segments: Segments) -> Floats:
        """(words, 2): the logits that a word is part of an opinion, and of praise against blame."""

    def save(self, folder: Path) -> None: ...


@dataclass(frozen=True)
class Opinions:
    """The runs of opinion words in some segments, in order."""

    segment: Indices
    first: Indices  # its words are first:last
    last: Indices
    strength: Floats  # the mean logit
    polarity: Floats

    @classmethod
    def marked(cls, segments: Segments, logits: Floats) -> "Opinions":
        """The parts of "wasn't" go together, and a run neither starts nor ends with punctuation."""
        words, opens = segments.words, np.zeros(len(segments.words) + 1, np.bool_)
        opens[segments.bounds] = True
        written = np.cumsum(opens[:-1] | ((words.gap != HYPHEN) & (words.gap != APOSTROPHE))) - 1
        inside = (np.bincount(written, logits[:, 0]) > 0)[written]
        run = np.cumsum(opens[:-1] | ~inside)
        is_mark = np.array([form.isascii() for form in words.vocabulary.forms], np.bool_) & ~words.vocabulary.is_word
        places = np.flatnonzero(inside & ~is_mark[words.form])
        openings = np.flatnonzero(np.diff(run[places], prepend=-1))
        ends = np.append(openings, len(places))[1:]
        strength, polarity = (np.add.reduceat(logits[places], openings) / (ends - openings)[:, None]).T
        return cls(segments.of_word[places[openings]], places[openings], places[ends - 1] + 1, strength, polarity)

    def best(self, segment: Indices, focus: Indices, sign: Indices) -> tuple[Indices, Indices]:
        """For each question, the words of its segment's nearest opinion of that sign; NOWHERE if it is neutral."""
        low, high = np.searchsorted(self.segment, segment), np.searchsorted(self.segment, segment, "right")
        high = np.where(sign == 0, low, high)
        run, owner = spanned(low, high), np.repeat(np.arange(len(segment)), high - low)
        distance = np.maximum(self.first[run] - focus[owner], focus[owner] - self.last[run] + 1).clip(0)
        merit = (sign[owner] * self.polarity[run]).clip(-_CLEAR, _CLEAR) + self.strength[run] / 2
        merit -= _PER_WORD * distance * (focus[owner] != NOWHERE)
        openings = np.flatnonzero(np.diff(owner, prepend=-1))
        is_best = merit == np.repeat(np.maximum.reduceat(merit, openings), np.diff(openings, append=len(owner)))
        chosen = np.minimum.reduceat(np.where(is_best, run, len(self.first)), openings)
        first, last = np.full((2, len(segment)), NOWHERE)
        first[owner[openings]], last[owner[openings]] = self.first[chosen], self.last[chosen]
        return first, last
