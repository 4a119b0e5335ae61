"""The reasons that a model holds, and how a mention gets one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.components.reasons.drafting.meaning import Meaning, to_unit
from aspectra.components.reasons.drafting.opposites import directions
from aspectra.text.segments import Segments

KINDS = ("request", "complaint", "praise")  # a mention of two kinds is tried as each, in this order
REQUEST, COMPLAINT, PRAISE = range(len(KINDS))
NONE = -1
_UNDECIDED = 0.1  # taken off the likeness of "hours vary" to a group that is all "long hours"
_CHUNK = 4096  # segments whose vectors are held at once
_OF_GROUPS = ("kind", "centres", "floors", "directions", "homes")


@dataclass(frozen=True)
class Told:
    """The mentions of some segments, in the segments' order and the strongest of each first."""

    segment: Indices
    aspect: Indices
    kinds: Mask  # (mentions, KINDS)

    @classmethod
    def as_complaints(cls, segment: Indices) -> "Told":
        return cls(segment, np.zeros_like(segment), np.tile(np.arange(len(KINDS)) == COMPLAINT, (len(segment), 1)))


@dataclass(frozen=True, kw_only=True)
class Reasons:
    """Groups of segments, each known by its centre. Those of one name are one reason.

    A group without a name is hidden, or vague as "please do something" is. It stays so that its like join no other.
    """

    meaning: Meaning
    means: Floats  # (KINDS, width): what is taken off the vector of any request, complaint or praise
    names: tuple[str, ...]  # (groups,)
    kind: Indices
    centres: Floats  # (groups, width), of length one
    floors: Floats  # (groups,): the least cosine of a member with its centre
    directions: Floats  # (groups, scales), from -1 to 1: the mean of its segments' `directions`, where that is clear
    homes: Floats  # (groups, aspects): how many of its segments in the sample had each aspect
    loose: Floats  # (stems,): how many of the sample's complaints held each stem and had no group, or a bound on that

    def assign(self, segments: Segments, told: Told) -> Indices:
        """Each mention's group, or NONE. Of a segment's mentions, the one whose aspect is most at home there has it."""
        found, is_open = np.full(len(told.segment), NONE), self.meaning.vague.tell(segments)
        ends, is_named = directions(segments), np.array([*map(bool, self.names), False])
        for kind in np.unique(self.kind):
            mentions = np.flatnonzero(told.kinds[:, kind] & is_open[told.segment] & ~is_named[found])
            which, place = np.unique(told.segment[mentions], return_inverse=True)
            chunks = np.array_split(which, len(which) // _CHUNK + 1)
            group = np.concatenate([self.nearest(self.vectors(segments, one, kind), ends[one], kind) for one in chunks])
            order = np.lexsort((-self.homes[group[place], told.aspect[mentions]], place))
            found[mentions[order[np.searchsorted(place, np.arange(len(which)))]]] = group
        return found

    def vectors(self, segments: Segments, which: Indices, kind: int | Indices) -> Floats:
        return to_unit(self.meaning.vectors(segments, which) - self.means[kind])

    def likeness(self, vectors: Floats, ends: Floats, kind: int) -> tuple[Indices, Floats]:
        """The nearest group of that kind that is no opposite, and how like it is. There must be such groups."""
        own = np.flatnonzero(self.kind == kind)
        leanings, likeness = self.directions[own], vectors @ self.centres[own].T
        agreement = ends @ np.sign(leanings).T
        likeness -= (agreement == 0) * (_UNDECIDED * np.abs(leanings).max(axis=1))
        likeness[agreement < 0] = -1
        return own[likeness.argmax(axis=1)], likeness.max(axis=1)

    def nearest(self, vectors: Floats, ends: Floats, kind: int) -> Indices:
        best, likeness = self.likeness(vectors, ends, kind)
        return np.where(likeness >= self.floors[best], best, NONE)

    def only(self, groups: Indices) -> "Reasons":
        arrays = {name: getattr(self, name)[groups] for name in _OF_GROUPS}
        return replace(self, names=tuple(self.names[group] for group in groups), **arrays)

    def named(self, names: Sequence[str]) -> "Reasons":
        return replace(self, names=tuple(names))
