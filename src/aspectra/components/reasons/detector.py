"""Finds the entries of a list in segments, by the blend that finds aspects. Nothing is trained on a sample."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.base.aspects import Aspect
from aspectra.base.memoize import once
from aspectra.base.reasons import Reason
from aspectra.base.tables import INTENTS
from aspectra.components.aspects.component import Aspects
from aspectra.components.component import Batch
from aspectra.components.detection.blend import Blend
from aspectra.components.detection.seeds import Seeds
from aspectra.components.reasons.embedders import Embedder
from aspectra.components.segmenter.component import Segmenter
from aspectra.components.sentiment.component import Sentiment
from aspectra.components.store import stored
from aspectra.encoders.encoder import unit
from aspectra.text.segments import Segments

NONE = -1


@stored("reason weights")
@dataclass(frozen=True, kw_only=True)
class Weights:
    """Fitted on the six coded exports by benchmarks/reason_weights.py. A logit above 0 is a find."""

    likeness: float = 13.3
    seed: float = 1.6
    length: float = 0.36
    with_examples: float = -8.37
    without_examples: float = -7.67
    twin: float = 0.65  # the cosine from which an entry with seeds or examples says the same as a bare statement
    head_start: float = 5.0  # of the bare one where its twin leads, which would else starve it
    breadth: float = 4.0  # what a bare statement loses for being like all complaints: for each unit of its mean cosine
    usual_breadth: float = 0.175  # with them above this
    lead: float = 0.85  # what a rival's lead takes from the log odds
    cut: float = -1.55  # the log odds that serve F1 and the counts best

    def of(self, reasons: Sequence[Reason], vectors: Floats, centre: Floats | None) -> Floats:
        """The rows of the blend."""
        biases = np.array([self.with_examples if reason.examples else self.without_examples for reason in reasons])
        if centre is not None:
            biases -= self.breadth * (vectors @ centre - self.usual_breadth).clip(0) * _is_bare(reasons)
        return np.array([[self.likeness, self.seed, self.length, bias] for bias in biases], np.float32).reshape(-1, 4).T

    def head_starts(self, rivals: Floats, bare: Floats) -> Floats:
        """(rivals + 1, bare statements), from the vectors of both. The last row is for NONE."""
        return np.pad(unit(rivals) @ unit(bare).T >= self.twin, ((0, 1), (0, 0))) * np.float32(self.head_start)


@stored("likeness")
@dataclass(frozen=True)
class Likeness:
    embedder: Embedder
    vectors: Floats  # (entries, width)

    def score(self, segments: Segments) -> Floats:
        return self.embedder.vectors(segments) @ self.vectors.T


@stored("seed matches")
@dataclass(frozen=True)
class SeedMatches:
    seeds: Seeds

    def score(self, segments: Segments) -> Floats:
        """The weight of each entry's heaviest seed in the segment, as a share of its heaviest of all."""
        hits, scores = self.seeds.find(segments), np.zeros((len(segments), len(self.seeds.aspects)), np.float32)
        np.maximum.at(scores, (hits.segment, self.seeds.aspect[hits.seed]), self.seeds.relative_weights[hits.seed])
        return scores


@dataclass(frozen=True)
class Matches:
    entry: Indices  # (mentions,): the one that each tells, or NONE
    logits: Floats  # (segments, entries); minus infinity where the sentiment or an exclusion rules one out


