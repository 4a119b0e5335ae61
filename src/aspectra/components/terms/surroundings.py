"""Hashed features of a word and of the two words on each side of it."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from aspectra.components.terms.phrases import Candidates
from aspectra.text.ngrams import mix
from aspectra.text.words import HYPHEN, hashes

# Stored taggers rest on these features and their order: changing them needs a new format version.
_BLANK, _NUMBER, _CONTENT = range(3)
_SIDE = 2  # words

Hashes = NDArray[np.uint32]


def grammar(found: Candidates) -> Iterator[NDArray[np.int32]]:
    """Each feature's buckets in turn. Of the other words they know the endings alone, so they suit any subject."""
    return _buckets(_grammar(_Window(found)))


def grammar_and_wording(found: Candidates) -> Iterator[NDArray[np.int32]]:
    window = _Window(found)
    return _buckets(chain(_grammar(window), _wording(window)))


class _Window:
    def __init__(self, found: Candidates) -> None:
        segments = found.segments
        self.words, self.places = segments.words, found.places
        # Blanks part each segment from the next, so that no feature reaches into another review.
        spread = np.arange(len(self.words)) + _SIDE * (segments.of_word + 1)
        padded = np.full(len(self.words) + _SIDE * (len(segments) + 1), -1, np.int32)
        padded[spread] = self.words.form
        centres = spread[self.places]
        self._forms = {step: padded[centres + step] for step in range(-_SIDE, _SIDE + 1)}

    def at(self, by_form: Hashes, *steps: int) -> list[Hashes]:
        """The values of the words so many steps from each candidate."""
        values = np.append(by_form, _BLANK).astype(np.uint32)
        return [values[self._forms[step]] for step in steps]


def _grammar(window: _Window) -> Iterator[list[Hashes]]:
    words, vocabulary = window.words, window.words.vocabulary
    forms = vocabulary.form_hashes
    is_closed = vocabulary.among(vocabulary.lexicon.function_words) | ~vocabulary.is_word
    kinds = np.where(is_closed, forms, np.where(vocabulary.is_number, _NUMBER, _CONTENT)).astype(np.uint32)
    endings = np.where(is_closed, forms, hashes([f"-{form[2:][-2:]}" for form in vocabulary.forms]))
    yield window.at(forms, 0)
    yield window.at(hashes([form[-3:] for form in vocabulary.forms]), 0)
    for step in (-1, 0, 1):
        yield window.at(endings, step)
    for steps in ((-2, -1), (-1, 1), (1, 2), (-1,), (1,)):
        yield window.at(kinds, *steps)
    looks = words.is_capitalised[window.places] + 2 * (words.gap[window.places] == HYPHEN)
    yield [(looks + 4 * (window.at(kinds, -1)[0] == _BLANK)).astype(np.uint32)]


def _wording(window: _Window) -> Iterator[list[Hashes]]:
    left, stem, right = window.at(window.words.vocabulary.stem_hashes, -1, 0, 1)
    yield from ([stem], [left], [right], [left, stem], [stem, right])


def _buckets(features: Iterator[list[Hashes]]) -> Iterator[NDArray[np.int32]]:
    return (mix(np.array([number], np.uint32), *parts) for number, parts in enumerate(features, 1))
