"""Keeps "too small" apart from "too big", which the vectors do not."""

from functools import cache

import numpy as np

from aspectra.base.arrays import Indices
from aspectra.components.reasons.drafting.judge import shipped
from aspectra.text.folding import fold
from aspectra.text.ngrams import is_negated
from aspectra.text.segments import Segments


def ends(segments: Segments) -> Indices:
    """(segments, scales): 1 or -1 where one stands at an end of a scale, as "too hot" and "not hot" do, else 0."""
    words, sign = segments.words, np.where(is_negated(segments), -1, 1)
    own = [sign * (words.among(high) * 1 - words.among(low)) for high, low in _scales(segments.language)]
    return np.sign(np.column_stack([np.bincount(segments.of_word, one, len(segments)) for one in own])).astype(np.intp)


@cache
def _scales(language: str) -> list[list[list[str]]]:
    return [[fold(end.split(), language) for end in line.split("|")] for line in shipped("opposites")]
