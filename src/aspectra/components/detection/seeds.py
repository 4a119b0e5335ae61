"""Finds the seeds and exclusions of the aspects in segments."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aspectra.base.arrays import Indices, spanned
from aspectra.base.aspects import Aspect
from aspectra.base.memoize import memoize, once
from aspectra.base.tables import GENERAL
from aspectra.components.store import stored
from aspectra.text.cleaning import clean
from aspectra.text.folding import without_accents
from aspectra.text.lexicon import lexicon
from aspectra.text.segments import Segments
from aspectra.text.words import HYPHEN, find_words, stem


@dataclass(frozen=True)
class Hits:
    """Every occurrence of a seed, apart from those within an exclusion of its aspect."""

    seed: Indices
    segment: Indices
    first: Indices  # its words are first:last
    last: Indices
    counts: csr_array  # (segments, seeds): the paper's bag of seed words, c
    matched: NDArray[np.bool_]  # (segments, aspects): one of the aspect's seeds occurs
    excluded: NDArray[np.bool_]  # (segments, aspects): one of its exclusions occurs, and no seed outside that


@dataclass(frozen=True)
class _Pattern:
    """A seed as it is matched: by stems, the last word by its first letters if the seed is a prefix."""

    keys: tuple[str, ...]
    is_prefix: bool
    closed_up: str  # the key of the words written as one, so that "wi-fi" and "wifi" find each other
    unstemmed: str  # the last word. In Turkish it is often the stem of its plural, while its own stem is shorter.


@stored("seeds")
@dataclass(eq=False)
class Seeds:
    """All aspects' seeds in one list. A seed that two aspects share is in it twice."""

    aspects: tuple[Aspect, ...]
    language: str
    unrelated: dict[str, tuple[str, ...]] = field(default_factory=dict)  # words that a seed is not to find by its stem

    def __post_init__(self) -> None:
        aspects, language = self.aspects, self.language
        self.names = [aspect.name for aspect in aspects]
        self.texts = [seed.text for aspect in aspects for seed in aspect.seeds]
        self.aspect = np.repeat(np.arange(len(aspects)), [len(aspect.seeds) for aspect in aspects])
        self.weight = np.array([seed.weight for aspect in aspects for seed in aspect.seeds], np.float32)
        self._patterns = [_compile(text, language) for text in self.texts]
        self._exclusions = [[_compile(text, language) for text in aspect.exclude] for aspect in aspects]

    def __len__(self) -> int:
        return len(self.texts)

    @once
    def relative_weights(self) -> NDArray[np.float32]:
        """(seeds,): each as a share of the heaviest of its aspect."""
        heaviest = np.array([max((seed.weight for seed in aspect.seeds), default=1) for aspect in self.aspects])
        return np.asarray(self.weight / heaviest[self.aspect], np.float32)

    @once
    def membership(self) -> NDArray[np.float32]:
        """(seeds, aspects), the paper's 1{j in G_k}. "wine" and "wines" match the same words, so each counts half."""
        keys = [(aspect, pattern.keys) for aspect, pattern in zip(self.aspect, self._patterns, strict=True)]
        alike = Counter(keys)
        membership = np.zeros((len(self), len(self.aspects)), np.float32)
        membership[np.arange(len(self)), self.aspect] = [1 / alike[key] for key in keys]
        return membership

    @memoize
    def find(self, segments: Segments) -> Hits:
        index = segments.derived(_Index)
        excluded = np.zeros((len(segments), len(self.aspects)), np.bool_)
        found, nowhere = [np.zeros((3, 0), np.intp)], np.zeros(len(segments.words), np.bool_)
        for aspect, exclusions in enumerate(self._exclusions):
            banned = np.zeros(len(segments.words), np.bool_) if exclusions else nowhere
            for first, last in map(index.find, exclusions):
                banned[spanned(first, last)] = excluded[segments.of_word[first], aspect] = True
            for seed in np.flatnonzero(self.aspect == aspect):
                first, last = index.find(self._patterns[seed])
                allowed = ~(banned[first] & banned[last - 1])
                if unrelated := self.unrelated.get(self.texts[seed].lower()):
                    allowed &= ~segments.words.vocabulary.among(unrelated)[segments.words.form[first]]
                found.append(np.stack([np.full(allowed.sum(), seed), first[allowed], last[allowed]]))
        seeds, first, last = np.concatenate(found, axis=1)
        segment = segments.of_word[first]
        counts = csr_array((np.ones(len(seeds), np.float32), (segment, seeds)), shape=(len(segments), len(self)))
        matched = np.zeros_like(excluded)
        matched[segment, self.aspect[seeds]] = True
        return Hits(seeds, segment, first, last, counts, matched, excluded & ~matched)


