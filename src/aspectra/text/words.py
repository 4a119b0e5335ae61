"""Cuts text into words and symbols, in bulk: Python sees each distinct word once, never each occurrence."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zlib import crc32

import numpy as np
import polars as pl
import Stemmer
from numpy.typing import NDArray

# These scripts have no spaces, so each character is a word and a seed is a phrase of them.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_LETTERS = rf"[\w--[_{UNSPACED}]]+"
_TOKEN = rf"\s*(?:{_LETTERS}|\S[\p{{M}}\u200d\p{{Emoji_Modifier}}]*)"
_ACCENTS = re.compile("[\u0300-\u036f]")
_LONGEST_STEMMED = 60

# What stands between a word and the one before it.
NOTHING, HYPHEN, APOSTROPHE, SPACE, WIDE_SPACE, LINE_BREAK = range(6)


@dataclass(frozen=True)
class Vocabulary:
    """The distinct words and symbols of a batch, folded and sorted."""

    forms: list[str]
    language: str

    @cached_property
    def stems(self) -> list[str]:
        return stem(self.forms, self.language)

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        """False for punctuation and emoji."""
        return np.array([form[:1].isalnum() for form in self.forms], np.bool_)

    @cached_property
    def is_number(self) -> NDArray[np.bool_]:
        return np.array([form[:1].isdigit() for form in self.forms], np.bool_)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.forms, range(len(self.forms)), strict=True))

    @cached_property
    def form_hashes(self) -> NDArray[np.uint32]:
        return hashes(self.forms)

    @cached_property
    def stem_hashes(self) -> NDArray[np.uint32]:
        return hashes(self.stems)

    def among(self, forms: Iterable[str]) -> NDArray[np.bool_]:
        found = np.zeros(len(self.forms), np.bool_)
        found[[self.index[form] for form in forms if form in self.index]] = True
        return found


@dataclass(frozen=True)
class Words:
    """The words and symbols of a text, in order. A hyphen or apostrophe inside a word parts it and is no symbol."""

    vocabulary: Vocabulary
    form: NDArray[np.intp]  # index into the vocabulary
    start: NDArray[np.intp]  # code points into the text
    end: NDArray[np.intp]
    gap: NDArray[np.int8]  # NOTHING to LINE_BREAK, which the first word has too
    is_capitalised: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.form)

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        return self.vocabulary.is_word[self.form]

    def among(self, forms: Iterable[str]) -> NDArray[np.bool_]:
        return self.vocabulary.among(forms).take(self.form)

    def before(self, values: NDArray[Any], steps: int = 1) -> NDArray[Any]:
        """For each word, the value of the word `steps` earlier in its line, or zero: no rule sees another review."""
        shifted = np.roll(values, steps)
        for step in range(steps):
            shifted[(self._line_firsts + step) % max(len(self), 1)] = 0
        return shifted

    def after(self, values: NDArray[Any], steps: int = 1) -> NDArray[Any]:
        """For each word, the value of the word `steps` later in its line, or zero."""
        shifted = np.roll(values, -steps)
        for step in range(steps):
            shifted[(self._line_firsts - step - 1) % max(len(self), 1)] = 0
        return shifted

    @cached_property
    def _line_firsts(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.gap == LINE_BREAK)


def find_words(text: str, language: str) -> Words:
    tokens = pl.Series([text], dtype=pl.String).str.extract_all(_TOKEN).explode().drop_nulls()
    distinct = tokens.unique()
    token = tokens.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.intp)
    bare = distinct.str.strip_chars_start()
    length, bare_length = (series.str.len_chars().to_numpy().astype(np.intp) for series in (distinct, bare))
    gaps = np.select(
        [distinct.str.contains("\n", literal=True).to_numpy(), length > bare_length + 1, length > bare_length],
        [LINE_BREAK, WIDE_SPACE, SPACE],
        NOTHING,
    ).astype(np.int8)
    folded = pl.Series(fold(bare.to_list(), language), dtype=pl.String)
    forms = folded.unique().sort()
    vocabulary = Vocabulary(forms.to_list(), language)
    form = folded.cast(pl.Enum(forms)).to_physical().to_numpy().astype(np.intp)[token]
    gap, end = gaps[token], np.cumsum(length[token])
    gap[:1] = LINE_BREAK  # as for the first word of any other cell

    is_word, kept = vocabulary.is_word[form], np.ones(len(form), np.bool_)
    between_words = is_word[:-2] & is_word[2:] & (gap[1:-1] == NOTHING) & (gap[2:] == NOTHING)
    for symbol, kind in (("-", HYPHEN), ("'", APOSTROPHE)):
        places = np.flatnonzero(between_words & vocabulary.among({symbol})[form[1:-1]]) + 1
        kept[places], gap[places + 1] = False, kind
    token, end = token[kept], end[kept]
    is_capitalised = bare.str.contains(r"^\p{Lu}").to_numpy()[token]
    return Words(vocabulary, form[kept], end - bare_length[token], end, gap[kept], is_capitalised)


def fold(words: Sequence[str], language: str) -> list[str]:
    """The words in lower case and one Unicode form. Their lengths may change, so offsets never come from these."""
    series = pl.Series(words, dtype=pl.String).str.normalize("NFKC")
    if language == "tr":
        series = series.str.replace_many(["İ", "I"], ["i", "ı"])
    return series.str.to_lowercase().str.replace_many(["i\u0307", "\ufe0f"], ["i", ""]).to_list()


def hashes(strings: Sequence[str]) -> NDArray[np.uint32]:
    """CRC-32, which no release of a library will change."""
    return np.fromiter(map(crc32, map(str.encode, strings)), np.uint32, len(strings))


def without_accents(form: str) -> str:
    """People often type without them."""
    if form.isascii():
        return form
    return _ACCENTS.sub("", unicodedata.normalize("NFD", form)).replace("ı", "i").replace("ß", "ss")


def stem(forms: Sequence[str], language: str) -> list[str]:
    """Snowball stems of folded words, without accents; the words themselves where the language has no stemmer."""
    try:
        stemmer = Stemmer.Stemmer(language, 0)
    except KeyError:
        return [without_accents(form) for form in forms]
    return [without_accents(stemmer.stemWord(form) if len(form) < _LONGEST_STEMMED else form) for form in forms]


def stem_phrases(phrases: Sequence[str], language: str) -> list[str]:
    """One key for all spellings of a phrase: "Wi-Fi" and "wifi", "power outlets" and "Power outlet"."""
    parts = pl.Series(fold(phrases, language), dtype=pl.String).str.replace_all("[-'’]", "").str.extract_all(r"\S+")
    forms = parts.explode().drop_nulls().unique()
    stems = pl.Series(stem(forms.to_list(), language), dtype=pl.String)
    return parts.list.eval(pl.element().replace(forms, stems)).list.join("").to_list()
