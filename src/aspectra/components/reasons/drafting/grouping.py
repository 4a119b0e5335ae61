"""Groups the segments that tell the same specific thing. The constants were chosen on three coded exports."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import orth
from scipy.spatial.distance import squareform

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.components.reasons.drafting.judge import Judge
from aspectra.components.reasons.drafting.subject import Subject
from aspectra.encoders.encoder import unit
from aspectra.text.segments import Segments

MOST_VECTORS = 4000  # that are grouped at once; time and memory grow as the square
LEAST_REVIEWS = 4
_LINK = 0.35  # groups are joined down to this mean cosine
_SPECIFIC, _SPECIFIC_GROUP = 0.5, 0.7
_CENTRING, _FEW = 0.7, 30  # the share of the mean that is taken off; segments whose mean would be too much their own
_SAME_WORDING, _SHORTEST_COPY = 3, 40  # segments; characters


@dataclass(frozen=True)
class Centring:
    """Takes from vectors what all of a sample's share. Else all that is said of "this hotel" would be one group."""

    origin: Floats
    ignored: Floats  # (width, few), orthonormal: what the words for the firm and for the kind of thing add

    @classmethod
    def of(cls, vectors: Floats, pool: Indices, subject: Subject) -> Self:
        own, added = vectors[pool], [np.zeros(vectors.shape[1], np.float32)]
        for holders in subject.holders:
            if _FEW / 2 <= (has := np.isin(pool, holders)).sum() <= len(pool) - _FEW / 2:
                added.append(own[has].mean(axis=0) - own[~has].mean(axis=0))
        return cls(_CENTRING * own.sum(axis=0) / (len(own) + _FEW), orth(np.array(added).T))

    def __call__(self, vectors: Floats) -> Floats:
        centred = vectors - self.origin
        return unit(centred - centred @ self.ignored @ self.ignored.T)


def specific(segments: Segments, vectors: Floats, pool: Indices, judge: Judge) -> Indices:
    """Those of the pool that say something, without a review's copies or the further uses of a common wording."""
    seen, kept = Counter[str](), []
    for one in pool[is_original(segments)[pool] & (judge(vectors[pool]) >= _SPECIFIC)].tolist():
        seen[text := segments.texts[one].casefold()] += 1
        if seen[text] <= _SAME_WORDING:
            kept.append(one)
    return np.array(kept, np.intp)


def is_original(segments: Segments) -> Mask:
    """(segments,): not in the copy of an earlier text. Different writers may well give the same short answer."""
    firsts, found = dict[str, int](), np.ones(len(segments), np.bool_)
    for place, own in enumerate(np.split(np.arange(len(segments)), np.flatnonzero(np.diff(segments.cell)) + 1)):
        text = " ".join(segments.texts[one] for one in own).casefold()
        found[own] = len(text) < _SHORTEST_COPY or firsts.setdefault(text, place) == place
    return found


def find_groups(segments: Segments, vectors: Floats, pool: Indices, centring: Centring, judge: Judge) -> list[Indices]:
    """By average linkage, among the first of the pool. The largest come first, and in each its most typical member."""
    if len(pool := pool[:MOST_VECTORS]) < LEAST_REVIEWS:
        return []
    centred = centring(vectors[pool])
    tree = linkage(squareform(1 - centred @ centred.T, checks=False).clip(0), "average")
    label = fcluster(tree, 1 - _LINK, "distance")
    groups = [pool[label == one] for one in np.unique(label)]
    return [
        typical_first(own, centring(vectors[own]))
        for own in sorted(groups, key=len, reverse=True)
        if len(set(segments.row[own])) >= LEAST_REVIEWS and judge(unit(vectors[own].sum(0)[None])) >= _SPECIFIC_GROUP
    ]


def typical_first(members: Indices, centred: Floats) -> Indices:
    return members[np.argsort(-centred @ centred.sum(axis=0), kind="stable")]