def seeds_of(aspects: Sequence[Aspect], language: str) -> Seeds:
    """With `general` as the last class, whether or not the user gave it seeds."""
    general = next((aspect for aspect in aspects if aspect.name == GENERAL), Aspect(GENERAL, ()))
    return Seeds((*(aspect for aspect in aspects if aspect.name != GENERAL), general), language)


@lru_cache(maxsize=10_000)  # the workbench compiles the same seeds at every edit
def _compile(text: str, language: str) -> _Pattern:
    is_prefix = text.endswith("*")
    words = find_words(clean([text.removesuffix("*")]).text, lexicon(language))
    forms = [words.vocabulary.forms[form] for form in words.form] or [text]
    keys, closed_up = stem(forms, language), stem(["".join(forms)], language)[0]
    if language == "en" and not is_prefix and forms[-1].endswith("ly") and len(keys[-1]) <= len(forms[-1]) - 2:
        # The stem of "friendly" would find "friends". This finds "friendlier" and "friendliness".
        is_prefix, forms[-1] = True, forms[-1][:-1]
    if is_prefix:
        keys[-1], closed_up = without_accents(forms[-1]), without_accents("".join(forms))
    return _Pattern(tuple(keys), is_prefix, closed_up, without_accents(forms[-1]))


class _Keyed:
    """Places, sorted by a key, so that those of one key or prefix are a slice."""

    def __init__(self, keys: list[str], key_of_place: Indices) -> None:
        order = sorted(range(len(keys)), key=keys.__getitem__)
        self._keys = [keys[index] for index in order]
        self.rank = np.argsort(order).astype(np.min_scalar_type(len(keys)))[key_of_place]
        self._places = np.argsort(self.rank, kind="stable")
        self._bounds = np.concatenate([[0], np.cumsum(np.bincount(self.rank, minlength=len(keys)))])

    def ranks(self, key: str, is_prefix: bool) -> tuple[int, int]:
        return bisect_left(self._keys, key), bisect_left(self._keys, key + ("\U0010ffff" if is_prefix else "\0"))

    def places(self, key: str, is_prefix: bool) -> Indices:
        low, high = self.ranks(key, is_prefix)
        return self._places[self._bounds[low] : self._bounds[high]]


class _Index:
    """Looks a pattern up in time that grows with its occurrences, not with the text."""

    def __init__(self, segments: Segments) -> None:
        self._of_word, self._words = segments.of_word, segments.words
        self._by_stem = _Keyed(self._words.vocabulary.stems, self._words.form)
        self._hyphens = np.flatnonzero(self._words.gap == HYPHEN)
        forms = self._words.vocabulary.forms
        codes = self._words.form[self._hyphens - 1] * len(forms) + self._words.form[self._hyphens]
        pairs, pair = np.unique(codes, return_inverse=True)
        joined = [forms[code // len(forms)] + forms[code % len(forms)] for code in pairs]
        self._hyphenated = {
            False: _Keyed(stem(joined, segments.language), pair),
            True: _Keyed([without_accents(form) for form in joined], pair),
        }

    @once
    def _by_letters(self) -> _Keyed:
        return _Keyed([without_accents(form) for form in self._words.vocabulary.forms], self._words.form)

    def find(self, pattern: _Pattern) -> tuple[Indices, Indices]:
        """The first word of each occurrence, and the one after its last."""
        first = [self._phrase(pattern.keys, pattern.is_prefix), self._phrase((pattern.closed_up,), pattern.is_prefix)]
        first.append(
            self._hyphens[self._hyphenated[pattern.is_prefix].places(pattern.closed_up, pattern.is_prefix)] - 1
        )
        first.append(self._phrase((*pattern.keys[:-1], pattern.unstemmed), pattern.is_prefix))
        lengths = np.repeat([len(pattern.keys), 1, 2, len(pattern.keys)], [len(places) for places in first])
        starts, kept = np.unique(np.concatenate(first), return_index=True)
        ends = starts + lengths[kept]
        within = self._of_word[starts] == self._of_word[ends - 1]
        return starts[within], ends[within]

    def _phrase(self, keys: tuple[str, ...], is_prefix: bool) -> Indices:
        last = (self._by_letters if is_prefix else self._by_stem).places(keys[-1], is_prefix)
        first = last[last >= len(keys) - 1] - (len(keys) - 1)
        for offset, key in enumerate(keys[:-1]):
            low, high = self._by_stem.ranks(key, False)
            rank = self._by_stem.rank[first + offset]
            first = first[(rank >= low) & (rank < high)]
        return first
