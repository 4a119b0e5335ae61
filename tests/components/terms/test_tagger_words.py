from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.components.terms import bio
from aspectra.components.terms.windows import MARGIN_BYTES, WINDOW_BYTES, WORD_CHARACTERS, cut_windows, pooling
from aspectra.text.tokens import word_spans

PIECES = ["hinge", " ", "  \n", "屏", "😀", "e\u0301", "),", "\u200b", "\ud800", "𐐷" * 90, "a b " * 80]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=40).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("disk (DVD), 13\u00a0in", ["disk", "(", "DVD", ")", ",", "13", "in"]),
        ("cre\u0300me हिन्दी key\u00adboard", ["cre\u0300me", "हिन्दी", "key\u00adboard"]),
        ("USB接口", ["USB", "接", "口"]),
        ("\u200b \ud800", []),
    ],
)
def test_words(text, expected):
    assert [text[start:end] for start, end in word_spans(text)] == expected


def test_the_encoder_reads_single_spaces_and_marks_apart():
    text = "Disk\n\n(DVD), isn't"
    assert [window.text for window in cut_windows(text, word_spans(text))] == [" Disk (DVD) , isn't"]


@settings(derandomize=True, deadline=None)
@given(TEXTS)
def test_windows_fit_and_own_each_word_once(text):
    words = word_spans(text)
    windows = list(cut_windows(text, words))
    owned = [window.text[start:end] for window in windows for start, end in window.words[window.own]]
    assert owned == [text[start:end][:WORD_CHARACTERS] for start, end in words]
    assert all(len(window.text.encode()) <= WINDOW_BYTES for window in windows)


def test_a_word_at_a_cut_has_context_on_both_sides():
    text = "word " * 400
    for left, right in pairwise(cut_windows(text, word_spans(text))):
        assert len(left.words) - left.own.stop >= MARGIN_BYTES // 5
        assert right.own.start >= MARGIN_BYTES // 5


def test_a_words_vector_is_the_mean_of_its_tokens():
    tokens = np.array([[0, 0], [1, 4], [4, 9], [10, 12], [0, 0]])
    assert pooling(np.array([[1, 9], [10, 12], [13, 14]]), tokens).tolist() == [
        [0, 0.5, 0.5, 0, 0],
        [0, 0, 0, 1, 0],
        [0, 0, 0, 0, 0],
    ]


def test_spans_grow_to_whole_words_and_the_longer_of_two_stands():
    words = word_spans("the battery life and keyboards")
    assert bio.encode(words, [(4, 11), (4, 16), (21, 29)]).tolist() == [0, 1, 2, 0, 1]


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 6), st.integers(0, 10**6))
def test_decoding_agrees_with_a_sum_over_all_valid_taggings(length, seed):
    logits = np.random.default_rng(seed).normal(0, 2, (length, 3)).astype(np.float32)
    mass, total = Counter(), 0.0
    for tags in map("".join, product("OBI", repeat=length)):
        if "OI" not in "O" + tags:
            weight = np.exp(sum(row["OBI".index(tag)] for row, tag in zip(logits, tags, strict=True)))
            total += weight
            for first in (index for index, tag in enumerate(tags) if tag == "B"):
                mass[first, length - len(tags[first + 1 :].lstrip("I"))] += weight
    expected = []
    for (start, end), weight in mass.most_common():
        if weight / total >= bio.MIN_TERM_PROBABILITY and all(end <= s or e <= start for s, e in expected):
            expected.append((start, end))
    words = np.column_stack([np.arange(length), np.arange(length) + 1])
    assert bio.decode(words, logits) == sorted(expected)
