"""Which language a file is in, and which of its reviews are in one that a model cannot read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
import polars as pl
import stopwordsiso

from aspectra.base.arrays import Indices, Mask
from aspectra.text.folding import without_accents
from aspectra.text.lexicon import LANGUAGES, Lexicon, function_words, lexicon
from aspectra.text.segments import Segments, segment
from aspectra.text.tokens import UNSPACED
from aspectra.text.words import NOTHING, Words

# Languages without a stop list, which are known by their scripts.
_OWN_SCRIPTS = ("am", "ka", "km", "kn", "lo", "ml", "my", "or", "pa", "si", "ta", "te")
_NOT_GUESSED = ("br", "eo", "la")  # slang and the names of dishes look like these more often than reviews are in them
_COMMON = (*LANGUAGES, "da", "id", "it", "pl", "pt", "sv")  # whose function words give a text away

_LEAST_BYTES = 6  # of letters: two Chinese characters
_WORDS = 80  # of a review, that the guesser sees
ROWS, _CHARACTERS = 1_000, 2_000  # of a file and of each cell, that its languages are found from
_PAST_LATIN = "\u0250"
_loading = Lock()


@dataclass(frozen=True, kw_only=True)
class LanguageCheck:
    """What tells the reviews in one language from others. A model stores it.

    The numbers were tuned on English app, employer and restaurant reviews, against reviews in seven other languages.
    """

    telling_words: frozenset[str]  # its function words that no other common language has
    odd_words: frozenset[str]  # those of the others, also as they are typed without accents
    odd_letter: str  # a pattern for a letter that is neither plain Latin nor in its stop list
    telling_share: float = 0.15  # a review with so many telling words is not looked at further
    least_bare_words: int = 4  # so many, with no function word among them, are worth a look
    lead: float = 10.0  # of another language's log-likelihood, if the review has one of its function words
    lead_without_proof: float = 25.0


@cache
def language_check(language: str) -> LanguageCheck:
    """This release's."""
    own = function_words(language)
    forms = {form for code in _COMMON for form in function_words(code) if len(form) > 1}
    listed = "".join([*stopwordsiso.stopwords(language), *lexicon(language).others])
    letters = "".join(sorted({letter for letter in listed if letter.isalpha()}))
    return LanguageCheck(
        telling_words=own.difference(*(function_words(code) for code in _COMMON if code != language)),
        odd_words=frozenset(forms | set(map(without_accents, forms))) - own,
        odd_letter=rf"[\p{{L}}--[a-z{letters}{UNSPACED if language in ('zh', 'ja', 'th') else ''}]]",
    )


def find_languages(cells: pl.DataFrame) -> dict[str, float]:
    """Each language's share of the reviews in a table of text columns, the main one first.

    The main one has a stop list, and is English where nothing shows another. A review too short to tell counts for it.
    """
    cells = pl.DataFrame([column.str.head(_CHARACTERS) for column in cells[:ROWS]])
    as_english = segment(cells, "en", "line")
    reviews, foreign = max(len(np.unique(as_english.row)), 1), other_languages(as_english, ["en"])
    votes: dict[str, float] = dict(Counter(code for code in foreign.values() if stopwordsiso.has_lang(code)))
    plainly_english = int(_is_telling(as_english, language_check("en")).sum())
    votes["en"] = (reviews - len(foreign) + plainly_english) / 2  # one in doubt counts half
    main = max(["en", *sorted(votes)], key=votes.__getitem__)
    if main != "en":
        foreign = other_languages(segment(cells, main, "line"), [main])
    others = sorted(Counter(foreign.values()).items(), key=lambda item: (-item[1], item[0]))
    return {main: 1 - len(foreign) / reviews} | {code: count / reviews for code, count in others}


def main_language(cells: pl.DataFrame) -> str:
    return next(iter(find_languages(cells)))


