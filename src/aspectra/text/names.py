"""Finds people's names with a small network that sees each word, and four tokens on either side of it.

A token is known by its hashed character n-grams, its capitals, and its row in a lexicon that tells what kind of word
it is. pretraining/name_tagger.py makes the weights.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load
from scipy.sparse import csr_array

from aspectra.base.arrays import Floats, Indices
from aspectra.text.lexicon import function_words
from aspectra.text.tokens import spellings_of

REACH, BUCKETS, SHAPES = 4, 1 << 15, 12
# Logits from which a word is a name, chosen on the dev split of benchmarks/planted_names.py. They are low, since to
# show a name is worse than to hide a dish.
_ALONE, _BESIDE_A_NAME = -0.75, -6.0
_LOWER_CASE_DOUBT = 2.5  # taken from the logit of a word in lower case, if its writer uses capitals
_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿЀ-ӿ\u0300-\u036f]"  # Latin or Cyrillic
_SPACE_CLASS, _LETTER_CLASS, _DIGIT_CLASS = 1, 2, 3
_PADDING = "\0" * (REACH + 1)  # so that no text sees another
_WITHIN_NAME = re.compile(r"[-'’ ]|(?<=\b\w)\. ?|(?: (?:van|von|de[nrl]?|d[aiou]s?|la|bin|al|el)){1,2}[ -]")
_HYPHENATED = re.compile(rf"-{_LETTER}{{1,5}}\b")  # as in Korean first names
_LOWER = 1  # see `_case`
_LONGEST = 30  # letters of a word that are looked at
_WORDS_AT_ONCE, _WORDS_REMEMBERED = 4096, 50_000


@dataclass(frozen=True)
class Tokens:
    """Some texts end to end. The arrays after `kind` have a row for each distinct token."""

    text: str
    text_starts: Indices
    starts: Indices
    ends: Indices
    kind: Indices  # each token's place among the distinct ones
    hashes: NDArray[np.uint32]
    ngrams: csr_array
    shapes: Indices

    def windows(self, places: Indices) -> Indices:
        """(places, 2 * REACH + 1): the kinds of the tokens around each."""
        return self.kind.take(places[:, None] + np.arange(-REACH, REACH + 1))

    def candidates(self, common: NDArray[np.uint32]) -> Indices:
        """The places of the words that have a capital, or whose hash is not among those of the common words."""
        case = self.shapes // 2
        return np.flatnonzero(((case > _LOWER) | ((case == _LOWER) & ~np.isin(self.hashes, common)))[self.kind])

    def rows(self, lexicon: NDArray[np.uint32]) -> Indices:
        """Each distinct token's place among some sorted hashes, or else the place after the last."""
        places = np.searchsorted(lexicon, self.hashes)
        return np.where(lexicon.take(places, mode="clip") == self.hashes, places, len(lexicon))


