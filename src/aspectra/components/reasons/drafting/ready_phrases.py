"""Well-formed statements that could name a group: ready-made ones, and English patterns filled with its nouns."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from aspectra.base.arrays import Indices
from aspectra.components.reasons.drafting.clauses import Clauses, Span
from aspectra.components.reasons.drafting.judge import shipped
from aspectra.components.reasons.drafting.phrases import OwnPhrases, Phrase
from aspectra.components.reasons.drafting.subject import is_content
from aspectra.text.ngrams import stem_hashes
from aspectra.text.segments import Segments, segment_texts

_ANYONE = ("users", "customers", "guests", "employees")  # a statement may say so where the writers say "I"
_AMOUNTS = ("few", "many", "much", "enough")  # function words that a statement must not add to what is said
_ARTICLES = ("the", "my", "our", "their", "your")
_SINGULAR, _PLURAL = ("is", "was", "isn", "wasn", "has", "does", "doesn"), ("are", "were", "aren", "weren")
_NOUNS, _NOUN_SHARE = 3, 0.15  # of a group; of its clauses, that hold each
_PLURALS = {"is": "are", "does": "do"}


class ReadyPhrases:
    """Each uses only words that the group's writers use."""

    def __init__(self, clauses: Clauses, own: OwnPhrases) -> None:
        segments, words = clauses.segments, clauses.segments.words
        self._clauses, self._own, self._stem = clauses, own, stem_hashes(segments)
        self._graded = _graded(segments, segments.lexicon.degrees)
        self._things = frozenset(self._stem[clauses.subject.is_thing].tolist())
        # A noun is one or two words between an article and a verb: "the battery life is".
        self._is_noun = is_content(segments) & clauses.is_usable
        is_plural, after_article = words.among(_PLURAL), words.before(words.among(_ARTICLES))
        self._as_subject, self._as_plural = Counter[bytes](), Counter[bytes]()
        for length in (1, 2):
            is_framed = after_article & self._is_noun & words.after(is_plural | words.among(_SINGULAR), length)
            for first in np.flatnonzero(is_framed & (words.after(self._is_noun) | (length == 1))).tolist():
                self._as_subject[key := words.form[first : first + length].tobytes()] += 1
                self._as_plural[key] += int(is_plural[first + length])

    def of(self, members: Indices) -> list[Phrase]:
        places, _ = self._clauses.segments.words_of(members)
        said = self._things.union(self._stem[places].tolist(), self._graded[places].tolist())
        language = self._clauses.segments.language
        found = [one for needs, one in _phrases(language, language) if needs <= said]
        patterns = [one for needs, one in _phrases("patterns", "en") if needs <= said] if language == "en" else []
        for span, is_plural in self._nouns(members, places):
            noun, stems = self._own.spelt(span), frozenset(self._stem[slice(*span)].tolist())
            found += [
                replace(one, text=_filled(one.text, noun, is_plural), stems=one.stems | stems, span=span)
                for one in patterns
                if not one.stems & stems
            ]
        return [replace(one, stems=one.stems - self._things) for one in found]

    def _nouns(self, members: Indices, places: Indices) -> list[tuple[Span, bool]]:
        """The commonest, each with whether it is a plural."""
        form, uses = self._clauses.segments.words.form, dict[bytes, list[Span]]()
        for first in places[self._is_noun[places]].tolist():
            for last in (first + 1, first + 2):
                if (key := form[first:last].tobytes()) in self._as_subject:
                    uses.setdefault(key, []).append((first, min(last, len(form))))
        commonest = sorted(uses, key=lambda key: -len(uses[key]))[:_NOUNS]
        return [
            (uses[key][0], 2 * self._as_plural[key] > self._as_subject[key])
            for key in commonest
            if len(uses[key]) >= _NOUN_SHARE * len(members)
        ]


def _filled(pattern: str, noun: str, is_plural: bool) -> str:
    """A plural drops the article of its pattern, and changes the verb."""
    if is_plural:
        pattern = re.sub(r"^the \{\} (\w+)", lambda verb: "{} " + _PLURALS.get(verb[1], verb[1][:-1]), pattern)
    return pattern.format(noun)


def _graded(segments: Segments, degrees: Iterable[str]) -> NDArray[np.uint32]:
    """(words,): a hash of its own for one after a word of degree. "Too hot" takes "very hot", not just "hot"."""
    return np.asarray(~stem_hashes(segments) * segments.words.before(segments.words.among(degrees)))


@cache
def _phrases(name: str, language: str) -> list[tuple[frozenset[int], Phrase]]:
    """Each with the hashes of what a group must say."""
    texts, source = shipped(name), "statement" if name == language else "pattern"
    lines, found = segment_texts([text.format("") for text in texts], language, "line"), []
    words, stem = lines.words, stem_hashes(lines)
    telling, is_negation = stem * (is_content(lines) & ~words.among(_ANYONE)), words.among(lines.lexicon.negations)
    needed = np.column_stack([telling, stem * words.among(_AMOUNTS), _graded(lines, ["too"])])
    for row, own in zip(lines.row, map(slice, lines.bounds[:-1], lines.bounds[1:]), strict=True):
        text = texts[row][0].lower() + texts[row][1:] if source == "pattern" else texts[row]
        phrase = Phrase(text, source, frozenset(telling[own].tolist()) - {0}, bool(is_negation[own].any()))
        found.append((frozenset(needed[own].ravel().tolist()) - {0}, phrase))
    return found