def other_languages(segments: Segments, known: Sequence[str], check: LanguageCheck | None = None) -> dict[int, str]:
    """By row, the language of each review that is clearly in none of the known ones. No review sways another.

    Counting words clears nearly every review. The guesser sees the rest, and doubt leaves a review among the known.
    """
    words, bounds, check = segments.words, _review_bounds(segments), check or language_check(segments.language)
    if (is_telling := _is_telling(segments, check)).all():
        return {}
    is_odd = words.vocabulary.among(check.odd_words) | words.vocabulary.matches(check.odd_letter)
    is_bare = _counts(words.among(words.lexicon.function_words), bounds) == 0
    is_bare &= _counts(words.is_word, bounds) >= check.least_bare_words
    suspects = np.flatnonzero(~is_telling & (is_bare | (_counts(is_odd[words.form], bounds) > 0)))
    rows, found = np.unique(segments.row), {}
    for review in suspects.tolist():
        written = _written(words, bounds[review], bounds[review + 1])
        if code := _clear_language(written, words.lexicon, known, check):
            found[int(rows[review])] = code
    return found


def _written(words: Words, first: int, last: int) -> list[str]:
    """The first words in the main script. A name in another says nothing, nor do the single letters of "ಠ_ಠ"."""
    own, follows_word = slice(first, min(last, first + _WORDS)), False
    written: list[str] = []
    for index, gap in zip(words.form[own].tolist(), words.gap[own].tolist(), strict=True):
        form = words.vocabulary.forms[index]
        if form[:1].isalpha():
            written.append(written.pop() + form if follows_word and gap == NOTHING else form)
        follows_word = form[:1].isalpha()
    latin = [word for word in written if word[0] < _PAST_LATIN]
    others = [word for word in written if word[0] >= _PAST_LATIN and len(word) > 1]
    return max(latin, others, key=lambda some: len("".join(some).encode()))


def _clear_language(written: list[str], own: Lexicon, known: Sequence[str], check: LanguageCheck) -> str | None:
    if len("".join(written).encode()) < _LEAST_BYTES:
        return None
    code, lead = _guess(written, known)
    if lead < check.lead:
        return None
    if stopwordsiso.has_lang(code) and (function_words(code) & {*written}) - own.function_words:
        return code
    if written[0] < _PAST_LATIN:  # the accents of "crème brûlée" alone prove nothing
        lead = _guess(list(map(without_accents, written)), known)[1]
    return code if lead >= check.lead_without_proof else None


def _guess(written: list[str], known: Sequence[str]) -> tuple[str, float]:
    """The likeliest language, and by how much its log-likelihood leads that of the likeliest known one."""
    with _loading:
        loaded = guesser()
    scores: dict[str, float] = dict(loaded.rank(" ".join(written)))
    code = next(iter(scores))
    return code, scores[code] - max((scores[one] for one in known if one in scores), default=np.inf)


def _is_telling(segments: Segments, check: LanguageCheck) -> Mask:
    """(reviews with text,): it plainly is in the segments' language."""
    words, bounds = segments.words, _review_bounds(segments)
    telling = _counts(words.among(check.telling_words), bounds)
    return np.asarray((telling > 0) & (telling >= check.telling_share * _counts(words.is_word, bounds)))


def _review_bounds(segments: Segments) -> Indices:
    """(reviews with text + 1,): review i has the words bounds[i]:bounds[i + 1]."""
    return np.asarray(segments.bounds[np.append(np.flatnonzero(np.diff(segments.row, prepend=-1)), len(segments))])


def _counts(marked: Mask, bounds: Indices) -> Indices:
    return np.asarray(np.add.reduceat(marked, bounds[:-1], dtype=np.intp))


@cache
def guesser() -> Any:
    """It takes half a second to load, which most batches never need."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    codes = {*stopwordsiso.langs(), *_OWN_SCRIPTS} - {*_NOT_GUESSED}
    identifier.set_languages([code for code in identifier.labels if code in codes])
    return identifier
