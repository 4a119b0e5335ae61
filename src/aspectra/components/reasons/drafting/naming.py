"""Chooses each group's name among the phrases on offer, by the log odds that it is a good one."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.base.tables import INTENTS
from aspectra.components.aspects.component import Aspects
from aspectra.components.component import Batch
from aspectra.components.reasons.drafting.clauses import Clauses
from aspectra.components.reasons.drafting.group_words import GroupWords
from aspectra.components.reasons.drafting.grouping import Centring, Group
from aspectra.components.reasons.drafting.opposites import ends
from aspectra.components.reasons.drafting.phrases import OwnPhrases, Phrase
from aspectra.components.reasons.drafting.ready_phrases import ReadyPhrases
from aspectra.components.sentiment.component import Sentiment
from aspectra.text.lexicon import LANGUAGES
from aspectra.text.segments import Segments, segment_texts

# From a logistic regression on about 1,000 model-labelled names for nine sets of reviews, adjusted by reading more.
_BY_SOURCE = {"own": -14.3, "pattern": -13.0, "statement": -12.7}
_WEIGHTS = {
    "repeats": 0.7,  # the log of its uses in the group, word for word
    "cuts": -0.3,  # it opens or closes within a clause, or ends in a function word
    "length": -0.1,
    "idle": -0.5,  # words such as "really", and commas
    "verb": 0.5,
    "proper noun": -1.0,  # a firm, a place or a person
    "support": 0.4,  # the log of the other clauses that say it
    "agreement": 0.8,  # the share of those with its rarest word that are negated as it is
    "rare": -0.7,  # its words that few in the group use
    "lone": -0.6,  # it has just one telling word
    "fit": 10.3,  # its cosine with the group's centre
    "size": -0.3,  # the log of the group's, since a mean of many is nearer to any
    "specificity": 2.0,
    "clarity": 5.0,
}
_ABROAD, _SOUND = 1.6, 1.5  # beside English the vectors are weaker, so `support` counts this much more, up to that
_LEAST_CLEAR, _LEAST_SPECIFIC = 0.8, 0.4
_FOR_COVERAGE = 2.0  # until a phrase is read, its coverage stands in for its fit
_OFFERED = {"own": 5, "pattern": 3, "statement": 3}  # for one group


@dataclass(frozen=True)
class Name:
    text: str
    vector: Floats
    odds: float  # log odds


class Namer:
    def __init__(self, clauses: Clauses, read: Callable[[Segments], Batch]) -> None:
        """`read` gives what the model says of some phrases."""
        self._clauses, self._read, self._own = clauses, read, OwnPhrases(clauses)
        self._language = clauses.segments.language
        self._ready = ReadyPhrases(clauses, self._own) if self._language in LANGUAGES else None

    def names(self, groups: list[Group], kind: str, centring: Centring) -> list[Name | None]:
        """The best for each group. Only the likeliest by their words are read."""
        clauses, found = self._clauses, [list[Name]() for _ in groups]
        offers = [(number, one) for number, group in enumerate(groups) for one in self._offers(group.members, kind)]
        is_public = iter(clauses.are_public([one.span for _, one in offers if one.span]))
        offers = [(number, one) for number, one in offers if not one.span or next(is_public)]
        texts = [_capitalised(one.text, self._language) for _, one in offers]
        lines = segment_texts(texts, clauses.segments.lexicon, "line")
        if not len(lines):
            return [None for _ in groups]
        vectors, clarity = clauses.space.vectors(lines), _clarity(self._read(lines), kind)
        centred, leanings, specificity = centring(vectors), ends(lines), clauses.space.specificity(lines, vectors)
        for line in np.flatnonzero((clarity >= _LEAST_CLEAR) & (specificity >= _LEAST_SPECIFIC)):
            number, phrase = offers[row := lines.row[line]]  # a phrase that reads as a placeholder has no line
            members = groups[number].members
            if not (leanings[line] * clauses.ends[members].sum(axis=0) < 0).any():
                reading = {"fit": centred[line] @ groups[number].centre, "size": np.log(len(members))}
                reading |= {"specificity": specificity[line], "clarity": clarity[line]}
                found[number].append(Name(texts[row], vectors[line], self._odds(phrase) + _weighed(reading)))
        return [max(names, key=lambda name: name.odds, default=None) for names in found]

    def _offers(self, members: Indices, kind: str) -> list[Phrase]:
        said, phrases = GroupWords(self._clauses, members), self._own.of(members)
        if self._ready and kind == "complaint":
            phrases += self._ready.of(members)
        phrases = [
            replace(one, form=one.form | said.evidence(one) | {"proper noun": self._has_proper_noun(one)})
            for one in filter(said.allows, phrases)
        ]
        ready = {(one.stems, one.is_negated) for one in phrases if one.source != "own"}  # these are better worded
        phrases = [one for one in phrases if one.source != "own" or (one.stems, one.is_negated) not in ready]
        offers, taken, counts = [], set[object](), Counter[str]()
        for one in sorted(phrases, key=lambda one: -self._odds(one) - _FOR_COVERAGE * said.coverage(one)):
            keys = {one.text.casefold(), (one.source, one.stems, one.is_negated)}
            if counts[one.source] < _OFFERED[one.source] and not keys & taken:
                offers.append(one)
                taken |= keys
                counts[one.source] += 1
        return offers

    def _odds(self, phrase: Phrase) -> float:
        """By its words alone."""
        abroad = (self._language != "en") * _ABROAD * (min(phrase.form["support"], _SOUND) - 1)
        return _BY_SOURCE[phrase.source] + _weighed(phrase.form) + abroad

    def _has_proper_noun(self, phrase: Phrase) -> bool:
        is_telling = phrase.source != "statement" and self._language != "de"
        return is_telling and any(map(str.istitle, re.findall(r"\w\w+", phrase.text)))


def _weighed(evidence: Mapping[str, float]) -> float:
    return float(sum(_WEIGHTS[name] * value for name, value in evidence.items()))


def _clarity(phrases: Batch, kind: str) -> Floats:
    """Up to 1: how plainly each is of that kind. "Battery life" is no complaint, and nor is "I am cancelling"."""
    main, sentiment = phrases[Aspects].mentions.main, phrases[Sentiment]
    score, intent = sentiment.of_mentions.score[main], sentiment.intents[main]
    is_request = intent == INTENTS.index("request")
    clarity = {"complaint": -score * ~is_request, "praise": score * ~is_request, "request": is_request}[kind]
    return np.asarray(clarity * (intent != INTENTS.index("leaving")), np.float32)


def _capitalised(text: str, language: str) -> str:
    return ("İ" if text[0] == "i" and language == "tr" else text[0].upper()) + text[1:]
