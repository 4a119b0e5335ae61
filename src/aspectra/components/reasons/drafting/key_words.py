"""The words and short phrases that mark a group of clauses, as its seeds."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from aspectra.base.arrays import Indices, Mask
from aspectra.components.reasons.drafting.clauses import Clauses
from aspectra.text.ngrams import stem_hashes
from aspectra.text.words import APOSTROPHE

_MOST_SEEDS, _LONGEST_SEED = 6, 40  # characters
_LEAST_SEGMENTS, _LEAST_COVERAGE = 3, 0.05  # of the group, that a seed adds to those of the seeds before it
_LEAST_PRECISION = 0.4  # of the segments that hold it, that are in the group
_PRIOR = 2  # segments outside the group that every phrase is taken to stand in
_MASKED_USES = 3  # of a seed, that are tested for a person's name


class KeyWords:
    """A seed is up to three words, such as "slow" or "can't log". Only the segments `among` count."""

    def __init__(self, clauses: Clauses, among: Mask) -> None:
        segments, words, self._clauses = clauses.segments, clauses.segments.words, clauses
        stem, tells = stem_hashes(segments).tolist(), clauses.stem > 0
        is_usable, is_joined = clauses.is_usable & among[segments.of_word], words.gap == APOSTROPHE
        opens = (tells | clauses.is_negation | words.after(clauses.is_negation & is_joined)) & ~is_joined
        spans, starts, keys = [], np.flatnonzero(opens & is_usable), dict[tuple[int, ...], int]()
        for length in (1, 2, 3):
            starts = starts[starts + length <= segments.bounds[segments.of_word[starts] + 1]]
            starts = starts[is_usable[starts + length - 1]]
            ends = starts + length - 1
            for first in starts[tells[ends] & (words.end[ends] - words.start[starts] <= _LONGEST_SEED)].tolist():
                spans.append((keys.setdefault(tuple(stem[first : first + length]), len(keys)), first, first + length))
        table = np.array(spans, np.intp).reshape(-1, 3)
        self._key, self._spans = table[:, 0], table[:, 1:]
        places = segments.of_word[self._spans[:, 0]], self._key
        self._holds = csr_array((np.ones(len(spans)), places), shape=(len(segments), len(keys))) > 0
        self._uses = self._holds.sum(axis=0)

    def of(self, groups: Sequence[Indices]) -> list[list[str]]:
        """For each group, in their usual spelling, and without any that would be masked."""
        chosen = [self._chosen(members) for members in groups]
        uses = {
            key: [(first, last) for first, last in self._spans[self._key == key].tolist()] for key in chain(*chosen)
        }
        tested = [(key, span) for key, spans in uses.items() for span in spans[:_MASKED_USES]]
        is_public = self._clauses.are_public([span for _, span in tested])
        private = {key for (key, _), is_so in zip(tested, is_public, strict=True) if not is_so}
        spellings = {key: Counter(" ".join(self._clauses.text(span).split()) for span in uses[key]) for key in uses}
        return [sorted(spellings[key].most_common(1)[0][0] for key in keys if key not in private) for keys in chosen]

    def _chosen(self, members: Indices) -> list[int]:
        """Each is the one that finds most of the members which the others miss, and few other segments."""
        holds, chosen = self._holds[members], list[int]()
        counts = holds.sum(axis=0)
        keys = np.flatnonzero((counts >= _LEAST_SEGMENTS) & (counts >= _LEAST_PRECISION * self._uses))
        missed, precision = holds[:, keys].toarray(), counts[keys] / (self._uses[keys] + _PRIOR)
        while len(keys) and len(chosen) < _MOST_SEEDS:
            best = (missed.sum(axis=0) * precision).argmax()
            if missed[:, best].sum() < max(_LEAST_SEGMENTS, _LEAST_COVERAGE * len(members)):
                break
            chosen.append(keys[best])
            missed = missed[~missed[:, best]]
        return chosen
