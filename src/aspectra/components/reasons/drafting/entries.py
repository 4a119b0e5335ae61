"""Writes a group of segments as an entry: a statement, seeds and examples. A group without a good name gets none."""

from dataclasses import dataclass

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.base.aspects import Seed
from aspectra.base.memoize import once
from aspectra.base.reasons import Reason
from aspectra.base.tables import INTENTS
from aspectra.components.aspects.component import Aspects
from aspectra.components.component import Batch
from aspectra.components.reasons.detector import open_sides
from aspectra.components.reasons.drafting.grouping import Centring
from aspectra.components.reasons.drafting.judge import Judge
from aspectra.components.reasons.drafting.key_words import KeyWords
from aspectra.components.reasons.drafting.phrases import Phrases
from aspectra.components.reasons.drafting.subject import Subject
from aspectra.components.reasons.embedders import Embedder
from aspectra.components.sentiment.component import Sentiment
from aspectra.encoders.encoder import unit
from aspectra.text.masking import mask_all
from aspectra.text.segments import segment_texts

# Chosen by reading the names for three exports. The cosines are those of centred vectors.
_LEAST_FIT, _TWINS = 0.66, 0.7  # of a name with its group; of two names or two groups
_LEAST_SPECIFIC, _FOR_SPECIFIC = 0.6, 0.2
_LEAST_CLEAR, _CLEAR, _FOR_CLARITY = 0.6, 0.9, 0.3
_EXAMPLES, _EXAMPLE_CHOICE, _EXAMPLE_CHARACTERS = 4, 20, 90


@dataclass(frozen=True)
class Drafted:
    reason: Reason
    members: Indices  # the segments of its group


@dataclass(frozen=True)
class Writer:
    sample: Batch
    embedder: Embedder
    judge: Judge

    @once
    def subject(self) -> Subject:
        return Subject.of(self.sample.segments)

    def entries(self, groups: list[Indices], kind: str, centring: Centring, known: Floats) -> list[Drafted]:
        """None is the twin of an earlier one, or of one of the `known` vectors."""
        segments, vectors = self.sample.segments, self.embedder.vectors(self.sample.segments)
        centres = [unit(centring(vectors[own]).sum(axis=0)) for own in groups]
        key_words = KeyWords(segments, self.subject, open_sides(self.sample)[:, int(kind == "praise")])
        found, taken = [], centring(known)
        for number, (name, vector) in self._names(groups, centres, kind, centring).items():
            own, pair = groups[number], np.array([centres[number], centring(vector)])
            if (taken @ pair.T).max(initial=0) < _TWINS:
                seeds, taken = key_words.of(own), np.vstack([taken, pair])
                seeds = sorted(seed for seed, masked in zip(seeds, mask_all(seeds), strict=True) if seed == masked)
                examples = self._examples(own, vector, centres[number])
                found.append(Drafted(Reason(name, tuple(map(Seed, seeds)), examples, kind=kind), own))
        return found

    def _names(
        self, groups: list[Indices], centres: list[Floats], kind: str, centring: Centring
    ) -> dict[int, tuple[str, Floats]]:
        """By group, with its vector. Read alone, a name must be near the centre, be specific and be of its kind."""
        offers = [(number, phrase) for number, own in enumerate(groups) for phrase in self._phrases.of(own, kind)]
        lines = segment_texts([phrase.text for _, phrase in offers], self.sample.segments.language, "line")
        if not len(lines):
            return {}
        offers = [offers[row] for row in lines.row]  # a phrase that reads as a placeholder has no segment
        owner, vectors = np.array([number for number, _ in offers]), self.embedder.vectors(lines)
        fit, specific = (centring(vectors) * np.array(centres)[owner]).sum(axis=1), self.judge(vectors)
        clarity = _clarity(self.sample.without_headings(lines), kind)
        merit = fit + _FOR_SPECIFIC * specific + _FOR_CLARITY * clarity.clip(0, _CLEAR)
        merit += [phrase.merit for _, phrase in offers]
        good = np.flatnonzero((fit >= _LEAST_FIT) & (specific >= _LEAST_SPECIFIC) & (clarity >= _LEAST_CLEAR))
        ranked = good[np.lexsort((merit[good], owner[good]))]
        return {int(owner[one]): (offers[one][1].text, vectors[one]) for one in ranked}  # the best comes last

    def _examples(self, members: Indices, statement: Floats, centre: Floats) -> tuple[str, ...]:
        """Each in turn is the one that brings the entry nearest to the group's centre, so they differ (herding)."""
        segments, total, chosen = self.sample.segments, statement, list[int]()
        vectors, length = self.embedder.vectors(segments), segments.clean_end - segments.clean_start
        choice = members[np.argsort(length[members] > _EXAMPLE_CHARACTERS, kind="stable")]
        choice = choice[: max(_EXAMPLE_CHOICE, len(members) // 2)]
        for _ in range(min(_EXAMPLES, len(choice))):
            chosen.append(choice[(unit(total + vectors[choice]) @ centre).argmax()])
            total, choice = total + vectors[chosen[-1]], choice[choice != chosen[-1]]
        return tuple(sorted(set(mask_all([" ".join(segments.texts[one].split()).rstrip(",;:，、") for one in chosen]))))

    @once
    def _phrases(self) -> Phrases:
        return Phrases(self.sample.segments, self.subject)


def _clarity(phrases: Batch, kind: str) -> Floats:
    """Up to 1: how plainly each is of that kind. "Battery life" is no complaint, and nor is "I am cancelling"."""
    main, sentiment = phrases[Aspects].mentions.main, phrases[Sentiment]
    score, intent = sentiment.of_mentions.score[main], sentiment.intents[main]
    is_request = intent == INTENTS.index("request")
    clarity = {"complaint": -score * ~is_request, "praise": score * ~is_request, "request": is_request}[kind]
    return np.asarray(clarity * (intent != INTENTS.index("leaving")), np.float32)
