"""The things that reviews talk about, and the words that mark their complaints, each with what it means there."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aspectra.advice.quoting import LONGEST_PHRASE, usual_spelling
from aspectra.base.arrays import Floats, Indices, Mask, spanned
from aspectra.base.aspects import Aspect, Seed
from aspectra.base.tables import GENERAL
from aspectra.components.detection.seeds import Hits, Seeds, seeds_of
from aspectra.components.reader.aspect_conditioned import AspectConditionedReader
from aspectra.components.reader.heads import TERM, TOPIC_WIDTH
from aspectra.components.reader.reader import Reader
from aspectra.components.reasons.drafting.clauses import Clauses
from aspectra.components.reasons.drafting.grouping import Centring, find_groups, specific
from aspectra.components.reasons.drafting.key_words import KeyWords
from aspectra.components.reasons.embedders import NetworkEmbedder
from aspectra.components.sentiment.calibration import SentimentCalibration, sentiment_signs
from aspectra.components.sentiment.reader_scorer import ReaderSentiment
from aspectra.components.sentiment.scorer import SentimentTargets
from aspectra.components.terms.reader_tagger import ReaderTagger
from aspectra.encoders.encoder import Encoder, unit
from aspectra.model.sampling import Sample
from aspectra.text.context import mean_of_others
from aspectra.text.segments import Segments, segment_texts
from aspectra.text.words import stem_phrases

# Chosen by reading the proposals for lounges, a banking app, an insurer, hotels, restaurants and laptops.
_MOST_TERMS = 500  # the commonest; grouping them takes time as the cube of their number
_TAGGED_WORDS = 0.15  # at least. The reader is sure only of things that are judged, and many are merely named
_LEAST_SEGMENTS = 2
_SPECIFIC = 0.4  # the judge's mean for the segments that hold it
_LEAST_TAGGED = 0.3  # of a term's uses: "setting" would also match every "set"
_FOREMOST, _LEAST_TAGGED_OF_FOREMOST = 10, 0.15  # the commonest need less: "update" is mostly a verb, yet a topic


@dataclass(frozen=True)
class Things:
    """The commonest first."""

    texts: list[str]
    is_term: Mask  # else it only marks a group of complaints, as "blocked" does
    occurs: csr_array  # (things, segments): 1 where it would match as a seed
    meanings: Floats  # (things, width): unit vectors
    is_complaint: Mask  # (segments,)


def find_things(drawn: Sample, encoder: Encoder, reader: Reader) -> Things | None:
    """None if nothing recurs."""
    sample, words = drawn.segments, drawn.segments.words
    lenient = min(0.0, float(np.quantile(reader.read(sample).logits[:, TERM], 1 - _TAGGED_WORDS)))
    spans = ReaderTagger(reader, term_above=lenient).tag(sample)
    first, last = np.searchsorted(words.start, spans.start), np.searchsorted(words.start, spans.end)
    in_term = np.zeros(len(words), np.bool_)
    in_term[spanned(first, last)] = True
    terms = _commonest(sample, first, last, _MOST_TERMS)

    clauses = Clauses.of(sample, NetworkEmbedder(reader, encoder, sample.language))
    is_complaint = complaints(drawn, reader)
    pool, key_words = specific(clauses, np.flatnonzero(is_complaint)), KeyWords(clauses, is_complaint)
    groups = find_groups(clauses, pool, Centring.of(clauses, pool))
    marks = [text for own in key_words.of([group.members for group in groups]) for text in own]
    if not (texts := terms + marks):
        return None
    keys = stem_phrases(texts, sample.language)
    texts = [
        text for place, text in enumerate(texts) if keys.index(keys[place]) == place and text.casefold() != GENERAL
    ]
    is_mark = np.isin(stem_phrases(texts, sample.language), keys[len(terms) :])
    hits = as_seeds(texts, sample.language).find(sample)
    occurs = csr_array((hits.counts > 0).T.astype(np.float32))
    counts, tagged = occurs.sum(axis=1), _share(hits, in_term[hits.first] & in_term[hits.last - 1])

    is_foremost = counts >= np.sort(counts)[-min(_FOREMOST, len(counts))]
    is_term = tagged >= np.where(is_foremost | is_mark, _LEAST_TAGGED_OF_FOREMOST, _LEAST_TAGGED)
    opens_name = words.is_capitalised & words.after(words.is_capitalised)  # as "Air" does in "Air Canada"
    is_kept = (is_term | is_mark) & (_share(hits, opens_name[hits.last - 1]) < 0.5) & (counts >= _LEAST_SEGMENTS)
    is_kept &= _share(hits, (clauses.stem == 0)[hits.last - 1] | clauses.subject.is_firm[hits.first]) < 0.5
    is_kept &= _share(hits, clauses.specificity[hits.segment]) >= _SPECIFIC
    is_kept &= _share(hits, np.array(clauses.are_public(list(zip(hits.first, hits.last, strict=True))))) > 0.5
    kept = np.flatnonzero(_without_overlaps(sample, hits, is_kept))
    kept = kept[np.argsort(-counts[kept], kind="stable")]
    if not len(kept):
        return None
    texts, of_words = [texts[index] for index in kept], (encoder.encode(sample).words, reader.read(sample).topics)
    in_use = [unit(mean_vectors(vectors, hits)[kept]) for vectors in of_words]
    meanings = _meanings(sample, encoder, texts, occurs[kept], in_use)
    return Things(texts, is_term[kept], occurs[kept], meanings, is_complaint)


def mean_vectors(words: NDArray[np.float16], hits: Hits, centre: Floats | float = 0) -> Floats:
    """(seeds, width): the mean contextual vector of each one's words, less `centre`; zero if it is absent."""
    places, seed = spanned(hits.first, hits.last), np.repeat(hits.seed, hits.last - hits.first)
    shares = (1 / np.bincount(seed)[seed]).astype(np.float32)
    members = csr_array((shares, (seed, np.arange(len(seed)))), shape=(hits.counts.shape[1], len(seed)))
    return np.asarray(members @ (words[places].astype(np.float32) - centre))


