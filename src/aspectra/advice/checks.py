"""Checks seeds against the text: which are absent, shared or misleading, and what to add."""

from dataclasses import dataclass

import numpy as np

from aspectra.advice.quoting import example
from aspectra.advice.suggestions import Suggestion, suggest_seeds
from aspectra.detection.cotraining import Cotraining
from aspectra.detection.decision import Decision
from aspectra.detection.seeds import Seeds
from aspectra.detection.student import Student
from aspectra.encoders.encoder import Encoder
from aspectra.text.answers import says_nothing
from aspectra.text.segments import Segments

_LEAST_SEGMENTS = 4
_LEAST_AGREEMENT = 0.6
_LEAST_COLLISION = 0.2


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


def check_seeds(
    sample: Segments, seeds: Seeds, encoder: Encoder, student: Student, decision: Decision, lesson: Cotraining
) -> SeedCheck:
    """The last three are what `fit_student` gave for this sample and these seeds."""
    hits, logits = seeds.find(sample), student.score(sample)
    reviews = len(np.unique(sample.row))
    is_found = np.column_stack([logits > 0, (logits <= 0).all(axis=1)])
    is_mentioned = decision.scores(sample, logits, says_nothing(sample, np.zeros(len(sample), np.bool_))) > 0.5
    spans = [hits.first[hits.seed == seed].tobytes() for seed in range(len(seeds))]
    checked = []
    for seed, aspect in enumerate(seeds.aspect):
        segments = np.unique(hits.segment[hits.seed == seed])
        shares = is_found[segments].sum(axis=0) / max(len(segments), 1)
        rivals = [other for other in np.argsort(-shares[:-1]) if other != aspect and shares[other] >= _LEAST_COLLISION]
        twins = {seeds.aspect[other] for other in range(len(seeds)) if spans[other] == spans[seed] != b""} - {aspect}
        checked.append(
            CheckedSeed(
                aspect=seeds.names[aspect],
                text=seeds.texts[seed],
                segments=len(segments),
                coverage=len(np.unique(sample.row[segments])) / reviews,
                quality=float(lesson.quality[seed]) if len(segments) else None,
                shared_with=tuple(seeds.names[other] for other in sorted(twins)),
                collisions=tuple(Collision(seeds.names[other], float(shares[other])) for other in rivals),
                is_misleading=bool(len(segments) >= _LEAST_SEGMENTS and shares[aspect] < _LEAST_AGREEMENT),
                example=example(sample, segments, np.zeros(len(segments), np.float32)) if len(segments) else "",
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
