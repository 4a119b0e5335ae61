"""One form for all the ways in which a word is typed."""

import re
import unicodedata
from collections.abc import Sequence

import polars as pl

_ACCENTS = re.compile("[\u0300-\u036f]")


def fold(words: Sequence[str], language: str) -> list[str]:
    """The words in lower case and one Unicode form. Their lengths may change, so offsets never come from these."""
    return fold_series(pl.Series(words, dtype=pl.String), language).to_list()


def fold_series(words: pl.Series, language: str) -> pl.Series:
    series = words.str.normalize("NFKC")
    if language == "tr":
        series = series.str.replace_many(["İ", "I"], ["i", "ı"])
    return series.str.to_lowercase().str.replace_many(["i\u0307", "\ufe0f"], ["i", ""])


def without_accents(form: str) -> str:
    """People often type without them."""
    if form.isascii():
        return form
    return _ACCENTS.sub("", unicodedata.normalize("NFD", form)).replace("ı", "i").replace("ß", "ss")