def complaints(drawn: Sample, reader: Reader) -> Mask:
    """(segments,): as a whole, since there are no aspects yet."""
    scorer = ReaderSentiment(AspectConditionedReader(reader, np.zeros((0, TOPIC_WIDTH), np.float32)))
    logits = scorer.score(drawn.segments, SentimentTargets.of_segments(np.arange(len(drawn.segments)), 0)).logits
    mood = mean_of_others(SentimentCalibration().alone(logits), drawn.segments.cell)
    return sentiment_signs(SentimentCalibration().scores(logits, mood, drawn.heading)) < 0


def _commonest(sample: Segments, first: Indices, last: Indices, most: int) -> list[str]:
    start, end = sample.words.start[first], sample.words.end[last - 1]
    fitting = np.flatnonzero((end - start <= LONGEST_PHRASE) & ((end - start > 1) | (sample.language == "zh")))
    if not len(fitting):
        return []
    keys = stem_phrases([sample.source.text[start[term] : end[term]] for term in fitting], sample.language)
    occurrences: dict[str, list[int]] = {}
    for term, key in zip(fitting.tolist(), keys, strict=True):
        occurrences.setdefault(key, []).append(term)
    common = sorted(occurrences.values(), key=len, reverse=True)[:most]
    return [usual_spelling(sample, first[own], last[own]) for own in common if len(own) >= _LEAST_SEGMENTS]


def _without_overlaps(sample: Segments, hits: Hits, is_kept: Mask) -> Mask:
    """A word finds all phrases that hold it, so those go. But if most of its uses are one phrase, the word goes."""
    places, seed = spanned(hits.first, hits.last), np.repeat(hits.seed, hits.last - hits.first)
    covers = csr_array((np.ones(len(seed)), (seed, places)), shape=(len(is_kept), len(sample.words)))
    shared = (covers @ covers.T).toarray()
    size = shared.diagonal().clip(1)
    length = size / _uses(hits)
    # within[a, b]: the share of the uses of a that lie in the longer b
    within = shared / size[:, None] * (length[:, None] + 0.5 < length) * np.outer(is_kept, is_kept)
    is_kept = is_kept & ~(within > 0.5).any(axis=1)
    return np.asarray(is_kept & ~(within[is_kept] > 0).any(axis=0))


def _uses(hits: Hits) -> Indices:
    return np.bincount(hits.seed, minlength=hits.counts.shape[1]).clip(1)


def _share(hits: Hits, is_so: Mask | Floats) -> Floats:
    """(seeds,): the share of each one's occurrences of which `is_so` holds."""
    return np.asarray(np.bincount(hits.seed, is_so, hits.counts.shape[1]) / _uses(hits), np.float32)


def _meanings(sample: Segments, encoder: Encoder, texts: list[str], occurs: csr_array, in_use: list[Floats]) -> Floats:
    """Four views, less what the domain shares: the word in use to encoder and reader, its segments, the word alone."""
    segments, weights = encoder.encode(sample).segments, np.sqrt(occurs.sum(axis=1))
    alone = _alone(texts, sample.language, encoder)
    views = [
        *(vectors - np.average(vectors, axis=0, weights=weights) for vectors in in_use),
        occurs @ (segments - segments.mean(axis=0)),
        alone - np.average(alone, axis=0, weights=weights),
    ]
    return unit(np.hstack([unit(view.astype(np.float32)) for view in views]))


def _alone(texts: list[str], language: str, encoder: Encoder) -> Floats:
    return encoder.encode(segment_texts(texts, language, "line"), keep=True).segments


def as_seeds(texts: list[str], language: str) -> Seeds:
    return seeds_of([Aspect(GENERAL, tuple(map(Seed, texts)))], language)
