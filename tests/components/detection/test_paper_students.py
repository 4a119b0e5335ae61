"""The paper's students, with scores worked out on paper."""

import numpy as np
import pytest

from aspectra.components.detection import paper_students
from aspectra.components.detection.paper_students import BagOfWords, WordVectors
from aspectra.components.linear import Linear
from aspectra.text.segments import segment_texts

TEXTS = ["Batteries battery screen", "screens", "unheard"]
STEMS = ["batteri", "screen"]
VECTORS = [[0, 0], [3, 0], [0, 3]]  # the unknown word, battery, screen


def head(weights):
    return Linear(np.array(weights, np.float32), np.array([0, 1], np.float32))


def word_vectors(attention=None):
    return WordVectors(STEMS, np.array(VECTORS, np.float32), attention, head(np.eye(2)))


def assert_log_odds(student, expected):
    scores = student.score(segment_texts(TEXTS))
    np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-6)
    np.testing.assert_allclose(np.log(scores[:, 0] / scores[:, 1]), expected, atol=1e-3)


def test_bag_of_words_adds_up_the_weights_of_stems():
    assert_log_odds(BagOfWords(STEMS, head([[0.5, 0], [2, 0], [0, 1]])), [4 - 2, 0 - 2, 0.5 - 1])


def test_w2v_takes_the_mean_of_the_vectors():
    assert_log_odds(word_vectors(), [2 - 2, 0 - 4, 0 - 1])


@pytest.mark.parametrize("chunk", [1, 2, 2000])
def test_attention_weighs_each_word_by_its_bilinear_product_with_the_mean(chunk, monkeypatch):
    """The first text's mean is (2, 1) and y M is (0, 1/3), so its words weigh 1, 1 and e: (6, 3e) / (2 + e)."""
    monkeypatch.setattr(paper_students, "_SEGMENTS_PER_CHUNK", chunk)
    student = word_vectors(np.array([[0, 1 / 6], [0, 0]], np.float32))
    assert_log_odds(student, [1.2716 - 1.7284 - 1, 0 - 4, 0 - 1])


def test_sharp_attention_does_not_overflow():
    student = word_vectors(np.array(1000 * np.eye(2), np.float32))
    assert_log_odds(student, [3 - 1, 0 - 4, 0 - 1])
