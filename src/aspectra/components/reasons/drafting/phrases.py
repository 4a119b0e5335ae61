"""The phrases that could name a group: its writers' own, and ready-made statements in the same words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from aspectra.base.arrays import Indices
from aspectra.components.reasons.drafting.judge import shipped
from aspectra.components.reasons.drafting.subject import Subject, is_content
from aspectra.text.lexicon import lexicon
from aspectra.text.masking import mask_all
from aspectra.text.segments import Segments, segment_texts
from aspectra.text.words import APOSTROPHE, HYPHEN, NOTHING

_MOST_WORDS, _EASY_WORDS, _MOST_CHARACTERS = 10, 5, 70
_READ, _OFFERED = 60, 5  # segments of a group; its phrases from each source
_SHARED = 0.15  # of a group, that must hold a word for it to be wholly the group's
_ANCHOR = 0.2  # of a group, that must hold one of a phrase's words
# What a flaw costs, as a cosine with the group's centre. Chosen by reading the names for three exports.
_PER_WORD, _PER_RARE_WORD, _PER_CUT, _PER_IDLE_WORD, _OWN = 0.02, 0.06, 0.1, 0.04, 0.12
_FOR_COVERAGE, _FOR_REPEATS = 0.15, 0.04
_ANYONE = ("users", "customers")  # a statement may say so where the writers say "I"


@dataclass(frozen=True)
class Phrase:
    text: str
    merit: float  # by its words alone


class Phrases:
    """A writer's phrase is a run of whole words that opens and closes where a statement may, and keeps its negation."""

    def __init__(self, segments: Segments, subject: Subject) -> None:
        words, classes = segments.words, lexicon(segments.language)
        content, self._segments = is_content(segments), segments
        self._stem = np.where(content, words.vocabulary.stem_hashes[words.form], 0)
        stems, counts = np.unique(np.unique([segments.of_word, self._stem], axis=1)[1], return_counts=True)
        self._rarity = dict(zip(stems.tolist(), np.log(len(segments) / counts).tolist(), strict=True))
        self._is_negation = words.among(classes.negations)
        self._is_usable = words.is_word & ~words.vocabulary.is_number[words.form] & ~subject.is_firm
        self._things = frozenset(self._stem[subject.is_thing | subject.is_firm].tolist())

        is_inner = segments.bounds[segments.of_word] != np.arange(len(words))
        is_joined = np.isin(words.gap, (HYPHEN, APOSTROPHE))
        capitals = np.bincount(words.form, is_inner & words.is_capitalised)
        self._keeps_case = capitals > np.bincount(words.form, is_inner) / 2
        is_unspaced = (words.gap == NOTHING) & words.is_word & words.before(words.is_word)
        self._size = np.where(is_unspaced, 0.6, 1) * ~is_joined
        is_idle = words.among(classes.others | classes.subjects | classes.degrees) & ~is_joined
        self._idle_cost = _PER_IDLE_WORD * is_idle

        is_link = ~words.is_word | words.among(classes.conjunctions | classes.contrasts)
        self._opens = ~is_inner | words.before(is_link)
        self._opens |= words.before(self._opens & is_idle & ~words.among(classes.subjects))
        self._closes = ~words.after(is_inner & ~is_link)
        self._closes |= content & words.after(self._closes & is_idle)  # "... was down too"
        is_turn = words.among(classes.subjects | classes.determiners) & ~words.before(words.among(classes.prepositions))
        may_open = (self._opens | is_turn) & ~is_link & ~is_joined
        self._may_open = may_open & ~words.among(classes.prepositions | classes.auxiliaries)
        self._may_open |= may_open & words.among(classes.auxiliaries) & words.after(self._is_negation)  # "can't log in"
        is_aside = words.after(words.among(classes.prepositions | classes.others | classes.subjects))
        self._may_close = (self._closes | (content & is_aside)) & ~is_link & ~words.after(is_joined)
        self._may_close &= ~words.among(classes.determiners | classes.subjects)

    def of(self, members: Indices, kind: str) -> list[Phrase]:
        """The likeliest few for a group, whose most typical members come first."""
        bounds = self._segments.bounds
        holders = Counter(stem for one in members for stem in set(self._stem[bounds[one] : bounds[one + 1]].tolist()))
        shares = {stem: (count - 1) / (len(members) - 1) for stem, count in holders.items() if count > 1}
        shares = {stem: share for stem, share in shares.items() if stem and stem not in self._things}
        worth = {stem: share * self._rarity[stem] for stem, share in shares.items()}
        whole = sum(sorted(worth.values())[-3:])

        def merit(stems: frozenset[int]) -> float:
            if max((shares.get(stem, 0) for stem in stems), default=0) < _ANCHOR:
                return -np.inf
            rare = sum(max(1 - shares.get(stem, 0) / _SHARED, 0) for stem in stems - self._things)
            return (
                _FOR_COVERAGE * min(sum(worth.get(stem, 0) for stem in stems) / (whole or 1), 1) - _PER_RARE_WORD * rare
            )

        own: dict[tuple[frozenset[int], bool], tuple[float, int, int]] = {}
        texts = [self._segments.texts[one] for one in members[:_READ]]
        public = [one for one, text, masked in zip(members, texts, mask_all(texts), strict=False) if text == masked]
        spans = [span for one in public for span in self._spans(bounds[one], bounds[one + 1])]
        wordings = [self._segments.words.form[first:last].tobytes() for first, last in spans]
        repeats = Counter(wordings)
        for (first, last), wording in zip(spans, wordings, strict=True):
            stems = frozenset(self._stem[first:last].tolist()) - {0}
            key = stems, bool(self._is_negation[first:last].any())
            entry = merit(stems) + _FOR_REPEATS * min(repeats[wording] - 1, 2) - self._flaws(first, last), first, last
            own[key] = max(own.get(key, entry), entry)
        found = [Phrase(self._spelt(*span), value) for value, *span in sorted(own.values(), reverse=True)[:_OFFERED]]
        if self._segments.language == "en" and kind == "complaint":
            said = self._things.union(holders)
            ready = [(merit(stems), text) for text, stems in _statements() if stems <= said]
            found += [Phrase(text, value) for value, text in sorted(ready, reverse=True)[:_OFFERED]]
        return [one for one in found if np.isfinite(one.merit)]

    def _spans(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        words, is_denied = self._segments.words, False
        for first in range(start, end):
            is_denied = is_denied and not self._opens[first]
            if self._may_open[first] and not is_denied:
                size = 0.0
                for last in range(first, end):
                    size += self._size[last]
                    is_long = size > _MOST_WORDS or words.end[last] - words.start[first] > _MOST_CHARACTERS
                    if is_long or not self._is_usable[last]:
                        break
                    if self._may_close[last] and size > 1:
                        yield first, last + 1
            is_denied = is_denied or bool(self._is_negation[first])

    def _flaws(self, first: int, last: int) -> float:
        cuts = (not self._opens[first]) + (not self._closes[last - 1])
        length = max(self._size[first:last].sum() - _EASY_WORDS, 0)
        return float(_OWN + _PER_CUT * cuts + _PER_WORD * length + self._idle_cost[first:last].sum())

    def _spelt(self, first: int, last: int) -> str:
        """With a capital first, and otherwise only where most writers put one."""
        words, text = self._segments.words, self._segments.source.text
        pieces = []
        for word in range(first, last):
            gap = text[words.end[word - 1] : words.start[word]] if word > first else ""
            own = text[words.start[word] : words.end[word]]
            pieces += [" " if gap.isspace() else gap]
            pieces += [own if self._keeps_case[words.form[word]] else words.vocabulary.forms[words.form[word]]]
        name = "".join(pieces)
        return ("İ" if name[0] == "i" and self._segments.language == "tr" else name[0].upper()) + name[1:]


@cache
def _statements() -> list[tuple[str, frozenset[int]]]:
    """Each with the stems of its content words."""
    lines = segment_texts(shipped("statements"), "en", "line")
    stems = lines.words.vocabulary.stem_hashes[lines.words.form] * (is_content(lines) & ~lines.words.among(_ANYONE))
    own = np.split(stems, lines.bounds[1:-1])
    return [(text, frozenset(one.tolist()) - {0}) for text, one in zip(lines.texts, own, strict=True)]
