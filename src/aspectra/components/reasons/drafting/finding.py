"""Finds the groups in a sample's requests, complaints and praise, and teaches them to the fast engine."""

from dataclasses import replace

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.components.reasons.drafting.grouping import MOST_VECTORS, centres_of, group, members_of
from aspectra.components.reasons.drafting.meaning import Meaning
from aspectra.components.reasons.drafting.opposites import directions
from aspectra.components.reasons.drafting.stored import KINDS, NONE, Reasons, Told
from aspectra.encoders.encoder import unit
from aspectra.text.segments import Segments

LEAST_REVIEWS = 4
FLOOR = 0.42  # the least cosine of a member with its centre, until the group has a name
_SEGMENTS_PER_REVIEW = 1000  # a larger sample asks for one more review for each so many segments
_CENTRING = 0.7  # the share of its kind's mean that is taken off a vector
_FEW = 30  # segments of a kind, whose mean would be too much their own
_CORE = 0.4  # the least cosine with the rest of its group, of a segment that shapes the centre
_AGREED = 0.2  # the share of a group that must stand at one end of a scale, beyond those at the other
_ROUNDS = 3  # each groups as many segments as fit at once, of those that the earlier ones left


def find_groups(sample: Segments, told: Told, meaning: Meaning, means: Floats | None = None) -> Reasons:
    """Without names, and with no aspect at home in any."""
    pools, ends = _pools(sample, told, meaning), directions(sample)
    means = _means(sample, pools, meaning) if means is None else means
    found = _reasons(meaning, means, means[:0], ends[:0], np.zeros(0, np.intp))
    for kind, which in enumerate(pools):
        vectors = found.vectors(sample, which, kind)
        waiting = _distinct(sample, which)
        for _ in range(_ROUNDS):
            if len(waiting) < LEAST_REVIEWS:
                break
            own, waiting = waiting[:MOST_VECTORS], waiting[MOST_VECTORS:]
            centres, leanings = _centres(vectors[own], ends[which[own]])
            added = np.vstack([found.centres, centres]), np.vstack([found.directions, leanings])
            found = _reasons(meaning, means, *added, np.append(found.kind, np.full(len(centres), kind)))
            if kind in found.kind:
                waiting = waiting[found.nearest(vectors[waiting], ends[which[waiting]], kind) == NONE]
    return recurring(found, sample, told)


def recurring(reasons: Reasons, sample: Segments, told: Told) -> Reasons:
    """Only the groups that enough reviews tell. Those of one name count together."""
    names = [name or str(number) for number, name in enumerate(reasons.names)]
    reason, groups = np.unique(np.array(names, np.str_), return_inverse=True)[1], reasons.assign(sample, told)
    pairs = np.unique([reason[groups[groups != NONE]], sample.row[told.segment[groups != NONE]]], axis=1)
    least = np.maximum(LEAST_REVIEWS, told.kinds.sum(axis=0)[reasons.kind] // _SEGMENTS_PER_REVIEW)
    return reasons.only(np.flatnonzero(np.bincount(pairs[0], minlength=len(names))[reason] >= least))


def at_home(reasons: Reasons, sample: Segments, told: Told, aspects: int) -> Reasons:
    """With the aspects that each group's segments have in the sample."""
    homes = np.zeros((len(reasons.names), aspects), np.float32)
    groups = replace(reasons, homes=homes).assign(sample, told)
    for kind in range(len(KINDS)):
        of_segment, is_own = np.full(len(sample), NONE), np.append(reasons.kind, NONE)[groups] == kind
        of_segment[told.segment[is_own]] = groups[is_own]
        mentions = np.flatnonzero(told.kinds[:, kind] & (of_segment[told.segment] != NONE))
        np.add.at(homes, (of_segment[told.segment[mentions]], told.aspect[mentions]), 1)
    return replace(reasons, homes=homes)


def without_encoder(slow: Reasons, sample: Segments, told: Told) -> Reasons:
    """The same groups among the fast engine's vectors, with floors that let in as many segments of the sample."""
    meaning, ends = slow.meaning.without_encoder(sample), directions(sample)
    pools = _pools(sample, told, meaning)
    centres, floors = np.zeros((len(slow.names), meaning.blind.shape[1]), np.float32), slow.floors.copy()
    fast = replace(slow, meaning=meaning, means=_means(sample, pools, meaning), centres=centres, floors=floors)
    for kind in np.unique(slow.kind):
        which, own = pools[kind], slow.kind == kind
        groups = slow.nearest(slow.vectors(sample, which, kind), ends[which], kind)
        vectors = fast.vectors(sample, which, kind)
        centres[own] = centres_of(vectors, groups, len(centres))[own]
        floors[own] = np.quantile(fast.likeness(vectors, ends[which], kind)[1], np.mean(groups == NONE))
    return replace(fast, floors=np.clip(floors - 1e-4, FLOOR, 0.9))


def _pools(sample: Segments, told: Told, meaning: Meaning) -> list[Indices]:
    """The telling segments of each kind."""
    tells = meaning.vague.tell(sample)[told.segment]
    return [np.unique(told.segment[is_of_kind & tells]) for is_of_kind in told.kinds.T]


def _means(sample: Segments, pools: list[Indices], meaning: Meaning) -> Floats:
    everything = meaning.vectors(sample, np.arange(min(len(sample), MOST_VECTORS))).sum(axis=0)
    everything /= min(len(sample), MOST_VECTORS) + _FEW
    sums = [(meaning.vectors(sample, which).sum(axis=0) + _FEW * everything) / (len(which) + _FEW) for which in pools]
    return _CENTRING * np.array(sums, np.float32)


def _distinct(sample: Segments, which: Indices) -> Indices:
    """Places in `which`. A wording counts three times at most, or its copies would be each other's only neighbours."""
    seen: dict[str, list[int]] = {}
    for place, segment in enumerate(which.tolist()):
        seen.setdefault(sample.texts[segment].casefold(), []).append(place)
    return np.array(sorted(place for places in seen.values() for place in places[:3]), np.intp)


def _centres(vectors: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """Of each group that has a core, with how far it leans to either end of each scale."""
    groups = group(vectors, ends)
    count = int(groups.max()) + 1
    for _ in range(2):
        rest = unit((members_of(groups, count) @ vectors)[groups] - vectors)
        groups[(vectors * rest).sum(axis=1) < _CORE] = NONE
    members = members_of(groups, count)
    members = members[np.flatnonzero(members.sum(axis=1) >= LEAST_REVIEWS - 1)]
    leaning = members @ ends / members.sum(axis=1)[:, None]
    return unit(members @ vectors), (leaning * (np.abs(leaning) >= _AGREED)).astype(np.float32)


def _reasons(meaning: Meaning, means: Floats, centres: Floats, leanings: Floats, kind: Indices) -> Reasons:
    return Reasons(
        meaning=meaning,
        means=means,
        names=("",) * len(kind),
        kind=kind,
        centres=centres,
        floors=np.full(len(kind), FLOOR, np.float32),
        directions=leanings,
        homes=np.zeros((len(kind), 1), np.float32),
        loose=meaning.counts(),
    )
