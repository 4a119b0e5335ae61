"""Marks that the writer gives in the text: "Food 10/10", "service 1 out of 5"."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.text.words import LINE_BREAK, NOTHING, Words

_TOPS = frozenset({"5", "10", "100"})
_LONGEST_LABEL = 5  # words and symbols between two scores: ", value for money:"
MIDDLING, CLEAR = 0.6, 0.25  # as shares of the top: 3/5 is neutral, and a quarter more or less leaves no doubt
_MOST = 1.2  # "11/10" is a score, and "24/5" is not
_MAY_FOLLOW = re.compile(r"(?:stars?|points?|overall|from me|(?:would|will|for) .*)?")


def score_starts(words: Words, starts: Mask) -> Mask:
    """Where a sentence starts in a list of scores: at each label, or at each score if the list opens with one."""
    found, scores = np.zeros(len(words), np.bool_), list(_scores(words))
    if len(scores) < 2:
        return found
    is_content = words.is_word & ~words.among(words.lexicon.function_words)
    for (first, last, _), (following, _, _) in pairwise(scores):
        label = slice(last, following)
        if following - last <= _LONGEST_LABEL and is_content[label].any() and not starts[last : following + 1].any():
            found[following if starts[first] or found[first] else last + np.argmax(words.is_word[label])] = True
    return found


def stated_scores(words: Words, bounds: Indices, middling: float = MIDDLING, clear: float = CLEAR) -> Floats:
    """For each segment, from -1 to 1 as its one score says; NaN if it has none, or several."""
    stated, counts = np.full(len(bounds) - 1, np.nan, np.float32), np.zeros(len(bounds) - 1, np.intp)
    forms, classes = words.vocabulary.forms, words.lexicon
    for first, last, share in _scores(words):
        segment = int(np.searchsorted(bounds, first, side="right")) - 1
        rest = [forms[form] for form in words.form[last : bounds[segment + 1]] if words.vocabulary.is_word[form]]
        opens = first == bounds[segment]
        is_label = opens and 0 < len(rest) <= 2 and not words.lexicon.function_words & {*rest}
        is_date = not opens and forms[words.form[first - 1]] in classes.prepositions
        lead = {forms[form] for form in words.form[bounds[segment] : first]}
        is_denied = share > middling and bool(lead & classes.negations)  # "not worth 5/5"
        if not (is_date or is_denied) and (is_label or _MAY_FOLLOW.fullmatch(" ".join(rest))):
            counts[segment] += 1
            stated[segment] = np.clip((share - middling) / clear, -1, 1)
    return np.where(counts == 1, stated, np.nan).astype(np.float32)


def _scores(words: Words) -> Iterator[tuple[int, int, float]]:
    """Each "4/5" or "4.5 out of 5" that is no part of a date: its words are first:last. Then its share of the top."""
    forms = words.vocabulary.forms

    def at(place: int, steps: int) -> str:
        """The form so many steps from a place, if it is in the same line."""
        low, high = sorted((place, place + steps))
        is_in_line = low >= 0 and high < len(words) and LINE_BREAK not in words.gap[low + 1 : high + 1]
        return forms[words.form[place + steps]] if is_in_line else ""

    for top in np.flatnonzero(words.among(_TOPS) & words.before(words.among({"/", "of"}))).tolist():
        steps = 2 if at(top, -1) == "/" else 3
        value, first = at(top, -steps), top - steps
        if not (value.isdecimal() and len(value) <= 3) or (steps == 3 and at(top, -2) != "out"):
            continue
        whole = at(first, -2)
        is_decimal = at(first, -1) in (".", ",") and whole.isdecimal() and at(first, -3) != "/"  # not "5/5,4/5"
        if is_decimal and (words.gap[first - 1 : first + 1] == NOTHING).all():
            value, first = f"{whole}.{value}", first - 2
        share = float(value) / float(at(top, 0))
        if share <= _MOST and "/" not in (at(first, -1), at(top, 1)):
            yield first, top + 1, share
