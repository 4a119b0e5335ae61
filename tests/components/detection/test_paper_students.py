"""Stored students, written out here as their files must stay, with scores worked out on paper."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from aspectra.components.detection import paper_students
from aspectra.components.detection.paper_students import load_paper_student
from aspectra.errors import AspectraError
from aspectra.text.segments import segment_texts

TEXTS = ["Batteries battery screen", "screens", "unheard"]
VECTORS = [[0, 0], [3, 0], [0, 3]]  # the unknown word, battery, screen


def stored(folder, kind, weights, **arrays):
    (folder / "part.json").write_text(json.dumps({"kind": kind, "stems": ["batteri", "screen"]}))
    arrays |= {"head.weights": weights, "head.bias": [0, 1]}
    save_file({name: np.array(array, np.float32) for name, array in arrays.items()}, folder / "part.safetensors")
    return load_paper_student(folder)


def assert_log_odds(student, expected):
    scores = student.score(segment_texts(TEXTS))
    np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-6)
    np.testing.assert_allclose(np.log(scores[:, 0] / scores[:, 1]), expected, atol=1e-3)


def test_bag_of_words_adds_up_the_weights_of_stems(tmp_path):
    assert_log_odds(stored(tmp_path, "paper-bow", [[0.5, 0], [2, 0], [0, 1]]), [4 - 2, 0 - 2, 0.5 - 1])


def test_w2v_takes_the_mean_of_the_vectors(tmp_path):
    assert_log_odds(stored(tmp_path, "paper-w2v", np.eye(2), vectors=VECTORS), [2 - 2, 0 - 4, 0 - 1])


@pytest.mark.parametrize("chunk", [1, 2, 2000])
def test_attention_weighs_each_word_by_its_bilinear_product_with_the_mean(chunk, tmp_path, monkeypatch):
    """The first text's mean is (2, 1) and y M is (0, 1/3), so its words weigh 1, 1 and e: (6, 3e) / (2 + e)."""
    monkeypatch.setattr(paper_students, "_SEGMENTS_PER_CHUNK", chunk)
    student = stored(tmp_path, "paper-attention", np.eye(2), vectors=VECTORS, attention=[[0, 1 / 6], [0, 0]])
    assert_log_odds(student, [1.2716 - 1.7284 - 1, 0 - 4, 0 - 1])


def test_sharp_attention_does_not_overflow(tmp_path):
    student = stored(tmp_path, "paper-attention", np.eye(2), vectors=VECTORS, attention=1000 * np.eye(2))
    assert_log_odds(student, [3 - 1, 0 - 4, 0 - 1])


def test_a_student_from_a_later_release_asks_for_an_upgrade(tmp_path):
    with pytest.raises(AspectraError, match=r"'paper-cnn'.*Upgrade"):
        stored(tmp_path, "paper-cnn", np.eye(2))
