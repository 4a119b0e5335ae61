"""Writes groups of clauses as entries: a statement, seeds and examples. A group without a good name gets none."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.base.aspects import Seed
from aspectra.base.reasons import Reason
from aspectra.components.component import Batch
from aspectra.components.reasons.drafting.clauses import Clauses
from aspectra.components.reasons.drafting.grouping import Centring, Group, find_groups, specific
from aspectra.components.reasons.drafting.key_words import KeyWords
from aspectra.components.reasons.drafting.naming import Name, Namer
from aspectra.encoders.encoder import unit
from aspectra.text.masking import mask_all
from aspectra.text.segments import Segments

# Chosen on the coded exports. The cosines are those of centred vectors.
_LEAST_ODDS = -0.5
_TWIN_NAMES, _TWIN_GROUPS, _MIXTURE = 0.65, 0.73, 0.75
_EXAMPLES, _EXAMPLE_CHOICE, _EXAMPLE_CHARACTERS = 4, 20, 90


@dataclass(frozen=True)
class Drafted:
    reason: Reason
    members: Indices  # the clauses of its group, and those that are worded as one of them
    searched: int  # the clauses before this one were grouped
    odds: float  # the log odds that its name is a good one


class Writer:
    def __init__(self, clauses: Clauses, read: Callable[[Segments], Batch]) -> None:
        """`read` gives what the model says of some phrases."""
        self._clauses, self._namer = clauses, Namer(clauses, read)

    def entries(self, kind: str, pool: Indices, among: Mask, most: int) -> list[Drafted]:
        """For the `most` largest groups in the pool. Their seeds are to set them apart from the clauses `among`."""
        clauses, grouped = self._clauses, specific(self._clauses, pool)
        centring = Centring.of(clauses, grouped)
        groups = find_groups(clauses, grouped, centring)[:most]
        names = self._namer.names(groups, kind, centring)
        named = [(name, one) for name, one in zip(names, groups, strict=True) if name and name.odds >= _LEAST_ODDS]
        if not named:
            return []
        named = _without_twins(named, centring)
        seeds = KeyWords(clauses, among).of([group.members for _, group in named])
        examples = [self._examples(group, name.vector) for name, group in named]
        masked = iter(mask_all(list(chain(*examples))))
        wording, found = clauses.wording, []
        for (name, group), words, own in zip(named, seeds, examples, strict=True):
            reason = Reason(name.text, tuple(map(Seed, words)), tuple(islice(masked, len(own))), kind=kind)
            members = pool[np.isin(wording[pool], wording[group.members])]
            found.append(Drafted(reason, members, int(grouped[-1]) + 1, name.odds))
        return found

    def _examples(self, group: Group, statement: Floats) -> list[str]:
        """Each in turn is the one that brings the entry nearest to the group's centre, so they differ (herding)."""
        segments, vectors, total, chosen = self._clauses.segments, self._clauses.vectors, statement, list[int]()
        is_long = (segments.clean_end - segments.clean_start)[group.members] > _EXAMPLE_CHARACTERS
        choice = group.members[np.argsort(is_long, kind="stable")][: max(_EXAMPLE_CHOICE, len(group.members) // 2)]
        for _ in range(min(_EXAMPLES, len(choice))):
            chosen.append(choice[(unit(total + vectors[choice]) @ group.centre).argmax()])
            total, choice = total + vectors[chosen[-1]], choice[choice != chosen[-1]]
        return [" ".join(segments.texts[one].split()).rstrip(",;:，、") for one in chosen]


def _without_twins(named: list[tuple[Name, Group]], centring: Centring) -> list[tuple[Name, Group]]:
    """A twin of a larger group joins it, unless the two lean apart. A mixture, as "Low pay, rude boss" is, goes."""
    kept: list[tuple[Name, Group]] = named[:1]
    for name, group in named[1:]:
        centres, names = np.array([one.centre for _, one in kept]), centring(np.array([one.vector for one, _ in kept]))
        likeness = np.maximum(names @ centring(name.vector) - _TWIN_NAMES, centres @ group.centre - _TWIN_GROUPS)
        leanings = np.array([one.leaning for _, one in kept])
        is_apart = leanings.any(axis=1) & group.leaning.any() & (leanings @ group.leaning <= 0)
        likeness[is_apart] = -1
        if likeness.max() >= 0:
            first, larger = kept[twin := int(likeness.argmax())]
            centre = unit(len(larger.members) * larger.centre + len(group.members) * group.centre)
            kept[twin] = first, replace(larger, members=np.append(larger.members, group.members), centre=centre)
        elif (unit(centres[~is_apart, None] + centres[~is_apart]) @ group.centre).max(initial=0) < _MIXTURE:
            kept.append((name, group))
    return kept
