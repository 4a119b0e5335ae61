import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspectra.components.terms.phrases import Candidates
from aspectra.text.segments import segment_texts


def read(found, inside):
    spans = found.spans(inside)
    return found.segments.locate(spans.segment, spans.start, spans.end)["text"].to_list()


def among(found, words):
    return found.segments.words.among(words.split())[found.places]


@pytest.mark.parametrize(
    ("language", "text", "inside", "expected"),
    [
        ("en", "the soup of the day was cold", "the soup of day was", ["soup of the day"]),
        ("en", "room 12, floor 3", "room 12 3", ["room 12"]),
        ("en", "pool\nbar  sauna", "pool bar sauna", ["pool", "bar", "sauna"]),
        ("en", "a slow check-in", "check in", ["check-in"]),
        ("fr", "l'écran de la tablette", "l écran de", ["écran"]),
        ("zh", "它的性价比很高", "的 性 价 比", ["性价比"]),
    ],
)
def test_a_term_is_a_run_of_words_that_neither_starts_nor_ends_with_a_function_word(language, text, inside, expected):
    found = Candidates(segment_texts([text], language))
    assert read(found, among(found, inside)) == expected


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["check-in", "the", "O'Brien", "all-you-can-eat", "bar", "is", ","])), st.integers(0))
def test_whatever_the_scores_a_term_is_never_half_a_word(words, seed):
    found = Candidates(segment_texts([" ".join(words)]))
    logits = np.random.default_rng(seed).normal(size=len(found))
    assert {word for term in read(found, found.above_zero(logits)) for word in term.split()} <= set(words)
