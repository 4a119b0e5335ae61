"""Proposes aspects from raw reviews, by grouping the things that they talk about and the words of their complaints."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aspectra.advice.quoting import example
from aspectra.advice.things import Things, find_things
from aspectra.base.arrays import Floats, Indices
from aspectra.base.aspects import Aspect, read_aspects
from aspectra.base.aspects_writer import commented_yaml
from aspectra.base.options import FitOptions
from aspectra.components.detection.seeds import seeds_of
from aspectra.encoders.encoder import Encoder, unit
from aspectra.errors import AspectraError
from aspectra.inputs import InputProfile
from aspectra.model.languages import with_language
from aspectra.model.networks import Networks, open_networks
from aspectra.model.sampling import Sample, draw_samples
from aspectra.text.masking import mask
from aspectra.text.segments import Segments

SAMPLE_WORDS = 80_000  # words and symbols
MOST_PROPOSALS = 100

_LIKENESS = 0.3  # groups are joined down to this mean cosine
_MOST_SEEDS = 8
_LEAST_REVIEWS = 3
_LEAST_SHARE = 0.004
_SEED_LIKENESS = 0.3  # of a seed to the rest of its group
_KIND_GAP = 0.14  # keeps "blocked" apart from the accounts that it is said of
_MARK_AS_NAME = 0.15  # what a mark of complaints is worth beside a term that is as common
_FOR_BLAME = 10  # a review that complains of a topic counts so many times more than one that names it
_SAID_OF = 0.4  # of a mark's segments
_MOST_OVERLAP = 0.55  # of a group's segments, that two commoner ones hold too: a "selection" is of food or of drinks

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

    @property
    def entry(self) -> list[str]:
        """As in an aspects file."""
        return list(self.seeds)


def propose(
    profile: InputProfile, options: FitOptions, count: int = 15, besides: Sequence[Aspect] = (), *, quiet: bool = False
) -> list[Proposal]:
    """`discover` on the first reviews of the sample that `fit` learns from, so that they are encoded only once."""
    check_count(count)
    options = with_language(profile, options)
    sample = draw_samples(profile, replace(options, engine="encoder"), quiet=quiet)[0].up_to(SAMPLE_WORDS)
    networks = open_networks(replace(options, reader="small", sentiment_model="none"))
    return discover(sample, networks, count=count, besides=besides)


def check_count(count: int) -> None:
    if not 1 <= count <= MOST_PROPOSALS:
        raise AspectraError(f"--count cannot be {count}. Give a number from 1 to {MOST_PROPOSALS}.")


def discover(sample: Sample, networks: Networks, *, count: int = 15, besides: Sequence[Aspect] = ()) -> list[Proposal]:
    """At most `count` aspects, the commonest first, on what those `besides` do not cover."""
    segments, found = sample.segments, []
    reviews = len(np.unique(segments.row))
    if reviews >= _LEAST_REVIEWS:
        networks.read(segments)
        if things := find_things(sample, networks.encoder, networks.reader):
            found = _ranked(segments, networks.encoder, things, besides)[:count]
    if not found and not besides:
        raise AspectraError(
            f"There is too little text to discover aspects: no topic recurs in these {reviews:,} reviews. "
            "Give more reviews, check --text and --language, or write an aspects file yourself."
        )
    return sorted(found, key=lambda one: -one.share)


def as_aspects(proposals: Sequence[Proposal]) -> tuple[Aspect, ...]:
    return read_aspects({one.name: one.entry for one in proposals})


def as_yaml(proposals: Sequence[Proposal]) -> str:
    """An aspects file, with each one's share and example as a comment."""
    entries = [(f"{one.share:.0%} of reviews, such as: {one.example}", {one.name: one.entry}) for one in proposals]
    return commented_yaml(_HEADER, entries)


def _ranked(sample: Segments, encoder: Encoder, things: Things, besides: Sequence[Aspect]) -> list[Proposal]:
    """A topic whose seeds agree is worth more than a commoner mixture, and one that is complained of more still."""
    reviews, is_covered, ranked = len(np.unique(sample.row)), np.zeros(len(sample), np.bool_), []
    if besides:
        is_covered |= seeds_of(besides, sample.language).find(sample).matched.any(axis=1)
    for seeds in _topics(things):
        segments = np.unique(things.occurs[seeds].indices).astype(np.intp)
        texts = [things.texts[seed] for seed in seeds]
        one = _proposal(sample, encoder, _name(things, seeds, sample.language), texts, segments)
        if one.share >= max(_LEAST_SHARE, _LEAST_REVIEWS / reviews) and is_covered[segments].mean() <= _MOST_OVERLAP:
            blamed = len(np.unique(sample.row[segments[things.is_complaint[segments]]])) / reviews
            ranked.append(((one.share + _FOR_BLAME * blamed) * _coherence(things.meanings[seeds]), one))
    taken, distinct = {aspect.name.casefold() for aspect in besides}, dict[str, Proposal]()
    for _, one in sorted(ranked, key=lambda pair: -pair[0]):
        distinct.setdefault(one.name.casefold(), one)
    return [one for name, one in distinct.items() if name not in taken]


