"""Seeds from a few labelled segments, by clarity score (Angelidis and Lapata 2018), as the ISWD paper got its own."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from aspectra.base import notes
from aspectra.base.aspects import MAX_WORD_CHARACTERS
from aspectra.text.segments import Segments
from aspectra.text.tokens import UNSPACED
from aspectra.text.words import HYPHEN, NOTHING, stem

_WEIGHT_DIGITS = 2  # significant ones


def seeds_by_clarity(
    segments: Segments, labels: Sequence[Sequence[str]], per_aspect: int = 30
) -> dict[str, dict[str, float]]:
    """For each aspect, the words that best set its rows apart, best first, with weights that fall from 1.

    labels: the aspects of each row of the batch; a row with none counts as background. A word's clarity is
    t_a * log2(t_a / t), where t_a and t are its L1-normalised tf-idf in the aspect's rows and in all rows.
    """
    rows, spelling = _stems_by_row(segments, len(labels))
    rows_with = Counter(key for row in rows for key in set(row))
    idf = {key: math.log((1 + len(rows)) / (1 + count)) + 1 for key, count in rows_with.items()}

    def shares(keys: list[str]) -> dict[str, float]:
        weights = {key: count * idf[key] for key, count in Counter(keys).items()}
        total = math.fsum(weights.values())
        return {key: weight / total for key, weight in weights.items()}

    by_aspect: dict[str, list[str]] = defaultdict(list)
    for row, aspects in zip(rows, labels, strict=True):
        for aspect in set(aspects):
            by_aspect[aspect] += row
    overall, seeds = shares([key for row in rows for key in row]), {}
    for aspect, keys in sorted(by_aspect.items()):
        clarity = {spelling[key]: share * math.log2(share / overall[key]) for key, share in shares(keys).items()}
        best = sorted((word for word in clarity if clarity[word] > 0), key=lambda word: (-clarity[word], word))
        if not best:
            notes.warn(f"No word sets {aspect!r} apart, so it gets no seeds. Label more texts, with it and without it.")
            continue
        seeds[aspect] = {
            word: float(f"{clarity[word] / clarity[best[0]]:.{_WEIGHT_DIGITS}g}") for word in best[:per_aspect]
        }
    return seeds


def _stems_by_row(segments: Segments, count: int) -> tuple[list[list[str]], dict[str, str]]:
    """Each row's candidates by their stems, since seeds match by stem; and each stem's most common spelling."""
    found = list(_candidates(segments))
    words = sorted(Counter(word for _, word in found).items(), key=lambda item: (-item[1], len(item[0]), item[0]))
    stems = stem([word.replace("-", "") for word, _ in words], segments.language)
    key_of = {word: key for (word, _), key in zip(words, stems, strict=True)}
    rows: list[list[str]] = [[] for _ in range(count)]
    for row, word in found:
        rows[row].append(key_of[word])
    return rows, {key: word for word, key in reversed(key_of.items())}


def _candidates(segments: Segments) -> Iterator[tuple[int, str]]:
    """The row and text of each word that could be a seed. "wi-fi" is one word."""
    words, common = segments.words, segments.lexicon.never_things
    forms = [words.vocabulary.forms[form] for form in words.form]
    is_unspaced = pl.Series(words.vocabulary.forms, dtype=pl.String).str.contains(f"^[{UNSPACED}]").to_numpy()
    is_character = is_unspaced[words.form] & words.is_word & ~words.among(common)
    continues = words.gap == HYPHEN
    continues[1:] &= ~is_character[1:] & ~is_character[:-1]
    continues[1:] |= is_character[1:] & is_character[:-1] & (words.gap[1:] == NOTHING)
    continues[segments.bounds[:-1]] = False
    pair_counts = Counter(forms[place - 1] + forms[place] for place in np.flatnonzero(continues & is_character))
    for first, last in pairwise([*np.flatnonzero(~continues).tolist(), len(words)]):
        row, parts = int(segments.row[segments.of_word[first]]), forms[first:last]
        if is_character[first]:
            yield from ((row, word) for word in _pair_up(parts, pair_counts))
        elif not common.issuperset(parts) and _is_readable(word := "-".join(parts)):
            yield row, word


def _pair_up(characters: list[str], pair_counts: Counter[str]) -> list[str]:
    """Guess the words of a run without spaces. Most have two characters; of pairs that overlap, the commoner wins."""
    pairs = ["".join(pair) for pair in pairwise(characters)]
    chosen: set[int] = set()
    for place in sorted(range(len(pairs)), key=lambda place: -pair_counts[pairs[place]]):
        if place - 1 not in chosen and place + 1 not in chosen:
            chosen.add(place)
    return [pairs[place] for place in sorted(chosen)] or characters


def _is_readable(word: str) -> bool:
    return 1 < len(word) <= MAX_WORD_CHARACTERS and word[0].isalnum() and any(map(str.isalpha, word))
