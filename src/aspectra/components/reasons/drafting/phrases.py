"""The writers' own phrases that could name a group."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from aspectra.base.arrays import Indices
from aspectra.components.reasons.drafting.clauses import Clauses, Span
from aspectra.text.words import APOSTROPHE, HYPHEN, NOTHING

_MOST_WORDS, _EASY_WORDS, _MOST_CHARACTERS = 9, 5, 70
_READ = 60  # clauses of a group


@dataclass(frozen=True)
class Phrase:
    text: str  # with no capital for its opening
    source: str  # own, statement or pattern
    stems: frozenset[int]  # those that tell something
    is_negated: bool
    form: dict[str, float] = field(default_factory=dict)  # what speaks for or against its wording; see naming.py
    span: Span | None = None  # where a writer used it


class OwnPhrases:
    """Each is a run of whole words that opens and closes where a statement may, and keeps its negation."""

    def __init__(self, clauses: Clauses) -> None:
        segments, words, classes = clauses.segments, clauses.segments.words, clauses.segments.lexicon
        self._clauses, content = clauses, (clauses.stem > 0) | clauses.subject.is_thing
        is_inner = segments.bounds[segments.of_word] != np.arange(len(words))
        is_joined = np.isin(words.gap, (HYPHEN, APOSTROPHE))
        capitals = np.bincount(words.form, is_inner & words.is_capitalised)
        self._keeps_case = capitals > np.bincount(words.form, is_inner) / 2
        is_unspaced = (words.gap == NOTHING) & words.is_word & words.before(words.is_word)
        self._size = np.where(is_unspaced, 0.6, 1) * ~is_joined

        is_subject, is_determiner = words.among(classes.subjects), words.among(classes.determiners)
        is_preposition, is_auxiliary = words.among(classes.prepositions), words.among(classes.auxiliaries)
        is_idle = (words.among(classes.others | classes.degrees) | is_subject) & ~is_joined
        is_link = ~words.is_word | words.among(classes.conjunctions | classes.contrasts)
        self._is_idle, self._is_verb, self._is_content = is_idle & ~is_subject | is_link, is_auxiliary, content

        self._opens = ~is_inner | words.before(is_link)
        self._opens |= words.before(self._opens & is_idle & ~is_subject)
        self._closes = ~words.after(is_inner & ~is_link)
        self._closes |= content & words.after(self._closes & is_idle)  # "... was down too"
        is_turn = (is_subject | is_determiner) & ~words.before(is_preposition)
        is_turn |= words.before(is_subject & self._opens) & is_auxiliary  # "I cannot log in"
        may_open = (self._opens | is_turn) & ~is_link & ~is_joined & ~is_preposition
        self._may_open = may_open & (~is_auxiliary | words.after(clauses.is_negation))
        is_aside = words.after(is_preposition | is_subject | words.among(classes.others))
        self._may_close = (self._closes | (content & is_aside)) & ~is_link & ~words.after(is_joined)
        self._may_close &= ~is_determiner & ~is_subject & ~is_auxiliary & ~clauses.is_negation

    def of(self, members: Indices) -> list[Phrase]:
        clauses, bounds = self._clauses, self._clauses.segments.bounds
        told = [one for one in members[:_READ] if not clauses.segments.texts[one].endswith(("?", "？"))]
        spans = [span for one in told for span in self._spans(bounds[one], bounds[one + 1])]
        wordings = [clauses.segments.words.form[first:last].tobytes() for first, last in spans]
        repeats, found = Counter(wordings), []
        for (first, last), wording in zip(spans, wordings, strict=True):
            form: dict[str, float] = {
                "repeats": math.log(repeats[wording]),
                "cuts": 3 - sum(map(int, (self._opens[first], self._closes[last - 1], self._is_content[last - 1]))),
                "length": max(self._size[first:last].sum() - _EASY_WORDS, 0),
                "idle": self._is_idle[first:last].sum(),
                "verb": bool(self._is_verb[first:last].any()),
            }
            stems, is_negated = set(clauses.stem[first:last].tolist()), bool(clauses.is_negation[first:last].any())
            found.append(
                Phrase(self.spelt((first, last)), "own", frozenset(stems - {0}), is_negated, form, (first, last))
            )
        return found

    def spelt(self, span: Span) -> str:
        """With a capital only where most writers put one."""
        words, text, pieces = self._clauses.segments.words, self._clauses.segments.source.text, []
        for word in range(*span):
            gap = text[words.end[word - 1] : words.start[word]] if word > span[0] else ""
            own = text[words.start[word] : words.end[word]]
            pieces += [" " if gap.isspace() else gap]
            pieces += [own if self._keeps_case[words.form[word]] else words.vocabulary.forms[words.form[word]]]
        return "".join(pieces)

    def _spans(self, start: int, end: int) -> Iterator[Span]:
        words, is_denied = self._clauses.segments.words, False
        for first in range(start, end):
            is_denied = is_denied and not self._opens[first]
            if self._may_open[first] and not is_denied:
                size = 0.0
                for last in range(first, end):
                    size += self._size[last]
                    is_long = size > _MOST_WORDS or words.end[last] - words.start[first] > _MOST_CHARACTERS
                    if is_long or not self._clauses.is_usable[last]:
                        break
                    if self._may_close[last] and size > 1:
                        yield first, last + 1
            is_denied = is_denied or bool(self._clauses.is_negation[first])
