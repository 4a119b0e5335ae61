"""Cuts text into words and symbols, in bulk: Python sees each distinct word once, never each occurrence."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any
from zlib import crc32

import numpy as np
import polars as pl
import Stemmer
from numpy.typing import NDArray

from aspectra.base.memoize import once
from aspectra.text.folding import fold, fold_series, without_accents
from aspectra.text.lexicon import Lexicon
from aspectra.text.tokens import spellings_of, token_spans

_LONGEST_STEMMED = 60
_REMEMBERED_STEMS = 50_000
_FEW_FORMS = 8  # up to so many, comparing every word with each is quicker than looking every word up

# What stands between a word and the one before it.
NOTHING, HYPHEN, APOSTROPHE, SPACE, WIDE_SPACE, LINE_BREAK = range(6)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The distinct words and symbols of a batch, folded and sorted."""

    series: pl.Series
    lexicon: Lexicon

    @property
    def language(self) -> str:
        return self.lexicon.language

    @once
    def forms(self) -> list[str]:
        return self.series.to_list()

    @once
    def stems(self) -> list[str]:
        return stem(self.forms, self.language)

    @once
    def is_word(self) -> NDArray[np.bool_]:
        """False for punctuation and emoji."""
        return self.matches(r"^[\p{L}\p{N}]")

    @once
    def is_number(self) -> NDArray[np.bool_]:
        return self.matches(r"^\d")

    @once
    def index(self) -> dict[str, int]:
        return dict(zip(self.forms, range(len(self.forms)), strict=True))

    @once
    def form_hashes(self) -> NDArray[np.uint32]:
        return hashes(self.forms)

    @once
    def stem_hashes(self) -> NDArray[np.uint32]:
        return hashes(self.stems)

    def matches(self, pattern: str) -> NDArray[np.bool_]:
        return self.series.str.contains(pattern).to_numpy()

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

    @property
    def lexicon(self) -> Lexicon:
        return self.vocabulary.lexicon

    @once
    def is_word(self) -> NDArray[np.bool_]:
        return self.vocabulary.is_word[self.form]

    def among(self, forms: Iterable[str]) -> NDArray[np.bool_]:
        wanted = self.vocabulary.among(forms)
        if wanted.sum() > _FEW_FORMS:
            return wanted.take(self.form)
        found = np.zeros(len(self), np.bool_)
        for form in np.flatnonzero(wanted).tolist():
            found |= self._narrow_form == form
        return found

    def where(self, kept: NDArray[np.bool_]) -> "Words":
        """The words of some whole lines, with a vocabulary of their own."""
        is_used = np.bincount(self.form[kept], minlength=len(self.vocabulary.series)) > 0
        vocabulary = Vocabulary(self.vocabulary.series.filter(is_used), self.lexicon)
        form = (np.cumsum(is_used) - 1)[self.form[kept]]
        return Words(vocabulary, form, self.start[kept], self.end[kept], self.gap[kept], self.is_capitalised[kept])

    def before(self, values: NDArray[Any], steps: int = 1) -> NDArray[Any]:
        """For each word, the value of the word `steps` earlier in its line, or zero: no rule sees another review."""
        shifted = np.concatenate([values[-steps:], values[:-steps]])
        for step in range(steps):
            shifted[(self._line_firsts + step) % max(len(self), 1)] = 0
        return shifted

    def after(self, values: NDArray[Any], steps: int = 1) -> NDArray[Any]:
        """For each word, the value of the word `steps` later in its line, or zero."""
        shifted = np.concatenate([values[steps:], values[:steps]])
        for step in range(steps):
            shifted[(self._line_firsts - step - 1) % max(len(self), 1)] = 0
        return shifted

    @once
    def _narrow_form(self) -> NDArray[np.unsignedinteger]:
        return self.form.astype(np.min_scalar_type(len(self.vocabulary.series)))

    @once
    def _line_firsts(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.gap == LINE_BREAK)


def find_words(text: str, lexicon: Lexicon) -> Words:
    start, end = token_spans(text)
    listed, spelling = spellings_of(text, start, end)
    spellings = pl.Series(listed, dtype=pl.String)
    folded = fold_series(spellings, lexicon.language)
    vocabulary = Vocabulary(folded.unique().sort(), lexicon)
    form = folded.cast(pl.Enum(vocabulary.series)).to_physical().to_numpy().astype(np.intp)[spelling]
    gap = np.full(len(form), LINE_BREAK, np.int8)
    gap[1:] = np.array([NOTHING, SPACE, WIDE_SPACE], np.int8).take(start[1:] - end[:-1], mode="clip")
    line_breaks = np.flatnonzero(np.frombuffer(text.encode("ascii", "replace"), np.uint8) == ord("\n"))
    next_words = np.searchsorted(start, line_breaks)
    gap[next_words[next_words < len(gap)]] = LINE_BREAK

    is_word, kept = vocabulary.is_word[form], np.ones(len(form), np.bool_)
    between = np.flatnonzero(is_word[:-2] & is_word[2:] & (gap[1:-1] == NOTHING) & (gap[2:] == NOTHING)) + 1
    for symbol, kind in (("-", HYPHEN), ("'", APOSTROPHE)):
        places = between[form[between] == vocabulary.index.get(symbol, -1)]
        kept[places], gap[places + 1] = False, kind
    is_capitalised = spellings.str.contains(r"^\p{Lu}").to_numpy()[spelling]
    return Words(vocabulary, form[kept], start[kept], end[kept], gap[kept], is_capitalised[kept])


def hashes(strings: Sequence[str]) -> NDArray[np.uint32]:
    """CRC-32, which no release of a library will change."""
    return np.fromiter(map(crc32, map(str.encode, strings)), np.uint32, len(strings))


def stem(forms: Sequence[str], language: str) -> list[str]:
    """Snowball stems of folded words, without accents; the words themselves where the language has no stemmer."""
    return list(map(_stemmer(language), forms))


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    """Stemming holds the interpreter lock, and most words of a batch were in an earlier one."""
    try:
        snowball = Stemmer.Stemmer(language, 0)
    except KeyError:
        return without_accents
    remembered = lru_cache(maxsize=_REMEMBERED_STEMS)
    return remembered(lambda form: without_accents(snowball.stemWord(form) if len(form) < _LONGEST_STEMMED else form))


def stem_phrases(phrases: Sequence[str], language: str) -> list[str]:
    """One key for all spellings of a phrase: "Wi-Fi" and "wifi", "power outlets" and "Power outlet"."""
    parts = pl.Series(fold(phrases, language), dtype=pl.String).str.replace_all("[-'’]", "").str.extract_all(r"\S+")
    forms = parts.explode().drop_nulls().unique()
    stems = pl.Series(stem(forms.to_list(), language), dtype=pl.String)
    return parts.list.eval(pl.element().replace(forms, stems)).list.join("").to_list()
