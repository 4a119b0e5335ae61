"""The words and word pairs that mark a group of segments, as its seeds."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array

from aspectra.base.arrays import Indices, Mask
from aspectra.components.reasons.drafting.subject import Subject, is_content
from aspectra.text.lexicon import lexicon
from aspectra.text.segments import Segments
from aspectra.text.words import APOSTROPHE

_MOST_SEEDS, _LONGEST_SEED = 6, 40  # characters
_LEAST_SEGMENTS, _LEAST_COVERAGE = 3, 0.05  # of the group, that a seed adds to those of the seeds before it
_LEAST_PRECISION = 0.4  # of the segments that hold it, that are in the group
_PRIOR = 2  # segments outside the group that every phrase is taken to stand in


class KeyWords:
    """A seed is up to three words, such as "slow" or "can't log". Only the segments `among` count."""

    def __init__(self, segments: Segments, subject: Subject, among: Mask) -> None:
        words, self._segments = segments.words, segments
        stem = words.vocabulary.stem_hashes[words.form].tolist()
        content, is_negation = (
            is_content(segments) & ~subject.is_thing,
            words.among(lexicon(segments.language).negations),
        )
        is_usable = words.is_word & ~words.vocabulary.is_number[words.form] & ~subject.is_firm
        is_usable &= among[segments.of_word]
        opens = (content | is_negation | words.after(is_negation & (words.gap == APOSTROPHE))) & (
            words.gap != APOSTROPHE
        )
        spans, starts, keys = [], np.flatnonzero(opens & is_usable), dict[tuple[int, ...], int]()
        for length in (1, 2, 3):
            starts = starts[starts + length <= segments.bounds[segments.of_word[starts] + 1]]
            starts = starts[is_usable[starts + length - 1]]
            ends = starts + length - 1
            for first in starts[content[ends] & (words.end[ends] - words.start[starts] <= _LONGEST_SEED)].tolist():
                spans.append((keys.setdefault(tuple(stem[first : first + length]), len(keys)), first, first + length))
        self._key, self._first, self._last = np.array(spans, np.intp).reshape(-1, 3).T
        places = segments.of_word[self._first], self._key
        self._holds = csr_array((np.ones(len(spans)), places), shape=(len(segments), len(keys))) > 0
        self._uses = self._holds.sum(axis=0)

    def of(self, members: Indices) -> list[str]:
        """Each is the one that finds most of the members which the others miss, and few other segments."""
        holds, found = self._holds[members], []
        counts = holds.sum(axis=0)
        keys = np.flatnonzero((counts >= _LEAST_SEGMENTS) & (counts >= _LEAST_PRECISION * self._uses))
        missed, precision = holds[:, keys].toarray(), counts[keys] / (self._uses[keys] + _PRIOR)
        while len(keys) and len(found) < _MOST_SEEDS:
            best = (missed.sum(axis=0) * precision).argmax()
            if missed[:, best].sum() < max(_LEAST_SEGMENTS, _LEAST_COVERAGE * len(members)):
                break
            found.append(self._spelt(keys[best]))
            missed = missed[~missed[:, best]]
        return found

    def _spelt(self, key: int) -> str:
        """In its usual spelling."""
        words, own = self._segments.words, self._key == key
        spans = zip(words.start[self._first[own]], words.end[self._last[own] - 1], strict=True)
        return Counter(" ".join(self._segments.source.text[start:end].split()) for start, end in spans).most_common(1)[
            0
        ][0]
