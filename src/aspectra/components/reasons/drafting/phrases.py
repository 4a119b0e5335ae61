"""The short phrases of a group's segments that could be its name."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.components.reasons.drafting.meaning import Meaning
from aspectra.components.reasons.drafting.vague import EMPTY, FIRM, MOOD, TELLING, TOPIC
from aspectra.text.lexicon import lexicon
from aspectra.text.masking import mask
from aspectra.text.segments import Segments
from aspectra.text.words import APOSTROPHE, HYPHEN, NOTHING

LONGEST_NAME = 50  # characters
_MOST_WORDS, _EASY_WORDS = 8, 4
_READ, _OFFERED = 40, 6  # segments of a group, and the phrases that come of them
_ANCHOR = 0.2  # the share of a group that must hold one of the name's telling words
# What a flaw costs, as a cosine with the group's centre. Chosen by reading the names for four exports.
_PER_WORD, _PER_OWN_WORD, _PER_VAGUE_WORD, _PER_CUT, _PER_IDLE_WORD = 0.02, 0.05, 0.08, 0.05, 0.03


@dataclass(frozen=True)
class Phrase:
    text: str
    flaws: float
    coverage: float  # from 0 to 1: how much of the words that the group shares it holds


class Phrases:
    """A phrase is a run of whole words that starts and ends where a statement may, and keeps its negation."""

    def __init__(self, segments: Segments, meaning: Meaning) -> None:
        words, classes = segments.words, lexicon(segments.language)
        self._segments, self._weight = segments, meaning.weights(segments)[words.form]
        self._stem = words.vocabulary.stem_hashes[words.form]
        self._kind = meaning.vague.kinds_in(words.vocabulary)[words.form]
        self._is_negation = words.among(classes.negations)
        self._is_subject = words.among(classes.subjects)
        self._lacks_subject = words.among(classes.auxiliaries) & (words.after(words.gap) != APOSTROPHE)
        self._is_padding = words.among(classes.others) & (words.gap != APOSTROPHE)
        self._is_usable = words.is_word & ~words.vocabulary.is_number[words.form]
        self._is_inner = segments.bounds[segments.of_word] != np.arange(len(words))
        capitals = np.bincount(words.form, self._is_inner & words.is_capitalised)
        self._keeps_case = capitals > np.bincount(words.form, self._is_inner) / 2
        is_never_small = np.bincount(words.form, ~words.is_capitalised) == 0
        self._may_be_a_person = words.is_capitalised & (self._is_inner | is_never_small[words.form])
        is_unspaced = (words.gap == NOTHING) & words.is_word & words.before(words.is_word)
        self._size = np.where(is_unspaced, 0.6, 1) * ~np.isin(words.gap, (HYPHEN, APOSTROPHE))

        is_joined = np.isin(words.gap, (HYPHEN, APOSTROPHE))
        is_link = ~words.is_word | words.among(classes.conjunctions | classes.contrasts)
        is_filler = is_link | words.among(classes.determiners)
        opens = ~self._is_inner | words.before(is_link)
        opens |= words.before(opens & is_filler)
        closes = ~words.after(self._is_inner & ~is_link)
        is_afterthought = closes & words.among(classes.degrees | classes.others)  # "... was down too"
        self._opens, self._closes = opens, closes | (words.after(is_afterthought) & (self._kind != EMPTY))
        is_content, is_turn = self._kind != EMPTY, self._is_negation | self._is_subject
        could_open = words.before(~is_content) & (is_content | is_turn | words.among(classes.degrees))
        self._may_open = (opens | could_open | is_turn) & ~is_filler & ~is_joined & ~words.among(classes.prepositions)
        self._may_open &= ~(self._is_negation & self._is_inner & words.before(words.among(classes.modals)))
        could_close = is_content & words.after(~is_content & ~words.among(classes.auxiliaries | classes.determiners))
        self._may_close = (self._closes | could_close) & ~is_filler & ~words.after(is_joined)

    def of(self, members: Indices, likeness: Floats) -> list[Phrase]:
        """The likeliest few. `likeness` is that of each member to the group's centre."""
        bounds = self._segments.bounds
        holders = Counter(stem for one in members for stem in set(self._stem[bounds[one] : bounds[one + 1]].tolist()))
        found: dict[tuple[int, ...], tuple[float, float, float, int, int]] = {}
        for place in np.argsort(-likeness, kind="stable")[:_READ]:
            if mask(text := self._segments.texts[members[place]]) != text:
                continue
            for first, last in self._spans(bounds[members[place]], bounds[members[place] + 1]):
                if (judged := self._judge(first, last, holders, len(members))) is not None:
                    worth, flaws = judged[0] / len(members), judged[1]
                    key = tuple(self._stem[first:last][self._kind[first:last] != EMPTY].tolist())
                    key += (int(self._is_negation[first:last].any()),)
                    entry = (0.2 * likeness[place] - flaws, worth, flaws, first, last)
                    found[key] = max(found.get(key, entry), entry)
        most = max((entry[1] for entry in found.values()), default=0) or 1
        best = sorted(found.values(), key=lambda entry: -entry[0] - 0.25 * entry[1] / most)[:_OFFERED]
        return [Phrase(self._spelt(first, last), flaws, worth / most) for _, worth, flaws, first, last in best]

    def _spans(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        words, is_denied = self._segments.words, False
        for first in range(start, end):
            is_denied = is_denied and not self._opens[first]
            if self._may_open[first] and (not is_denied or self._is_negation[first]):
                size = 0.0
                for last in range(first, end):
                    size += self._size[last]
                    is_long = size > _MOST_WORDS or words.end[last] - words.start[first] > LONGEST_NAME
                    if is_long or not self._is_usable[last]:
                        break
                    if self._may_close[last] and (self._closes[last] or not self._is_negation[last + 1]):
                        yield first, last + 1
            is_denied = is_denied or bool(self._is_negation[first])

    def _judge(self, first: int, last: int, holders: Counter[int], size: int) -> tuple[float, float] | None:
        """What its shared words are worth, and its flaws. None if it tells nothing that many of the group tell."""
        worth, flaws, tells, kinds = {}, 0.0, False, self._kind[first:last].tolist()
        anchors = (TELLING,) if MOOD in kinds or TELLING in kinds else (TOPIC,)
        for word, kind, stem in zip(range(first, last), kinds, self._stem[first:last].tolist(), strict=True):
            others = holders[stem] - 1
            if kind == FIRM or (kind != EMPTY and not others and self._may_be_a_person[word]):
                return None
            if kind == MOOD:
                flaws += _PER_VAGUE_WORD
            elif kind != EMPTY or self._is_negation[word]:
                flaws += _PER_WORD * (stem in worth)
                worth[stem] = others * self._weight[word]
                flaws += _PER_OWN_WORD * (not others)
                tells |= kind in anchors and others + 1 >= max(2, _ANCHOR * size)
        if not tells:
            return None
        flaws += _PER_WORD * (max(sum(self._size[first:last].tolist()) - _EASY_WORDS, 0) + (kinds[-1] == EMPTY))
        flaws += _PER_IDLE_WORD * (sum(self._is_padding[first:last].tolist()) + bool(self._is_subject[first]))
        flaws += _PER_CUT * sum([not self._opens[first], not self._closes[last - 1], bool(self._lacks_subject[first])])
        return float(sum(worth.values())), flaws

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
