"""Checks seeds against the text: which are absent, shared or misleading, and what to add."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from aspectra.advice.quoting import example
from aspectra.advice.suggestions import Suggestion, suggest_seeds
from aspectra.advice.things import mean_vectors
from aspectra.base.arrays import Floats, Indices, Mask
from aspectra.base.aspects import Aspect
from aspectra.base.options import FitOptions
from aspectra.components.aspects.component import Aspects
from aspectra.components.detection.blend import Blend
from aspectra.components.detection.seeds import Hits, Seeds
from aspectra.components.detection.student import Student
from aspectra.encoders.encoder import unit
from aspectra.inputs import InputProfile
from aspectra.model.fitting import Trainer
from aspectra.model.pipeline import Pipeline
from aspectra.model.sampling import Sample

# Chosen on seeds planted in the wrong aspect, in reviews of lounges and hotels.
_LEAST_SEGMENTS = 4
_LEAST_TO_DOUBT = 20  # segments; the student is unsure of any rarer word, good or bad
_MOST_WRONG, _MOST_WRONG_OF_STRANGER = 0.7, 0.35  # of its segments; the second if it is unlike the other seeds
_LEAST_COLLISION = 0.15
_LEAST_KINSHIP, _STRAY_MARGIN, _STRAY_LIKENESS = 0.18, 0.15, 0.3  # cosines


@dataclass(frozen=True)
class Collision:
    aspect: str
    share: float  # of the seed's segments


@dataclass(frozen=True, kw_only=True)
class CheckedSeed:
    aspect: str
    text: str
    segments: int  # that hold it
    coverage: float  # the share of reviews that hold it
    quality: float | None  # learned in co-training, from 0 to 1; None if it is absent
    shared_with: tuple[str, ...]  # other aspects with a seed that matches the same words
    collisions: tuple[Collision, ...]  # the commonest first
    is_misleading: bool
    example: str  # of a misleading seed, a segment in which it misleads; empty if it is absent
    belongs_to: str | None = None  # of a misleading seed, the aspect that it would fit better, if any

    @property
    def is_absent(self) -> bool:
        return self.segments == 0

    @property
    def is_shared(self) -> bool:
        return bool(self.shared_with)


@dataclass(frozen=True, kw_only=True)
class CheckedAspect:
    name: str
    coverage: float  # the share of reviews that hold one of its seeds
    share: float  # the share of reviews that mention it, by a seed or by meaning
    suggestions: tuple[Suggestion, ...]


@dataclass(frozen=True, kw_only=True)
class SeedCheck:
    reviews: int  # with text, in the sample
    seeds: tuple[CheckedSeed, ...]  # in the order of `Seeds`
    aspects: tuple[CheckedAspect, ...]  # without `general`


def check_aspects(profile: InputProfile, aspects: Sequence[Aspect], options: FitOptions) -> SeedCheck:
    """On the sample that `fit` learns from, so that the qualities are the model's and the text is encoded only once."""
    trainer = Trainer.open(profile, options)
    trainer = replace(trainer, options=replace(trainer.options, student="default"))
    return check_seeds(trainer.sample, trainer.from_seeds(aspects))


