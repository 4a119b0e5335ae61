"""From a score for each word to whole phrases. Both taggers that need no labels end here."""

from dataclasses import dataclass

import numpy as np

from aspectra.parts import Floats, Indices, Mask, Spans
from aspectra.text.boundaries import after, before
from aspectra.text.lexicon import function_words, lexicon
from aspectra.text.segments import Segments
from aspectra.text.words import APOSTROPHE, HYPHEN, NOTHING


@dataclass(frozen=True)
class Candidates:
    """The words that a term may hold; only these are scored."""

    segments: Segments
    places: Indices  # among the words of `segments`
    is_tied: Mask  # (places,): part of the same written word as the candidate before, as "in" is in "check-in"
    is_function: Mask  # (places,): a function word that stands alone


def candidates(segments: Segments) -> Candidates:
    words, classes = segments.words, lexicon(segments.language)
    is_function = words.among(function_words(segments.language))
    # An apostrophe ties "O'Brien", but not "l'écran" or "the room's".
    is_tied = (words.gap == HYPHEN) | ((words.gap == APOSTROPHE) & ~is_function & ~before(is_function))
    is_tied[segments.bounds[:-1]] = False
    is_function &= ~(is_tied | after(is_tied))
    is_unspaced = (words.gap == NOTHING) & words.is_word & before(words.is_word)  # a character of a Chinese word
    closed = classes.determiners | classes.subjects | classes.auxiliaries | classes.contrasts
    is_closed = is_function & words.among(closed | classes.negations | classes.degrees)
    places = np.flatnonzero(words.is_word & (~is_closed | is_unspaced | after(is_unspaced)))
    return Candidates(segments, places, is_tied[places], is_function[places])


def phrases(found: Candidates, logits: Floats) -> Spans:
    """The runs of candidates whose logits are above zero, the parts of a written word counting as one."""
    segments, places = found.segments, found.places
    written = np.cumsum(~found.is_tied) - 1
    chosen = np.flatnonzero((np.bincount(written, logits) > 0)[written])
    inside = places[chosen]
    segment = segments.of_word[inside]
    opens = (np.diff(inside, prepend=-2) > 1) | (np.diff(segment, prepend=-1) > 0)
    closes = np.roll(opens, -1)

    is_content = ~found.is_function[chosen] & ~segments.words.vocabulary.is_number[segments.words.form[inside]]
    names_something = np.bincount(np.cumsum(opens) - 1, is_content) > 0
    first, last = inside[opens][names_something], inside[closes][names_something]
    return Spans(segments.of_word[first], segments.words.start[first], segments.words.end[last])


def covered(segments: Segments, first: Indices, last: Indices) -> Mask:
    """(words,): true within the ranges first:last."""
    size = len(segments.words) + 1
    return np.asarray(np.cumsum(np.bincount(first, minlength=size) - np.bincount(last, minlength=size))[:-1] > 0)
