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
from aspectra.components.reasons.drafting.grouping import Centring, Group
from aspectra.components.reasons.drafting.opposites import ends
from aspectra.components.reasons.drafting.phrases import OwnPhrases, Phrase
from aspectra.components.reasons.drafting.ready_phrases import ReadyPhrases
from aspectra.components.sentiment.component import Sentiment
from aspectra.text.lexicon import LANGUAGES
from aspectra.text.segments import Segments, segment_texts

# A logistic regression on 1,072 model-labelled names for the groups of nine sets of reviews.
WEIGHTS = {
    "own": -1.4,  # a writer's phrase
    "patterns": -0.1,
    "statements": 0.2,
    "repeats": 0.7,  # the log of its uses in the group, word for word
    "cuts": -0.3,  # it opens or closes within a clause, or ends in a function word
    "length": -0.1,
    "idle": -0.5,  # words such as "really", and commas
    "verb": 0.5,
    "support": 0.4,  # the log of the other clauses that hold its words
    "agreement": 0.8,  # the share of those with its rarest word that are negated as it is
    "coverage": 0.0,  # of the group's most telling words; see _FOR_COVERAGE
    "rare": -0.7,  # its words that few in the group use
    "lone": -0.6,  # it has just one telling word
    "proper noun": -1.0,  # set by hand, since few of the names had one: a firm, a place or a person
    "fit": 10.3,  # its cosine with the group's centre
    "size": -0.3,  # the log of the group's, since a mean of many is nearer to any
    "specificity": 2.0,
    "clarity": 5.0,
    "bias": -12.9,
}
_ABROAD, _SOUND = 1.6, 1.5  # beside English the vectors are weaker, so `support` counts this much more, up to that
_LEAST_CLEAR, _LEAST_SPECIFIC = 0.8, 0.4
_FOR_COVERAGE = 2.0  # until a phrase is read, its coverage stands in for its fit
_OFFERED = 3  # of each source, for one group
_SHARED = 0.15  # of a group, that must hold a word for it to be wholly the group's
_GAP = 2  # telling words that may stand among a phrase's, in a clause that says the same
_ANCHOR = 0.1  # of a group, that must hold one of a phrase's words


@dataclass(frozen=True)
class Name:
    text: str
    vector: Floats
    odds: float  # log odds
    evidence: Mapping[str, float]


class Namer:
    def __init__(self, clauses: Clauses, read: Callable[[Segments], Batch]) -> None:
        """`read` gives what the model says of some phrases."""
        self._clauses, self._read, self._own = clauses, read, OwnPhrases(clauses)
        self._ready = ReadyPhrases(clauses, self._own) if clauses.segments.language in LANGUAGES else None

    def names(self, groups: list[Group], kind: str, centring: Centring) -> list[list[Name]]:
        """For each group, the best first. Only the likeliest by their words are read."""
        clauses, found = self._clauses, [list[Name]() for _ in groups]
        offers = [(number, one) for number, group in enumerate(groups) for one in self._offers(group.members, kind)]
        is_public = iter(clauses.are_public([one.span for _, one in offers if one.span]))
        offers = [(number, one) for number, one in offers if not one.span or next(is_public)]
        texts = [_capitalised(one.text, clauses.segments.language) for _, one in offers]
        lines = segment_texts(texts, clauses.segments.lexicon, "line")
        if not len(lines):
            return found
        vectors = clauses.space.vectors(lines)
        centred, leanings = centring(vectors), ends(lines)
        readings = {
            "specificity": clauses.space.specificity(lines, vectors),
            "clarity": _clarity(self._read(lines), kind),
        }
        for line in np.flatnonzero(
            (readings["clarity"] >= _LEAST_CLEAR) & (readings["specificity"] >= _LEAST_SPECIFIC)
        ):
            number, phrase = offers[row := lines.row[line]]  # a phrase that reads as a placeholder has no line
            if (leanings[line] * clauses.ends[groups[number].members].sum(axis=0) < 0).any():
                continue
            evidence = phrase.form | {name: values[line] for name, values in readings.items()}
            evidence |= {"fit": centred[line] @ groups[number].centre, "size": np.log(len(groups[number].members))}
            odds = _odds(evidence) + WEIGHTS["bias"]
            if clauses.segments.language != "en":
                odds += _ABROAD * (min(evidence["support"], _SOUND) - 1)
            found[number].append(Name(texts[row], vectors[line], odds, evidence))
        return [sorted(names, key=lambda name: -name.odds) for names in found]

    def _offers(self, members: Indices, kind: str) -> list[Phrase]:
        said, phrases = _Said(self._clauses, members), self._own.of(members)
        if self._ready and kind == "complaint":
            phrases += self._ready.of(members)
        weighed = [replace(one, form=one.form | said.evidence(one)) for one in phrases if said.anchors(one)]
        weighed = [one for one in weighed if "own" in one.form or said.bears_out(one)]
        offers, taken, counts = [], set(), Counter[str]()
        for one in sorted(weighed, key=lambda one: -_odds(one.form) - _FOR_COVERAGE * one.form["coverage"]):
            source = next(name for name in ("own", "statements", "patterns") if name in one.form)
            keys = {one.text.casefold(), (source, one.stems, one.is_negated)}
            if counts[source] < _OFFERED * (1 + (source == "own")) and not keys & taken:
                offers.append(one)
                taken |= keys
                counts[source] += 1
        return offers


