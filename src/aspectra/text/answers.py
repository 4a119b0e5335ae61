"""Segments that say nothing: "N/A", "none", "5", and "no complaints" under a heading that asks for some."""

import numpy as np
from numpy.typing import NDArray

from aspectra.text.boundaries import Mask
from aspectra.text.lexicon import function_words, lexicon
from aspectra.text.segments import Segments

_LONGEST = 9  # words and symbols


def says_nothing(segments: Segments, heading: NDArray[np.intp]) -> Mask:
    """(segments,). `heading` is 1 under pros, -1 under cons, where a clause will do; else it takes a whole cell."""
    words, vocabulary = segments.words, segments.words.vocabulary
    if not len(segments):
        return np.zeros(0, np.bool_)
    is_whole_cell = np.bincount(segments.cell)[segments.cell] == 1
    is_candidate = (np.diff(segments.bounds) <= _LONGEST) & (is_whole_cell | (heading != 0))
    # Emoji are not words, but say something.
    is_sign = np.array([form.isascii() and not form.isalpha() for form in vocabulary.forms], np.bool_)
    nothing = is_candidate & is_whole_cell & np.logical_and.reduceat(is_sign[words.form], segments.bounds[:-1])

    places = np.flatnonzero(is_candidate[segments.of_word] & words.is_word)
    forms, segment = words.form[places], segments.of_word[places]
    lengths = np.bincount(segment, minlength=len(segments))
    common = function_words(segments.language)
    content = np.bincount(segment, ~vocabulary.among(common)[forms], len(segments))
    for answer in lexicon(segments.language).nothing:
        own_content = sum(form not in common for form in answer.split("_"))
        wanted = [vocabulary.index.get(form, -1) for form in answer.split("_")]
        first = np.flatnonzero(forms[: max(len(forms) - len(wanted) + 1, 0)] == wanted[0])
        for offset, form in enumerate(wanted[1:], 1):
            first = first[(forms[first + offset] == form) & (segment[first + offset] == segment[first])]
        found = segment[first]
        # "no" alone is such an answer, "no parking" is not.
        nothing[found[lengths[found] == len(wanted)]] = True
        if len(wanted) > 1:
            # "not much at all" is one and "not much pay" is not. "no issues with pay" is no con, but it is a pro.
            is_all = (heading[found] != 0) & (content[found] == own_content)
            nothing[found[is_all | ((heading[found] < 0) & (own_content > 0))]] = True
    return np.asarray(nothing)
