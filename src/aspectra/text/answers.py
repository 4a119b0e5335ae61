"""Segments that say nothing: "N/A", "none", "5", and "no complaints" under a heading that asks for some."""

from itertools import pairwise

import numpy as np

from aspectra.base.arrays import Indices, Mask
from aspectra.text.lexicon import Lexicon
from aspectra.text.scores import stated_scores
from aspectra.text.segments import Segments

_LONGEST = 9  # words and symbols


def says_nothing(segments: Segments, heading: Indices) -> Mask:
    """(segments,). `heading` is 1 under pros, -1 under cons, where a clause will do; else it takes a whole cell."""
    words, vocabulary, classes = segments.words, segments.words.vocabulary, segments.lexicon
    if not len(segments):
        return np.zeros(0, np.bool_)
    is_whole_cell = np.bincount(segments.cell)[segments.cell] == 1
    is_candidate = (np.diff(segments.bounds) <= _LONGEST) & (is_whole_cell | (heading != 0))
    places = np.flatnonzero(np.repeat(is_candidate, np.diff(segments.bounds)))
    # Emoji are not words, but say something.
    is_sign = vocabulary.matches(r"^[[:ascii:]]*[[:ascii:]--[a-z]][[:ascii:]]*$")[words.form[places]]
    nothing = is_candidate & is_whole_cell & (np.bincount(segments.of_word[places], ~is_sign, len(segments)) == 0)
    if nothing.any():
        nothing &= np.isnan(stated_scores(words, segments.bounds))

    places = places[words.is_word[places]]
    forms, segment = words.form[places], segments.of_word[places]
    lengths = np.bincount(segment, minlength=len(segments))
    common = segments.lexicon.function_words
    content = np.bincount(segment, ~vocabulary.among(common)[forms], len(segments))
    for answer in classes.nothing:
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
            nothing[found[(heading[found] != 0) & (content[found] == own_content)]] = True
            for place in first[(heading[found] < 0) & (own_content > 0)]:
                onward = words.form[places[place + len(wanted) - 1] : segments.bounds[segment[place] + 1]]
                last, *rest = (vocabulary.forms[form] for form in onward)
                nothing[segment[place]] |= not _goes_on(last, rest, classes, common)
    return np.asarray(nothing)


def headings_in_force(segments: Segments, heading: Indices, is_blank: Mask) -> Indices:
    """`heading`, but 0 for what explains an empty answer: "Nothing, the food was perfect" names no con.

    The heading holds again from a "but" or a "just" on.
    """
    if not heading.any():
        return heading
    classes = segments.lexicon
    is_exception = segments.words.among(classes.contrasts | classes.exceptions | classes.hedges)[segments.bounds[:-1]]
    number, answer = np.arange(len(segments)), np.cumsum(np.diff([segments.cell, heading], prepend=-2).any(axis=0))
    first = np.searchsorted(answer, answer)  # of the segments of one cell under one heading
    has_exception = np.maximum.accumulate(np.where(is_exception, number, -1)) > first
    return np.where(is_blank[first] & ~is_blank & ~has_exception, 0, heading)


def _goes_on(last: str, rest: list[str], classes: Lexicon, common: frozenset[str]) -> bool:
    """Whether "no complaints" only opens one: "... are ever answered", "... other than the pay".

    `last` is the answer's own last word, and `rest` what follows it.
    """
    if not (content := [form for form in rest if form.isalpha() and form not in common]):
        return False
    is_statement = rest[0] in classes.auxiliaries | classes.links and last not in classes.asides
    has_exception = any(
        form in classes.exceptions or f"{form}_{following}" in classes.exceptions for form, following in pairwise(rest)
    )
    return has_exception or (is_statement and bool(set(content) - classes.asides - classes.links))
