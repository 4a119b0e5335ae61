"""New seeds to consider: phrases that mark an aspect in segments which its present seeds do not reach."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from aspectra.advice.quoting import LONGEST_PHRASE, example, usual_spelling
from aspectra.base.arrays import Floats, Indices, Mask, spanned
from aspectra.components.detection.seeds import Hits
from aspectra.components.detection.student import Student, content_words
from aspectra.encoders.encoder import unit
from aspectra.text.segments import Segments
from aspectra.text.words import SPACE

_MOST = 6  # for each aspect
_SHORTLIST = 60
_LEAST_NEW = 3  # segments
_LEAST_AGREEMENT = 0.5
_LEAST_LIKENESS = 0.3
_LEAST_BYTES = 3  # "PC" is a word, but the "fi" of "wi fi" is not


@dataclass(frozen=True)
class Suggestion:
    text: str
    new_segments: int  # that hold it, and none of the aspect's seeds
    agreement: float  # the share of those in which the student finds the aspect
    example: str


@dataclass(frozen=True)
class _Phrases:
    """Every content word, and every two in a row, by stem. Occurrences are sorted by phrase."""

    first: Indices
    last: Indices
    bounds: Indices  # (phrases + 1,): phrase i has the occurrences bounds[i]:bounds[i + 1]
    occurs: csr_array  # (phrases, segments)


def suggest_seeds(sample: Segments, hits: Hits, student: Student, logits: Floats) -> list[tuple[Suggestion, ...]]:
    """For each aspect but `general`. logits: (segments, aspects), the student's."""
    phrases = _phrases(sample, hits)
    is_open = ~(hits.matched | hits.excluded)[:, :-1]
    new = phrases.occurs @ is_open.astype(np.float32)
    agreed = phrases.occurs @ (is_open & (logits > 0)).astype(np.float32)
    merit = np.where((agreed >= _LEAST_NEW) & (agreed >= _LEAST_AGREEMENT * new), agreed**2 / (new + 1), 0)
    suggestions = []
    for aspect in range(logits.shape[1]):
        shortlist = np.argsort(-merit[:, aspect], kind="stable")[:_SHORTLIST]
        shortlist = shortlist[merit[shortlist, aspect] > 0]
        likeness = _in_use(sample, phrases, shortlist, student) @ unit(student.word_targets.T).T
        fits = (likeness[:, aspect] >= _LEAST_LIKENESS) & (likeness.argmax(axis=1) == aspect)
        suggestions.append(_pick(sample, phrases, shortlist[fits], is_open[:, aspect], logits[:, aspect]))
    return suggestions


def _phrases(sample: Segments, hits: Hits) -> _Phrases:
    words = sample.words
    is_free = np.zeros(len(words), np.bool_)
    is_free[content_words(sample)] = True
    is_free[spanned(hits.first, hits.last)] = False
    is_free &= ~words.vocabulary.is_number[words.form] & (words.end - words.start <= LONGEST_PHRASE // 2)
    singles = np.flatnonzero(is_free)
    pairs = np.flatnonzero(is_free[:-1] & is_free[1:] & (words.gap[1:] <= SPACE) & (np.diff(sample.of_word) == 0))

    numbers: dict[str, int] = {}
    stem = np.array([numbers.setdefault(one, len(numbers)) for one in words.vocabulary.stems], np.intp)[words.form]
    keys = np.concatenate([stem[singles], (stem[pairs] + 1) * len(numbers) + stem[pairs + 1]])
    order = np.argsort(keys, kind="stable")
    first, last = np.concatenate([singles, pairs])[order], np.concatenate([singles + 1, pairs + 2])[order]
    bounds = np.append(np.flatnonzero(np.diff(keys[order], prepend=-1)), len(order))
    shape = (len(bounds) - 1, len(sample))
    occurs = csr_array((np.ones(len(first), np.float32), sample.of_word[first], bounds.copy()), shape=shape)
    occurs.sum_duplicates()
    return _Phrases(first, last, bounds, occurs.sign())


def _in_use(sample: Segments, phrases: _Phrases, chosen: Indices, student: Student) -> Floats:
    """(chosen, width): the mean contextual vector of each."""
    words, sums = student.encoder.encode(sample).words, np.zeros((len(chosen), student.encoder.width), np.float32)
    for number, phrase in enumerate(chosen):
        own = slice(phrases.bounds[phrase], phrases.bounds[phrase + 1])
        places = spanned(phrases.first[own], phrases.last[own])
        sums[number] = words[places].mean(axis=0, dtype=np.float32) - student.word_centre
    return unit(sums)


def _pick(
    sample: Segments, phrases: _Phrases, ranked: Indices, is_open: Mask, logits: Floats
) -> tuple[Suggestion, ...]:
    """The best that each reach other segments, so that "desk" does not follow "front desk"."""
    picked: list[Suggestion] = []
    is_taken = ~is_open
    for phrase in ranked:
        own = slice(phrases.bounds[phrase], phrases.bounds[phrase + 1])
        segments = np.unique(sample.of_word[phrases.first[own]])
        new = segments[is_open[segments]]
        text = usual_spelling(sample, phrases.first[own], phrases.last[own])
        is_fragment = len(text.encode()) < _LEAST_BYTES and not text.isupper()
        if len(picked) < _MOST and is_taken[new].mean() < 0.5 and not is_fragment:
            shown = example(sample, new, np.tanh(logits[new]) - is_taken[new])
            picked.append(Suggestion(text, len(new), float((logits[new] > 0).mean()), shown))
            is_taken[new] = True
    return tuple(sorted(picked, key=lambda one: -one.new_segments))
