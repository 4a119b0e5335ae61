"""Proposes aspects from raw reviews, by grouping the things that they talk about."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import yaml

from aspectra.advice.quoting import example, one_line
from aspectra.advice.things import Things, find_things
from aspectra.aspects import Aspect, read_aspects
from aspectra.encoders.encoder import Encoder, default_encoder, unit
from aspectra.encoders.hub import fetch
from aspectra.errors import AspectraError
from aspectra.fitting import draw_samples
from aspectra.inputs import Survey
from aspectra.options import FitOptions
from aspectra.parts import Floats, Indices
from aspectra.pipeline import split_reviews
from aspectra.text.language import warn_of_other_language
from aspectra.text.segments import Segments

SAMPLE_WORDS = 80_000  # words and symbols
MOST_PROPOSALS = 100

_LIKENESS = 0.2  # groups are joined down to this mean cosine
_MOST_SEEDS = 8
_LEAST_REVIEWS = 3
_LEAST_SHARE = 0.01

_HEADER = """\
# Proposed by `aspectra discover`. Rename, join or delete aspects, and add or remove seeds; then run `aspectra check`.
# A share counts the sampled reviews that hold one of the seeds. `aspectra analyze` also finds others by meaning.
"""


@dataclass(frozen=True)
class Proposal:
    name: str
    seeds: tuple[str, ...]
    share: float  # of the sample's reviews with text, those that hold one of the seeds
    example: str


def propose(survey: Survey, options: FitOptions, count: int = 15) -> list[Proposal]:
    """`discover` on the first reviews of the sample that `fit` learns from, so that they are encoded only once."""
    sample, _ = draw_samples(survey, options)
    words = np.cumsum(np.bincount(sample.segments.row, np.diff(sample.segments.bounds)))
    cells = sample.cells[: int(np.searchsorted(words, SAMPLE_WORDS)) + 1]
    segments = split_reviews(cells, survey.columns, options.language, options.split)
    warn_of_other_language(segments.words)
    own = None if options.student.startswith("bert") else options.encoder
    return discover(segments, Encoder(fetch(own or default_encoder(options.language))), count=count, seed=options.seed)


def discover(sample: Segments, encoder: Encoder, *, count: int = 15, seed: int = 0) -> list[Proposal]:
    """At most `count` aspects, the commonest first."""
    if not 1 <= count <= MOST_PROPOSALS:
        raise AspectraError(f"--count cannot be {count}. Give a number from 1 to {MOST_PROPOSALS}.")
    reviews = len(np.unique(sample.row))
    proposals = []
    if reviews >= _LEAST_REVIEWS:
        encoder.encode(sample, keep=True)
        things = find_things(sample, encoder, seed)
        groups = _group(things.meanings, np.sqrt(things.occurs.sum(axis=1)))
        proposals = [_proposal(sample, encoder, things, group, reviews) for group in groups]
    common = [one for one in proposals if one.share >= max(_LEAST_SHARE, _LEAST_REVIEWS / reviews)]
    if not common:
        raise AspectraError(
            f"There is too little text to discover aspects: no topic recurs in these {reviews:,} reviews. "
            "Give more reviews, check --text and --language, or write the aspects yourself and name them with --aspects."
        )
    return sorted(common, key=lambda one: -one.share)[:count]


def as_aspects(proposals: Sequence[Proposal]) -> tuple[Aspect, ...]:
    return read_aspects({one.name: list(one.seeds) for one in proposals})


def as_yaml(proposals: Sequence[Proposal]) -> str:
    """An aspects file, with each one's share and example as a comment."""
    entries = [
        f"# {one.share:.0%} of reviews, such as: {one_line(one.example)}\n"
        + yaml.safe_dump({one.name: list(one.seeds)}, default_flow_style=None, allow_unicode=True, width=np.inf)
        for one in proposals
    ]
    return "\n".join([_HEADER, *entries])


def _group(meanings: Floats, weights: Floats) -> list[Indices]:
    """Weighted average linkage; scipy's and scikit-learn's take no weights."""
    likeness, mass = meanings @ meanings.T, weights.copy()
    np.fill_diagonal(likeness, -np.inf)
    group = np.arange(len(meanings))
    while likeness.max(initial=-np.inf) > _LIKENESS:
        one, other = divmod(int(likeness.argmax()), len(likeness))
        likeness[one] = likeness[:, one] = np.average(likeness[[one, other]], axis=0, weights=mass[[one, other]])
        likeness[other] = likeness[:, other] = -np.inf
        mass[one] += mass[other]
        group[group == other] = one
    return [np.flatnonzero(group == label) for label in np.unique(group)]


def _proposal(sample: Segments, encoder: Encoder, things: Things, group: Indices, reviews: int) -> Proposal:
    seeds = group[:_MOST_SEEDS]
    segments = np.unique(things.occurs[seeds].indices).astype(np.intp)
    vectors = encoder.encode(sample).segments[segments]
    return Proposal(
        name=things.texts[seeds[0]],
        seeds=tuple(things.texts[index] for index in seeds),
        share=len(np.unique(sample.row[segments])) / reviews,
        example=example(sample, segments, vectors @ unit(vectors.mean(axis=0))),
    )
