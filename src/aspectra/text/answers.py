"""Segments that say nothing: "N/A", "none", "5", and "no complaints" under a heading that asks for some."""

import numpy as np

from aspectra.text.boundaries import Mask
from aspectra.text.lexicon import lexicon
from aspectra.text.segments import Segments

_LONGEST = 9  # words and symbols


def says_nothing(segments: Segments, under_heading: Mask) -> Mask:
    """(segments,). Elsewhere such an answer must be the whole cell; under a pros or cons heading, part of a clause."""
    words, vocabulary = segments.words, segments.words.vocabulary
    if not len(segments):
        return np.zeros(0, np.bool_)
    is_whole_cell = np.bincount(segments.cell)[segments.cell] == 1
    is_candidate = (np.diff(segments.bounds) <= _LONGEST) & (is_whole_cell | under_heading)
    # Emoji are not words, but say something.
    is_sign = np.array([form.isascii() and not form.isalpha() for form in vocabulary.forms], np.bool_)
    nothing = is_candidate & is_whole_cell & np.logical_and.reduceat(is_sign[words.form], segments.bounds[:-1])

    places = np.flatnonzero(is_candidate[segments.of_word] & words.is_word)
    forms, segment = words.form[places], segments.of_word[places]
    lengths = np.bincount(segment, minlength=len(segments))
    for answer in lexicon(segments.language).nothing:
        wanted = [vocabulary.index.get(form, -1) for form in answer.split("_")]
        first = np.flatnonzero(forms[: max(len(forms) - len(wanted) + 1, 0)] == wanted[0])
        for offset, form in enumerate(wanted[1:], 1):
            first = first[(forms[first + offset] == form) & (segment[first + offset] == segment[first])]
        found = segment[first]
        # "no" alone is such an answer, "no parking" is not.
        nothing[found[(lengths[found] == len(wanted)) | (under_heading[found] & (len(wanted) > 1))]] = True
    return np.asarray(nothing)
