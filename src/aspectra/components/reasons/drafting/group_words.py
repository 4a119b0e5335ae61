"""How far the words of a group's clauses bear a phrase out."""

import numpy as np

from aspectra.base.arrays import Indices
from aspectra.components.reasons.drafting.clauses import Clauses
from aspectra.components.reasons.drafting.phrases import Phrase

_ANCHOR = 0.1  # of a group, that must hold one of a phrase's words
_SHARED = 0.15  # of a group, that must hold a word for it to be wholly the group's
_GAP = 2  # telling words that may stand among a phrase's, in a clause that says the same; none among a pattern's


class GroupWords:
    def __init__(self, clauses: Clauses, members: Indices) -> None:
        places, bounds = clauses.segments.words_of(members)
        stems, owners = clauses.stem[places], clauses.segments.of_word[places]
        self._holders: dict[int, dict[int, int]] = {}  # by stem and clause: its place among the telling words
        for stem, member, place in np.column_stack([stems, owners, np.cumsum(stems > 0)]).tolist():
            self._holders.setdefault(stem, {})[member] = place
        is_last = np.append(stems[1:] == 0, True) | np.isin(np.arange(len(places)) + 1, bounds)
        self._alone = set(zip(stems[is_last].tolist(), owners[is_last].tolist(), strict=True))  # not as in "hot roll"
        self._negated = set(members[np.logical_or.reduceat(clauses.is_negation[places], bounds[:-1])].tolist())
        self._shares = {stem: (len(own) - 1) / (len(members) - 1) for stem, own in self._holders.items() if stem}
        self._worth = {stem: share * clauses.rarity[stem] for stem, share in self._shares.items()}
        self._whole = sum(sorted(self._worth.values())[-3:]) or 1

    def allows(self, phrase: Phrase) -> bool:
        """Two clauses must say what a pattern says, or a statement of one word.

        Another statement takes one clause, or two for each of its words.
        """
        if not any(self._shares.get(stem, 0) >= _ANCHOR for stem in phrase.stems):
            return False
        if phrase.source == "own":
            return True
        if phrase.source == "pattern" or len(phrase.stems) == 1:
            return len(self._saying(phrase)) > 1
        return bool(self._saying(phrase)) or all(self._shares.get(stem, 0) for stem in phrase.stems)

    def evidence(self, phrase: Phrase) -> dict[str, float]:
        """See the weights in naming.py."""
        rarest = set(self._holding(phrase)[0])
        others = max(len(self._saying(phrase)) - (phrase.source == "own"), 0)
        return {
            "support": float(np.log1p(others)),
            "agreement": (len(self._agreeing(phrase, rarest)) + 0.5) / (len(rarest) + 1),
            "rare": sum(max(1 - self._shares.get(stem, 0) / _SHARED, 0) for stem in phrase.stems),
            "lone": len(phrase.stems) == 1,
        }

    def coverage(self, phrase: Phrase) -> float:
        """Up to 1: how much it has of the group's three most telling words."""
        return float(min(sum(self._worth.get(stem, 0) for stem in phrase.stems) / self._whole, 1))

    def _holding(self, phrase: Phrase) -> list[dict[int, int]]:
        """For each of its words, the rarest first."""
        return sorted((self._holders.get(stem, {}) for stem in sorted(phrase.stems)), key=len)

    def _saying(self, phrase: Phrase) -> set[int]:
        """The clauses that hold all its words close together, and are negated as it is."""
        holders, gap = self._holding(phrase), _GAP * (phrase.source != "pattern")
        places = {one: [own[one] for own in holders] for one in set(holders[0]).intersection(*holders)}
        found = {one for one, own in places.items() if max(own) - min(own) < len(own) + gap}
        if len(phrase.stems) == 1:
            found = {one for one in found if (*phrase.stems, one) in self._alone}
        return self._agreeing(phrase, found)

    def _agreeing(self, phrase: Phrase, clauses: set[int]) -> set[int]:
        return clauses & self._negated if phrase.is_negated else clauses - self._negated
