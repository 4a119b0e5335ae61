"""Several scorers' opinions of each entry. Their errors differ, so the sum beats any one."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.base.aspects import Aspect, Seed
from aspectra.base.memoize import memoize
from aspectra.components.detection.margins import best_of_others
from aspectra.components.detection.scorer import Scorer
from aspectra.components.detection.seeds import Seeds
from aspectra.components.detection.student import Student
from aspectra.components.reader import heads
from aspectra.components.reader.aspect_conditioned import AspectConditionedReader, encode_entries, focused
from aspectra.components.reader.reader import Reader
from aspectra.components.store import stored
from aspectra.text.lexicon import never_things
from aspectra.text.segments import Segments
from aspectra.text.words import stem_phrases

# The weights of `aspect_blend`. benchmarks/blend_weights.py tries them, and each rule, on domains that it leaves out.
WITH_SEEDS = (0.55, 0.68, -0.6, -1.0, 0.37, -1.1)
_WITHOUT_SEEDS = (0.0, 1.1, -0.7, -1.0, 0.6, -0.8)


@stored("blend")
@dataclass(frozen=True)
class Blend:
    """The detector of aspects and of reasons alike: a weighted sum of scorers, the segment's log length and a bias."""

    scorers: tuple[Scorer, ...]
    weights: Floats  # (scorers + 2, entries)
    floor: Scorer | None = None  # what suffices by itself

    def score(self, segments: Segments) -> Floats:
        logits = np.log(np.diff(segments.bounds), dtype=np.float32)[:, None] * self.weights[-2] + self.weights[-1]
        for scorer, weight in zip(self.scorers, self.weights, strict=False):
            logits += weight * scorer.score(segments)
        return np.asarray(np.maximum(logits, self.floor.score(segments)) if self.floor else logits, np.float32)


@stored("rivals")
@dataclass(frozen=True)
class Rivals:
    """The reader's logit of each aspect, less the lead of another aspect and of a broader topic."""

    reader: Scorer  # of the aspects, and then of topics that are broader than one of them
    narrower: Indices  # (broader topics,): that aspect
    weights: Floats  # (3, aspects): of the logit and of the two leads

    def score(self, segments: Segments) -> Floats:
        return np.asarray(sum(map(np.multiply, self.weights, self.evidence(segments))), np.float32)

    @memoize
    def evidence(self, segments: Segments) -> tuple[Floats, Floats, Floats]:
        own, broader = np.split(self.reader.score(segments), [self.weights.shape[1]], axis=1)
        highest = own.copy()
        for topic, aspect in enumerate(self.narrower):
            highest[:, aspect] = np.maximum(highest[:, aspect], broader[:, topic])
        return own, (best_of_others(own) - own).clip(0), highest - own


@stored("implied aspect")
@dataclass(frozen=True)
class Implied:
    """A strong opinion is about something, so there the reader's best aspect needs no support from the student."""

    rivals: Rivals
    reader: Reader
    opinion_weight: float = 0.6
    strongest: float = 7.0  # the logit of an opinion counts up to this
    bias: float = -3.3

    def score(self, segments: Segments) -> Floats:
        negative, neutral, positive = focused(self.reader, segments)[:, heads.SIGNS].T
        opinion = (np.logaddexp(positive, negative) - neutral).clip(max=self.strongest)[:, None]
        own, lead, broader = self.rivals.evidence(segments)
        return np.asarray(np.where(lead > 0, -np.inf, own - broader + self.opinion_weight * opinion + self.bias))


def aspect_blend(
    student: Scorer, topics: Scorer, narrower: Indices, weights: Floats, reader: Reader | None = None
) -> Blend:
    """`weights` are (6, aspects): of the student, of the three of `Rivals`, of the length, and the bias.

    With a `reader`, it also finds implied aspects.
    """
    rivals, rows = (
        Rivals(topics, narrower, weights[1:4]),
        np.vstack([weights[0], np.ones_like(weights[0]), weights[4:]]),
    )
    return Blend((student, rivals), rows, Implied(rivals, reader) if reader else None)


def fit_blend(student: Student, conditioned: AspectConditionedReader, seeds: Seeds, language: str) -> Blend:
    """`conditioned` knows the aspects of the seeds."""
    aspects = seeds.aspects[:-1]
    broader = [(index, word) for index, one in enumerate(aspects) for word in broader_topics(one, language)]
    topics = conditioned
    if broader:
        added = encode_entries(conditioned.reader, [Aspect(word, (Seed(word),)) for _, word in broader])
        topics = AspectConditionedReader(conditioned.reader, np.vstack([conditioned.vectors, added.vectors]))
    weights = np.array([WITH_SEEDS if aspect.seeds else _WITHOUT_SEEDS for aspect in aspects], np.float32).T
    return aspect_blend(
        student, topics, np.array([index for index, _ in broader], np.intp), weights, conditioned.reader
    )


def broader_topics(aspect: Aspect, language: str) -> list[str]:
    """What is not evidence enough for an aspect: its parent, and "claim" where the seeds say "claim denied".

    That is a word of a phrase that is no seed by itself, and that recurs in another phrase or in the aspect's name.
    """
    texts = [seed.text.removesuffix("*") for seed in aspect.seeds]
    phrases = [words for text in texts if len(words := text.casefold().split()) > 1]
    name = aspect.name.casefold().replace("_", " ").split()
    counts = Counter(word for words in (*phrases, name) for word in set(words))
    recurring = sorted(word for word, count in counts.items() if count > 1 and word not in never_things(language))
    found = recurring + ([aspect.parent] if aspect.parent else [])
    alone = set(stem_phrases(texts, language))
    return [word for word, key in zip(found, stem_phrases(found, language), strict=True) if key not in alone]
