"""The parts that the students learn with."""

import numpy as np
import pytest
import torch

from aspectra.text.segments import segment_texts
from aspectra.training.students import inputs, word2vec
from aspectra.training.students.network import repeatable
from aspectra.training.students.schedule import converge
from aspectra.training.students.softmax import Adam


def test_numpy_adam_takes_the_steps_of_torchs():
    ours, theirs = Adam((4, 3)), torch.zeros(4, 3)
    optimizer = torch.optim.Adam([theirs], 0.005)
    for gradient in np.random.default_rng(0).normal(size=(30, 4, 3)).astype(np.float32):
        ours.descend(gradient, 0.005)
        theirs.grad = torch.tensor(gradient)
        optimizer.step()
    np.testing.assert_allclose(ours.values, theirs.numpy(), atol=1e-6)


@pytest.mark.parametrize(
    ("excess", "passes"), [([0.4, 0.2, 0.199, 0.1], 3), ([0.4, 0.5, 0.1], 2), ([0.04, 0.02, 0.01, 0.005, 0.002], 4)]
)
def test_training_stops_when_the_loss_above_the_teachers_entropy_stops_falling(excess, passes):
    targets, batches = np.full((100, 2), 0.5, np.float32), []

    def descend(rows):
        batches.append(rows)
        return np.log(2) + excess[(len(batches) - 1) // 2]

    converge(descend, targets, np.random.default_rng(0), least_steps=1, max_passes=4)
    assert [len(rows) for rows in batches] == [50] * 2 * passes
    assert sorted(np.concatenate(batches[:2])) == list(range(100))


def test_word2vec_brings_together_the_words_of_a_planted_topic(monkeypatch):
    monkeypatch.setattr(word2vec, "_PAIRS_PER_STEP", 256)
    random, review = np.random.default_rng(0), np.repeat(np.arange(1000), 6)
    ids = 1 + review % 4 * 10 + random.integers(10, size=len(review))  # four topics of ten words, one a review
    with repeatable(random, 1):
        vectors = word2vec.word2vec(ids, review, 41, torch.device("cpu"), random).numpy()
    similarity, topic = vectors[1:] @ vectors[1:].T, np.arange(40) // 10
    same = topic[:, None] == topic
    assert similarity[same].min() > similarity[~same].max() + 0.1
    assert not vectors[0].any()


def test_the_most_frequent_stems_are_kept(monkeypatch):
    monkeypatch.setattr(inputs, "MAX_STEMS", 2)
    assert inputs.common_stems(segment_texts(["zip zips zipped bag bag alarm"])) == ["zip", "bag"]


def test_training_leaves_torchs_generator_and_threads_as_they_were():
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    with repeatable(np.random.default_rng(0), threads + 1):
        torch.rand(3)
    assert torch.equal(torch.get_rng_state(), state)
    assert torch.get_num_threads() == threads