@stored("reason detector")
@dataclass(frozen=True, kw_only=True)
class Detector:
    likeness: Likeness
    seeds: SeedMatches
    blend_weights: Floats
    is_bare: Mask  # (entries,): it has neither seeds nor examples
    is_praise: Mask  # (entries,)
    aspect: Indices  # (entries,): of a segment's mentions, the one of this aspect gets the entry; or NONE
    weights: Weights

    @classmethod
    def of(cls, reasons: Sequence[Reason], embedder: Embedder, aspects: Seeds, weights: Weights) -> Self:
        """`reasons` include no others."""
        entries = tuple(Aspect(reason.statement, reason.seeds, reason.exclude) for reason in reasons)
        vectors = embedder.entry_vectors(reasons)
        return cls(
            likeness=Likeness(embedder, vectors),
            seeds=SeedMatches(replace(aspects, aspects=entries, unrelated={})),
            blend_weights=weights.of(reasons, vectors, embedder.centre),
            is_bare=_is_bare(reasons),
            is_praise=np.array([reason.kind == "praise" for reason in reasons], np.bool_),
            aspect=np.array([aspects.names.index(one.aspect) if one.aspect else NONE for one in reasons], np.intp),
            weights=weights,
        )

    @once
    def blend(self) -> Blend:
        return Blend((self.likeness, self.seeds), self.blend_weights)

    def match(self, batch: Batch) -> Matches:
        """A segment tells at most one complaint or request, and one praise."""
        segments, mentions, sides = batch.segments, batch[Aspects].mentions, mention_sides(batch)
        entry, logits = np.full(len(mentions.segment), NONE), np.zeros((len(segments), 0), np.float32)
        if len(self.is_praise):
            is_open = open_sides(batch)[:, self.is_praise * 1] & ~self.seeds.seeds.find(segments).excluded
            logits = np.where(is_open, self.blend.score(segments), np.float32(-np.inf))
        for side, (best, _) in enumerate(self.winners(logits)):
            own = np.flatnonzero(sides[:, side] & (best[mentions.segment] != NONE))
            segment = mentions.segment[own]
            own = own[np.lexsort((mentions.aspect[own] != self.aspect[best[segment]], segment))]
            own = own[np.diff(segment, prepend=-1) > 0]
            entry[own] = best[mentions.segment[own]]
        return Matches(entry, logits)

    def winners(self, logits: Floats) -> list[tuple[Indices, Floats]]:
        """For complaints and for praise: each segment's best entry or NONE, and what a rival would have to beat."""
        merits = self._merits(logits)
        return [_best(merits, self.is_praise == side) for side in (False, True)]

    def rivals(self, logits: Floats) -> list[Indices]:
        """For complaints and for praise: each segment's best entry among those that are not bare, or NONE."""
        return [_best(logits, (self.is_praise == side) & ~self.is_bare)[0] for side in (False, True)]

    def _merits(self, logits: Floats) -> Floats:
        if self.is_bare.all() or not self.is_bare.any():
            return logits
        starts = self.weights.head_starts(self.likeness.vectors, self.likeness.vectors) * self.is_bare
        complaint, praise = self.rivals(logits)
        return np.asarray(logits + np.where(self.is_praise, starts[praise], starts[complaint]) * (logits > 0))


def _is_bare(reasons: Sequence[Reason]) -> Mask:
    return np.array([not one.seeds and not one.examples for one in reasons], np.bool_)


def _best(scores: Floats, among: Mask) -> tuple[Indices, Floats]:
    """Each row's highest score above 0 among some columns, and its column; or minus infinity and NONE."""
    best, highest = np.full(len(scores), NONE), np.full(len(scores), -np.inf, scores.dtype)
    if len(rows := np.flatnonzero(((scores > 0) & among).any(axis=1))):
        best[rows] = np.where(among, scores[rows], -np.inf).argmax(axis=1)
        highest[rows] = scores[rows, best[rows]]
    return best, highest


def mention_sides(batch: Batch) -> Mask:
    """(mentions, 2): whether each may tell a complaint or a request, and whether praise. A bare fact may complain."""
    sentiment = batch[Sentiment]
    is_praise = (sentiment.of_mentions.sign > 0) & (sentiment.intents != INTENTS.index("request"))
    is_blank = batch[Segmenter].is_blank[batch[Aspects].mentions.segment]
    return np.column_stack([~is_praise & ~is_blank, is_praise & ~is_blank])


def open_sides(batch: Batch) -> Mask:
    """(segments, 2): the same of any of each one's mentions."""
    sides, (mention, side) = np.zeros((len(batch.segments), 2), np.bool_), np.nonzero(mention_sides(batch))
    sides[batch[Aspects].mentions.segment[mention], side] = True
    return sides
