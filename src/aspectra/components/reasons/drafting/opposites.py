"""Tells "long hours" from "not many hours", and "too hot" from "too cold"."""

from functools import cache
from importlib.resources import files

import numpy as np
import yaml

from aspectra.base.arrays import Floats
from aspectra.text.folding import fold
from aspectra.text.ngrams import is_negated
from aspectra.text.segments import Segments


def directions(segments: Segments) -> Floats:
    """(segments, scales): 1 or -1 where a segment stands at one end of a scale, else 0.

    Stored reasons rest on the number and order of the scales: changing them needs a new format version.
    """
    scales, enough = _scales(segments.language)
    words, is_denied = segments.words, is_negated(segments)
    ends = np.array([words.vocabulary.among(high) * 1 - words.vocabulary.among(low) for high, low in scales], np.int8)
    is_enough = words.vocabulary.among(enough)
    ends[0, is_enough] = 1
    places = np.flatnonzero(
        np.abs(ends).sum(axis=0).astype(np.bool_)[words.form] & (is_denied | ~is_enough[words.form])
    )
    sums = np.zeros((len(segments), len(scales)), np.float32)
    np.add.at(sums, segments.of_word[places], (ends[:, words.form[places]] * np.where(is_denied[places], -1, 1)).T)
    return np.sign(sums)


@cache
def _scales(language: str) -> tuple[list[list[set[str]]], set[str]]:
    lists = yaml.load((files("aspectra.compat") / "opposites.yaml").read_text("utf-8"), yaml.BaseLoader)
    enough = set(fold(lists.pop("enough").split(), language))
    return [[set(fold(end.split(), language)) for end in ends] for ends in lists.values()], enough