def check_seeds(drawn: Sample, pipeline: Pipeline) -> SeedCheck:
    """`pipeline` has learned from the seeds alone, with the default student."""
    sample, blend, cotraining = drawn.segments, pipeline[Aspects].scorer, pipeline[Aspects].cotraining
    assert isinstance(blend, Blend) and cotraining
    student = blend.scorers[0]
    assert isinstance(student, Student)
    seeds, encoder = pipeline.seeds, student.encoder
    hits, logits = seeds.find(sample), student.score(sample)
    reviews, is_mentioned = len(np.unique(sample.row)), pipeline.predict(sample, drawn.heading).scores > 0.5
    kinship, strays = _kinship(seeds, unit(mean_vectors(encoder.encode(sample).words, hits, student.word_centre)))
    checked = []
    for seed, (aspect, twins) in enumerate(zip(seeds.aspect, _twins(seeds, hits), strict=True)):
        segments = np.unique(hits.segment[hits.seed == seed])
        is_general, is_enough = aspect == logits.shape[1], len(segments) >= _LEAST_SEGMENTS
        own = -logits[segments].max(axis=1) if is_general else logits[segments, aspect]
        # An aspect with another seed in the segment is rightly there too, as in "food and drinks".
        is_explained = hits.counts[segments] @ (seeds.membership[:, :-1] * ~twins[:, None]) > 0
        takes = (logits[segments] > np.maximum(own, 0)[:, None]) & ~is_explained
        shares = takes.sum(axis=0) / max(len(segments), 1)
        rivals = [other for other in np.argsort(-shares) if is_enough and shares[other] >= _LEAST_COLLISION]
        wrong = (takes.any(axis=1) | ((own <= 0) & (not is_general))).sum()
        most_wrong = _MOST_WRONG_OF_STRANGER if kinship[seed] < _LEAST_KINSHIP else _MOST_WRONG
        is_doubted = len(segments) >= _LEAST_TO_DOUBT and wrong > most_wrong * len(segments)
        is_misleading = bool(is_doubted or (is_enough and strays[seed] >= 0))
        checked.append(
            CheckedSeed(
                aspect=seeds.names[aspect],
                text=seeds.texts[seed],
                segments=len(segments),
                coverage=len(np.unique(sample.row[segments])) / reviews,
                quality=float(cotraining.quality[seed]) if len(segments) else None,
                shared_with=tuple(seeds.names[other] for other in sorted(set(seeds.aspect[twins]) - {aspect})),
                collisions=tuple(Collision(seeds.names[other], float(shares[other])) for other in rivals),
                is_misleading=is_misleading,
                example=example(sample, segments, np.tanh(-own if is_misleading else own)) if len(segments) else "",
                belongs_to=seeds.names[strays[seed]] if is_misleading and strays[seed] >= 0 else None,
            )
        )
    aspects = [
        CheckedAspect(
            name=seeds.names[aspect],
            coverage=len(np.unique(sample.row[hits.matched[:, aspect]])) / reviews,
            share=len(np.unique(sample.row[is_mentioned[:, aspect]])) / reviews,
            suggestions=suggestions,
        )
        for aspect, suggestions in enumerate(suggest_seeds(sample, hits, student, logits))
    ]
    return SeedCheck(reviews=reviews, seeds=tuple(checked), aspects=tuple(aspects))


def _twins(seeds: Seeds, hits: Hits) -> Iterator[Mask]:
    """For each seed, (seeds,): those that match most of its words too, such as itself, or "clean*" for "clean"."""
    starts = csr_array((np.ones(len(hits.seed)), (hits.seed, hits.first)), (len(seeds), hits.first.max(initial=0) + 1))
    shared = starts @ starts.T
    for seed in range(len(seeds)):
        row = shared[[seed]].toarray()[0]
        yield row > row[seed] / 2


def _kinship(seeds: Seeds, uses: Floats) -> tuple[Floats, Indices]:
    """How like the rest of its aspect each seed is used, and the aspect that it is clearly more like, or -1.

    The student alone cannot tell, since it learned from the seed. `uses` are unit vectors, or zero if absent.
    """
    sums = seeds.membership.T @ uses
    rest = unit(sums[seeds.aspect] - seeds.membership.max(axis=1, keepdims=True) * uses)
    has_rest = np.bincount(seeds.aspect, uses.any(axis=1))[seeds.aspect] > 2
    own = np.where(has_rest, (uses * rest).sum(axis=1), 1)
    others = np.where(seeds.membership[:, :-1] > 0, -1, uses @ unit(sums[:-1]).T)
    is_stray = others.max(axis=1) > np.maximum(own + _STRAY_MARGIN, _STRAY_LIKENESS)
    return own, np.where(is_stray, others.argmax(axis=1), -1)
