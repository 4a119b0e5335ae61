"""The words that mark a group of segments, and an aspect made of those of a reason."""

import numpy as np
from scipy.sparse import csr_array

from aspectra.advice.quoting import LONGEST_PHRASE, usual_spelling
from aspectra.base.arrays import Indices, Mask
from aspectra.text.segments import Segments

_LEAST_SEGMENTS, _LEAST_COVERAGE = 3, 0.08  # of the group, that hold the word
_LEAST_PRECISION = 0.4  # of the segments that hold the word, that are in the group
_MOST_WORDS = 8


def key_words(sample: Segments, groups: Indices, is_usable: Mask) -> dict[int, list[str]]:
    """By group, the commonest first. `groups` has a number or -1 for each segment; `is_usable` is for each word."""
    words = sample.words
    stem = np.unique(words.vocabulary.stem_hashes, return_inverse=True)[1][words.form]
    length = words.end - words.start
    used = np.flatnonzero(is_usable & ~words.vocabulary.is_number[words.form] & (length <= LONGEST_PHRASE))
    if not len(used):
        return {}
    segment, own = np.unique([sample.of_word[used], stem[used]], axis=1)
    counts = csr_array((np.ones(len(own)), (groups[segment] + 1, own))).tocoo()
    least = np.maximum(_LEAST_SEGMENTS, _LEAST_COVERAGE * np.bincount(groups + 1)[counts.row])
    is_key = (counts.row > 0) & (counts.data >= np.maximum(least, _LEAST_PRECISION * np.bincount(own)[counts.col]))
    found: dict[int, list[str]] = {}
    for entry in np.flatnonzero(is_key)[np.argsort(-counts.data[is_key], kind="stable")]:
        uses = used[stem[used] == counts.col[entry]]
        found.setdefault(int(counts.row[entry]) - 1, []).append(usual_spelling(sample, uses, uses + 1))
    return {group: texts[:_MOST_WORDS] for group, texts in found.items()}
