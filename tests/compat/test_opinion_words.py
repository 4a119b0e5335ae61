import numpy as np

from aspectra.compat.opinions import OpinionWords
from aspectra.text.segments import segment_texts

LISTS = {"positive": ["good", "love"], "negative": ["bad"], "mildly_positive": [], "mildly_negative": ["small"]}
PLAIN, NEGATED, WISHED = 0, 4, 8
POSITIVE, NEGATIVE, MILDLY_NEGATIVE = 0, 1, 3


def counts(words, *texts):
    features = words.features(segment_texts(texts, words.language, "line"))
    return [{int(column): round(row[column] ** 2) for column in np.flatnonzero(row)} for row in features]


def test_words_are_counted_by_kind_and_by_what_comes_before_them():
    words = OpinionWords(LISTS | {"wishes": ["wish"]}, "en")
    assert counts(words, "Good, and loved it", "not bad but a room that is small", "bad, I wish it were good") == [
        {PLAIN + POSITIVE: 2},
        {NEGATED + NEGATIVE: 1, PLAIN + MILDLY_NEGATIVE: 1},
        {PLAIN + NEGATIVE: 1, WISHED + POSITIVE: 1},
    ]


def test_neither_a_wish_nor_a_negation_reaches_the_next_review():
    words = OpinionWords(LISTS | {"wishes": ["wish"]}, "en")
    assert counts(words, "I wish", "good", "not", "good") == [{}, {POSITIVE: 1}, {}, {POSITIVE: 1}]
