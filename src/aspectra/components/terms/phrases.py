"""From words to whole phrases. Both taggers that need no labels begin and end here."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from aspectra.base.arrays import Indices, Mask
from aspectra.text.boundaries import after, before
from aspectra.text.segments import Segments
from aspectra.text.words import APOSTROPHE, HYPHEN, NOTHING, WIDE_SPACE


@dataclass(frozen=True)
class Spans:
    """Stretches of the cleaned text of a batch, each within one segment, in order."""

    segment: Indices
    start: Indices
    end: Indices


class Tagger(Protocol):
    def tag(self, segments: Segments) -> Spans: ...


class Candidates:
    """The words of a batch that a term may hold; only these are scored. Every array has an entry for each."""

    def __init__(self, segments: Segments) -> None:
        words, classes = segments.words, segments.lexicon
        opens = np.zeros(len(words), np.bool_)
        opens[segments.bounds[:-1]] = True
        is_function = words.among(segments.lexicon.never_things)
        # A hyphen ties "check-in" into one written word. An apostrophe ties "O'Brien", but not "l'écran" or "room's".
        is_tied = ~opens & ((words.gap == HYPHEN) | ((words.gap == APOSTROPHE) & ~is_function & ~before(is_function)))
        is_function &= ~(is_tied | after(is_tied))
        # A Chinese character that is a preposition alone may be part of a word, as in 性价比. A particle is not.
        is_unspaced = (words.gap == NOTHING) & words.is_word & before(words.is_word)
        is_function &= ~(is_unspaced | after(is_unspaced)) | words.among(classes.others)
        of_clauses = classes.subjects | classes.auxiliaries | classes.contrasts | classes.negations | classes.degrees

        self.segments = segments
        self.places: Indices = np.flatnonzero(words.is_word & ~(is_function & words.among(of_clauses)))
        self.is_function: Mask = is_function[self.places]
        self.written: Indices = np.cumsum(~is_tied[self.places]) - 1  # the same for the parts of a written word
        self._follows = (np.diff(self.places, prepend=-2) == 1) & ~(opens | (words.gap == WIDE_SPACE))[self.places]

    def __len__(self) -> int:
        return len(self.places)

    def preceded_by(self, marked: Mask) -> Mask:
        return np.asarray(before(marked) & self._follows)

    def followed_by(self, marked: Mask) -> Mask:
        return np.asarray(after(marked & self._follows))

    def within(self, first: Indices, last: Indices) -> Mask:
        """Which lie in one of the ranges of words first:last."""
        size = len(self.segments.words) + 1
        depth = np.cumsum(np.bincount(first, minlength=size) - np.bincount(last, minlength=size))
        return np.asarray(depth[self.places] > 0)

    def above_zero(self, logits: NDArray[np.floating]) -> Mask:
        """The parts of a written word go together, by their sum."""
        return np.asarray((np.bincount(self.written, logits) > 0)[self.written])

    def spans(self, inside: Mask) -> Spans:
        """Each run of `inside`, less the function words at its ends. A mere number is no term."""
        words = self.segments.words
        run = np.cumsum(inside & ~self.preceded_by(inside))
        content = np.flatnonzero(inside & ~self.is_function)
        run, places = run[content], self.places[content]
        opens = np.diff(run, prepend=0) > 0
        is_number = np.array([form.isdigit() for form in words.vocabulary.forms], np.bool_)[words.form[places]]
        kept = np.bincount(np.cumsum(opens) - 1, ~is_number) > 0
        first, last = places[opens][kept], places[np.roll(opens, -1)][kept]
        return Spans(self.segments.of_word[first], words.start[first], words.end[last])
