"""Groups the clauses that tell the same specific thing."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import orth
from scipy.spatial.distance import squareform

from aspectra.base.arrays import Floats, Indices
from aspectra.components.reasons.drafting.clauses import Clauses
from aspectra.encoders.encoder import unit

_MOST_VECTORS = 4000  # that are grouped at once; time and memory grow as the square
LEAST_REVIEWS = 4
# Chosen on the coded exports.
_LINK = 0.29  # groups are joined down to this mean cosine
_SPECIFIC, _SPECIFIC_GROUP = 0.5, 0.6
_REFINEMENTS, _MEMBER = 2, 0.45  # rounds; the cosine from which a clause moves to a group
_LEANING = 0.25  # of a group, that stand at one end of a scale
_CENTRING, _FEW = 0.7, 30  # the share of the mean that is taken off; segments whose mean would be too much their own


@dataclass(frozen=True)
class Centring:
    """Takes from vectors what all of a sample's share. Else all that is said of "this hotel" would be one group."""

    origin: Floats
    ignored: Floats  # (width, few), orthonormal: what the words for the firm and for the kind of thing add

    @classmethod
    def of(cls, clauses: Clauses, among: Indices) -> Self:
        own, added = clauses.vectors[among], [np.zeros(clauses.vectors.shape[1], np.float32)]
        for holders in clauses.subject.holders:
            if _FEW / 2 <= (has := np.isin(among, holders)).sum() <= len(among) - _FEW / 2:
                added.append(own[has].mean(axis=0) - own[~has].mean(axis=0))
        return cls(_CENTRING * own.sum(axis=0) / (len(own) + _FEW), orth(np.array(added).T))

    def __call__(self, vectors: Floats) -> Floats:
        centred = vectors - self.origin
        return unit(centred - centred @ self.ignored @ self.ignored.T)


@dataclass(frozen=True)
class Group:
    members: Indices  # the most typical first
    centre: Floats  # of their centred vectors
    leaning: Indices  # (scales,): the end of each at which many of them stand, or 0


def specific(clauses: Clauses, pool: Indices) -> Indices:
    """The first of the pool that say something, without a review's copies or the further uses of a common wording."""
    writers, kept = dict[int, set[int]](), []
    for one in pool[clauses.specificity[pool] >= _SPECIFIC].tolist():
        own = writers.setdefault(clauses.wording[one], set())
        if len(own) < LEAST_REVIEWS and clauses.writer[one] not in own:
            own.add(clauses.writer[one])
            kept.append(one)
    return np.array(kept[:_MOST_VECTORS], np.intp)


def find_groups(clauses: Clauses, pool: Indices, centring: Centring) -> list[Group]:
    """By average linkage. The largest come first."""
    if len(pool) < LEAST_REVIEWS:
        return []
    centred = centring(clauses.vectors[pool])
    tree = linkage((1 - squareform(centred @ centred.T, checks=False)).clip(0), "average")
    label, groups = fcluster(tree, 1 - _LINK, "distance"), []
    ends = clauses.ends[pool]
    for _ in range(_REFINEMENTS):
        label = _reassigned(centred, label)
    for own in (part for one in np.unique(label) for part in _sides(np.flatnonzero(label == one), ends)):
        centre = unit(centred[own].sum(axis=0))
        members = pool[own[np.argsort(-centred[own] @ centre, kind="stable")]]
        if (
            len(set(clauses.writer[members])) >= LEAST_REVIEWS
            and clauses.specificity[members].mean() >= _SPECIFIC_GROUP
        ):
            leaning = ends[own].mean(axis=0)
            groups.append(Group(members, centre, np.sign(leaning).astype(np.intp) * (np.abs(leaning) >= _LEANING)))
    return sorted(groups, key=lambda group: -len(group.members))


def _reassigned(vectors: Floats, label: Indices) -> Indices:
    """Each goes to the group with the nearest centre, if that is near. Linkage never takes a step back."""
    names, sizes = np.unique(label, return_counts=True)
    if not len(names := names[sizes >= LEAST_REVIEWS]):
        return label
    likeness = vectors @ unit((label == names[:, None]).astype(np.float32) @ vectors).T
    return np.where(likeness.max(axis=1) >= _MEMBER, names[likeness.argmax(axis=1)], label)


def _sides(members: Indices, ends: Indices) -> list[Indices]:
    """A group that is much about one scale is split: those at its rarer end are a group of their own."""
    scale = ends[members, np.abs(ends[members]).sum(axis=0).argmax()]
    if np.abs(scale).mean() < _LEANING:
        return [members]
    is_opposed = scale == (-1 if scale.sum() >= 0 else 1)
    return [members[is_so] for is_so in (~is_opposed, is_opposed) if is_so.any()]