class _Said:
    """The words of a group's clauses."""

    def __init__(self, clauses: Clauses, members: Indices) -> None:
        places, bounds = clauses.segments.words_of(members)
        self._holders: dict[int, dict[int, int]] = {}  # by stem and clause: its place among the telling words
        stems, owners = clauses.stem[places], clauses.segments.of_word[places]
        for stem, member, place in np.column_stack([stems, owners, np.cumsum(stems > 0)]).tolist():
            self._holders.setdefault(stem, {})[member] = place
        is_last = ~clauses.segments.words.after(clauses.stem > 0)[places]
        self._alone = set(zip(stems[is_last].tolist(), owners[is_last].tolist(), strict=True))  # not as in "hot roll"
        self._negated = set(members[np.logical_or.reduceat(clauses.is_negation[places], bounds[:-1])].tolist())
        shares = {stem: (len(own) - 1) / (len(members) - 1) for stem, own in self._holders.items() if stem}
        self._shares, self._worth = shares, {stem: share * clauses.rarity[stem] for stem, share in shares.items()}
        self._has_nouns_in_lower_case = clauses.segments.language != "de"
        self._whole = sum(sorted(self._worth.values())[-3:]) or 1

    def anchors(self, phrase: Phrase) -> bool:
        return any(self._shares.get(stem, 0) >= _ANCHOR for stem in phrase.stems)

    def bears_out(self, ready: Phrase) -> bool:
        """Two clauses must say what a pattern or one word says. Else one does, or two for each of its words."""
        if "patterns" in ready.form or len(ready.stems) == 1:
            return bool(ready.form["support"] > np.log(2))
        return bool(ready.form["support"]) or all(len(self._holders.get(stem, ())) > 1 for stem in ready.stems)

    def evidence(self, phrase: Phrase) -> dict[str, float]:
        holders = [self._holders.get(stem, {}) for stem in phrase.stems]
        rarest = set(min(holders, key=len))
        gap = 0 if "patterns" in phrase.form else _GAP
        places = {one: [own[one] for own in holders] for one in rarest.intersection(*holders)}
        literal = {one for one, own in places.items() if max(own) - min(own) < len(own) + gap}
        if len(phrase.stems) == 1:
            literal = {one for one in literal if (*phrase.stems, one) in self._alone}
        agreeing = [own & self._negated if phrase.is_negated else own - self._negated for own in (literal, rarest)]
        shares = [self._shares.get(stem, 0) for stem in phrase.stems]
        return {
            "support": float(np.log1p(len(agreeing[0]) - ("own" in phrase.form and bool(agreeing[0])))),
            "proper noun": self._has_nouns_in_lower_case
            and phrase.span is not None
            and any(map(str.istitle, re.findall(r"\w\w+", phrase.text))),
            "lone": float(len(phrase.stems) == 1),
            "agreement": (len(agreeing[1]) + 0.5) / (len(rarest) + 1),
            "coverage": min(sum(self._worth.get(stem, 0) for stem in phrase.stems) / self._whole, 1),
            "rare": sum(max(1 - share / _SHARED, 0) for share in shares),
        }


def _odds(evidence: Mapping[str, float]) -> float:
    return float(sum(WEIGHTS[name] * value for name, value in evidence.items()))


def _clarity(phrases: Batch, kind: str) -> Floats:
    """Up to 1: how plainly each is of that kind. "Battery life" is no complaint, and nor is "I am cancelling"."""
    main, sentiment = phrases[Aspects].mentions.main, phrases[Sentiment]
    score, intent = sentiment.of_mentions.score[main], sentiment.intents[main]
    is_request = intent == INTENTS.index("request")
    clarity = {"complaint": -score * ~is_request, "praise": score * ~is_request, "request": is_request}[kind]
    return np.asarray(clarity * (intent != INTENTS.index("leaving")), np.float32)


def _capitalised(text: str, language: str) -> str:
    return ("İ" if text[0] == "i" and language == "tr" else text[0].upper()) + text[1:]
