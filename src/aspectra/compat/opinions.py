"""Counts the opinion words of segments. A model holds the lists that it was fitted with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspectra.base.arrays import Floats, Indices
from aspectra.components.store import stored
from aspectra.text.boundaries import after, phrase_starts
from aspectra.text.ngrams import is_negated
from aspectra.text.segments import Segments
from aspectra.text.words import stem

_KINDS = ("positive", "negative", "mildly_positive", "mildly_negative")
_NONE = len(_KINDS)
_WISHES = "wishes"  # praise after one of these is for what the writer did not get
_CONTEXTS = 3  # plain, negated, wished for


@stored("format 1 opinion words")
@dataclass(eq=False)
class OpinionWords:
    lists: dict[str, Sequence[str]]
    language: str

    def __post_init__(self) -> None:
        self._by_form = {form: number for number, kind in enumerate(_KINDS) for form in self.lists[kind]}
        self._by_stem: dict[str, int] = {}
        for key, kind in zip(stem(list(self._by_form), self.language), self._by_form.values(), strict=True):
            known = self._by_stem.setdefault(key, kind)
            if known % 2 != kind % 2:  # a stem of both praise and blame says nothing
                self._by_stem[key] = _NONE

    def features(self, segments: Segments) -> Floats:
        """(segments, 12): how many words of each kind a segment has in each context, with falling returns."""
        kind, width = self._kinds(segments), _CONTEXTS * len(_KINDS)
        places = np.flatnonzero(kind < _NONE)
        segment = segments.of_word[places]
        wishes = np.flatnonzero(phrase_starts(segments.words, frozenset(self.lists[_WISHES])))
        is_wished = np.searchsorted(wishes, places) > np.searchsorted(wishes, segments.bounds[segment])
        column = kind[places] + len(_KINDS) * np.where(is_negated(segments)[places], 1, 2 * is_wished)
        counts = np.bincount(segment * width + column, minlength=len(segments) * width)
        return np.sqrt(counts.reshape(-1, width), dtype=np.float32)

    def _kinds(self, segments: Segments) -> Indices:
        """(words,)"""
        words, vocabulary = segments.words, segments.words.vocabulary
        pairs = zip(vocabulary.forms, vocabulary.stems, strict=True)
        of_form = [self._by_form.get(form, self._by_stem.get(key, _NONE)) for form, key in pairs]
        kind = np.array(of_form, np.intp)[words.form]
        if self.language == "zh":  # most words are two characters, which then overrule each character's own entry
            codes, pair = np.unique(words.form * len(of_form) + after(words.form), return_inverse=True)
            joined = (vocabulary.forms[code // len(of_form)] + vocabulary.forms[code % len(of_form)] for code in codes)
            of_pair = np.array([self._by_form.get(word, _NONE) for word in joined], np.intp)[pair]
            of_pair[segments.bounds[1:] - 1] = _NONE
            places = np.flatnonzero(of_pair < _NONE)
            kind[places + 1], kind[places] = _NONE, of_pair[places]
        return kind
