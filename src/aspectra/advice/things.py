"""The things that reviews talk about: the terms that recur in them, each with what it means there."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from aspectra.advice.quoting import LONGEST_PHRASE, usual_spelling
from aspectra.aspects import Aspect, Seed
from aspectra.detection.seeds import Hits, Seeds, seeds_of, spanned
from aspectra.encoders.encoder import Encoder, unit
from aspectra.parts import Floats, Indices
from aspectra.tables import GENERAL
from aspectra.terms.unlabelled import fit_tagger
from aspectra.text.segments import Segments, segment_texts
from aspectra.text.words import stem_phrases

_MOST_TERMS = 600  # the commonest; grouping them takes time as the cube of this
_LEAST_TAGGED = 0.4  # of a phrase's occurrences: "setting" would also match every "set"
_LEAST_SEGMENTS = 2


@dataclass(frozen=True)
class Things:
    """The commonest first."""

    texts: list[str]
    occurs: csr_array  # (things, segments): 1 where it would match as a seed
    meanings: Floats  # (things, 3 * width): unit vectors


def find_things(sample: Segments, encoder: Encoder, seed: int) -> Things:
    first, last = _tag(sample, encoder, seed)
    texts = _commonest(sample, first, last)
    if not texts:
        return Things([], csr_array((0, len(sample)), dtype=np.float32), np.zeros((0, 3 * encoder.width), np.float32))
    hits = _as_seeds(texts, sample.language).find(sample)
    occurs = csr_array((hits.counts > 0).T.astype(np.float32))

    in_term = np.zeros(len(sample.words), np.bool_)
    in_term[spanned(first, last)] = True
    is_tagged = in_term[hits.first] & in_term[hits.last - 1]
    tagged = np.bincount(hits.seed, is_tagged, len(texts)) / np.bincount(hits.seed, minlength=len(texts)).clip(1)
    counts = occurs.sum(axis=1)
    kept = np.flatnonzero((counts >= _LEAST_SEGMENTS) & (tagged >= _LEAST_TAGGED))
    kept = kept[np.argsort(-counts[kept], kind="stable")]
    texts = [texts[index] for index in kept]
    in_use = _in_use(sample, encoder, hits)[kept]
    return Things(texts, occurs[kept], _meanings(sample, encoder, texts, occurs[kept], in_use))


def _tag(sample: Segments, encoder: Encoder, seed: int) -> tuple[Indices, Indices]:
    """The words of each term are first:last. The tagger wants seeds, and those of `general` do not sway it."""
    spans = fit_tagger(sample, _as_seeds([GENERAL], sample.language), encoder, seed).tag(sample)
    return np.searchsorted(sample.words.start, spans.start), np.searchsorted(sample.words.start, spans.end)


def _commonest(sample: Segments, first: Indices, last: Indices) -> list[str]:
    start, end = sample.words.start[first], sample.words.end[last - 1]
    fitting = np.flatnonzero((end - start <= LONGEST_PHRASE) & ((end - start > 1) | (sample.language == "zh")))
    keys = stem_phrases([sample.source.text[start[term] : end[term]] for term in fitting], sample.language)
    occurrences: dict[str, list[int]] = {}
    for term, key in zip(fitting, keys, strict=True):
        occurrences.setdefault(key, []).append(term)
    common = sorted(occurrences.values(), key=len, reverse=True)[:_MOST_TERMS]
    texts = [usual_spelling(sample, first[own], last[own]) for own in common]
    return [text for text in texts if text.casefold() != GENERAL]


def _in_use(sample: Segments, encoder: Encoder, hits: Hits) -> Floats:
    """(seeds, width): the mean contextual vector of each one's words."""
    places, seed = spanned(hits.first, hits.last), np.repeat(hits.seed, hits.last - hits.first)
    shape = (hits.counts.shape[1], len(seed))
    members = csr_array((np.ones(len(seed), np.float32), (seed, np.arange(len(seed)))), shape=shape)
    return unit(members @ encoder.encode(sample).words[places].astype(np.float32))


def _meanings(sample: Segments, encoder: Encoder, texts: list[str], occurs: csr_array, in_use: Floats) -> Floats:
    """Three views, each without what the whole domain shares: the word in use, its segments, and the word alone."""
    if not texts:
        return np.zeros((0, 3 * encoder.width), np.float32)
    segments, weights = encoder.encode(sample).segments, np.sqrt(occurs.sum(axis=1))
    alone = encoder.encode(segment_texts(texts, sample.language, "line"), keep=True).segments
    views = [
        in_use - np.average(in_use, axis=0, weights=weights),
        occurs @ (segments - segments.mean(axis=0)),
        alone - np.average(alone, axis=0, weights=weights),
    ]
    return unit(np.hstack([unit(view) for view in views]))


def _as_seeds(texts: list[str], language: str) -> Seeds:
    return seeds_of([Aspect(GENERAL, tuple(map(Seed, texts)))], language)