def find_names(texts: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """The place of a text, and the start and end of a name in it. A title is no part of a name."""
    tokens = tokenize(texts)
    places = tokens.candidates(_weights()["common"])
    in_text = np.searchsorted(tokens.text_starts, tokens.starts[places], side="right") - 1
    case = tokens.shapes[tokens.kind[places]] // 2
    has_capitals = np.bincount(in_text, case > _LOWER, len(texts))[in_text] > 0
    logits = _logits(tokens, places) - _LOWER_CASE_DOUBT * (has_capitals & (case == _LOWER))
    is_sure = (logits > _ALONE) & (tokens.ends[places] - tokens.starts[places] > 1)
    # Runs of words that might be names; one sure word makes a name of its run.
    runs: list[list[int]] = []
    words = np.column_stack([in_text, tokens.starts[places], tokens.ends[places], is_sure])
    for text, start, end, sure in words[logits > _BESIDE_A_NAME].tolist():
        if not sure and (word := tokens.text[start:end]).isupper() and word.lower() in function_words("en"):
            continue  # "CARLOS WAS GREAT"
        if runs and _WITHIN_NAME.fullmatch(tokens.text, runs[-1][2], start):
            runs[-1][2:] = end, runs[-1][3] or sure
        else:
            runs.append([text, start, end, sure])
    for text, start, end, sure in runs:
        if sure:
            offset, rest = int(tokens.text_starts[text]), _HYPHENATED.match(tokens.text, end)
            yield text, start - offset, (rest.end() if rest else end) - offset


def tokenize(texts: Sequence[str]) -> Tokens:
    """A token is a run of letters or of digits, a line break, or any other visible character."""
    text, lengths = _PADDING.join(["", *texts, ""]), np.fromiter(map(len, texts), np.intp, len(texts))
    classes = _classes()[np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)]
    goes_on, is_shown = (classes[1:] == classes[:-1]) & (classes[1:] >= _LETTER_CLASS), classes != _SPACE_CLASS
    starts = np.flatnonzero(is_shown & ~np.append(False, goes_on))
    ends = np.flatnonzero(is_shown & ~np.append(goes_on, False)) + 1
    tokens, kind = spellings_of(text, starts - (starts > np.append(0, ends[:-1])), ends)  # with a space before it
    words = [token.lstrip() or "\n" for token in tokens]
    buckets = [_buckets(word[:_LONGEST].lower(), word.isdecimal()) for word in words]
    counts = np.array([len(own) for own in buckets])
    shares = np.repeat(counts**-0.5, counts).astype(np.float32)
    return Tokens(
        text=text,
        text_starts=np.cumsum(lengths + len(_PADDING)) - lengths,
        starts=starts,
        ends=ends,
        kind=kind,
        hashes=np.array([word_hash(word) for word in words], np.uint32),
        ngrams=csr_array((shares, np.concatenate(buckets), np.append(0, np.cumsum(counts))), (len(words), BUCKETS)),
        shapes=np.array([2 * _case(word) + (token != word) for token, word in zip(tokens, words, strict=True)]),
    )


def word_hash(word: str) -> int:
    return crc32(word.lower().encode(errors="replace"))


@lru_cache(_WORDS_REMEMBERED)
def _buckets(word: str, is_number: bool) -> NDArray[np.int32]:
    marked = "<0>" if is_number else f"<{word}>"
    ngrams = [marked[start : start + size] for size in (3, 4) for start in range(len(marked) - size + 1)]
    hashes = [crc32(ngram.encode(errors="replace")) % BUCKETS for ngram in (*ngrams, f"={marked}", f"#{len(marked)}")]
    return np.array(hashes, np.int32)


def _case(word: str) -> int:
    """No cased word, lower, Title, UPPER, one capital, or MiXed."""
    if word.isupper():
        return 3 if len(word) > 1 else 4
    return 1 if word.islower() else 2 if word.istitle() else 0 if word == word.lower() else 5


def _logits(tokens: Tokens, places: Indices) -> Floats:
    weights = _weights()
    known = weights["lexicon"][tokens.rows(weights["words"])]
    vectors = np.hstack([known, tokens.ngrams @ weights["ngrams"], weights["shapes"][tokens.shapes]])
    logits = np.zeros(len(places), np.float32)
    for first in range(0, len(places), _WORDS_AT_ONCE):
        windows = tokens.windows(places[first : first + _WORDS_AT_ONCE])
        states = vectors[windows].reshape(len(windows), -1)
        for layer in "01":
            states = np.maximum(states @ weights[f"weight{layer}"] + weights[f"bias{layer}"], 0)
        logits[first : first + _WORDS_AT_ONCE] = states @ weights["weight2"][:, 0] + weights["bias2"]
    return logits


@cache
def _classes() -> NDArray[np.uint8]:
    """Of each code point. No space or digit is past the first two planes."""
    classes = np.zeros(0x110000, np.uint8)
    characters = str(np.arange(0x20000, dtype="<u4").data, "utf-32-le", "surrogatepass")
    for number, pattern in ((_SPACE_CLASS, r"[^\S\n]"), (_LETTER_CLASS, _LETTER), (_DIGIT_CLASS, r"\d")):
        classes[[match.start() for match in re.finditer(pattern, characters)]] = number
    return classes


@cache
def _weights() -> dict[str, NDArray[Any]]:
    weights = load((files("aspectra.text") / "names.safetensors").read_bytes())
    return weights | {table: weights[table] * weights[f"{table}_scale"] for table in ("lexicon", "ngrams")}