def _name(things: Things, seeds: Indices, language: str) -> str:
    """The first seed. If that is no term, the term that it is mostly said of goes with it: "blocked account"."""
    words = [things.texts[seeds[0]], *_said_of(things, seeds)]
    return " ".join(words if language == "en" else words[::-1])


def _said_of(things: Things, seeds: Indices) -> list[str]:
    """The term, if any, that stands beside many uses of a topic's leading mark."""
    shares = things.occurs[:, things.occurs[seeds[:1]].indices].mean(axis=1) * things.is_term
    shares[seeds] = 0
    return [things.texts[shares.argmax()]] if shares.max() >= _SAID_OF and not things.is_term[seeds[0]] else []


def _coherence(meanings: Floats) -> float:
    """The mean likeness of the other seeds to the first, from a start that a lone seed keeps."""
    return float(((meanings[1:] @ meanings[0]).sum() + _SEED_LIKENESS) / len(meanings))


def _topics(things: Things) -> list[Indices]:
    """The seeds of each, the one that names it first."""
    weights = np.sqrt(things.occurs.sum(axis=1))
    likeness = things.meanings @ things.meanings.T - _KIND_GAP * (things.is_term[:, None] != things.is_term)
    groups = [_seeds(things, group, weights[group]) for group in _group(likeness, weights)]
    groups = [seeds for seeds in groups if _is_topic(things, seeds)]
    reach = [things.occurs[seeds].sum(axis=0) > 0 for seeds in groups]
    topics: list[int] = []
    for number in np.argsort([-own.sum() for own in reach], kind="stable"):
        rivals = [
            other for other in topics if things.is_term[groups[number][0]] or not things.is_term[groups[other][0]]
        ]
        overlaps = sorted((reach[other][reach[number]] for other in rivals), key=np.sum)[-2:]
        if not rivals or np.any(overlaps, axis=0).mean() <= _MOST_OVERLAP:
            topics.append(number)
    return [groups[number] for number in topics]


def _seeds(things: Things, group: Indices, weights: Floats) -> Indices:
    """The commonest of those that are near the group's centre. A term makes a better name than a mark."""
    weighted = things.meanings[group] * weights[:, None]
    likeness = (things.meanings[group] * unit(weighted.sum(axis=0) - weighted)).sum(axis=1)
    merit = weights**1.5 * likeness
    name = np.argmax(merit * np.where(things.is_term[group], 1, _MARK_AS_NAME))
    others = [member for member in np.argsort(-merit, kind="stable") if likeness[member] >= _SEED_LIKENESS]
    return group[list(dict.fromkeys([name, *others]))[:_MOST_SEEDS]]


def _is_topic(things: Things, seeds: Indices) -> bool:
    """A lone mark is too vague. Abbreviations that the encoder does not know all look alike to it."""
    is_abbreviations = len(seeds) > 2 and all(things.texts[seed].isupper() for seed in seeds)
    return bool(things.is_term[seeds[0]] or len(seeds) > 1 or _said_of(things, seeds)) and not is_abbreviations


def _group(likeness: Floats, weights: Floats) -> list[Indices]:
    """Weighted average linkage; scipy's and scikit-learn's take no weights."""
    likeness, mass = likeness.copy(), weights.copy()
    np.fill_diagonal(likeness, -np.inf)
    group = np.arange(len(mass))
    while likeness.max(initial=-np.inf) > _LIKENESS:
        one, other = divmod(int(likeness.argmax()), len(likeness))
        likeness[one] = likeness[:, one] = np.average(likeness[[one, other]], axis=0, weights=mass[[one, other]])
        likeness[other] = likeness[:, other] = -np.inf
        mass[one] += mass[other]
        group[group == other] = one
    return [np.flatnonzero(group == label) for label in np.unique(group)]


def _proposal(sample: Segments, encoder: Encoder, name: str, seeds: list[str], segments: Indices) -> Proposal:
    """`segments` are those that hold a seed."""
    vectors = encoder.encode(sample).segments[segments]
    share = len(np.unique(sample.row[segments])) / len(np.unique(sample.row))
    return Proposal(name, tuple(seeds), share, mask(example(sample, segments, vectors @ unit(vectors.mean(axis=0)))))
